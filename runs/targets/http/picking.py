"""Picking the reply out of an endpoint's answer. A plain answer is read as a stream of one event."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jmespath

from cases.reasons import Reason
from cases.thinking import split_thinking
from cases.transcript import Reply
from runs.targets import reasons
from runs.targets.data import as_list, as_object, cleaned, dumps, flattened, loads
from runs.targets.failures import Answer, Failure
from runs.targets.http.reply_paths import likely_paths
from runs.targets.http.settings import HttpSettings
from runs.targets.http.sources import field_in, parts_not_found, sources_in
from runs.targets.redaction import Redactor
from runs.targets.replies import (
    is_error,
    read_json,
    reported_error,
    require_finished,
    text_of,
    thinking_of,
    tool_call,
    usable,
)
from runs.targets.sse import DONE, Event
from runs.targets.streams import events_of

_SUGGESTIONS = 8
_IDLE = ("ping", "heartbeat", "keepalive")  # Events that only keep the connection open.
_TOTAL = "usage.total_tokens || usage.totalTokens || usageMetadata.totalTokenCount"
_KEY_OF_EACH = re.compile(r"(?P<items>.*\[\*?\])\.[\w.]+")
_NO_COINCIDENCE = 8  # Characters.


@dataclass(frozen=True, slots=True)
class Picked:
    reply: Reply
    session: str | int | None


class Picker:
    def __init__(self, settings: HttpSettings, redactor: Redactor) -> None:
        self._settings = settings
        self._redactor = redactor

    def pick(self, answer: Answer, user: str) -> Picked:
        documents, streamed = self._documents(answer)
        if (reply := self._said(documents, streamed)) is None:
            raise self._nothing_there(answer, user)
        reply = usable(self._with_extras(reply, documents))
        return Picked(reply, self._last(self._settings.session_path, documents))

    def _said(self, documents: Sequence[Any], streamed: bool) -> Reply | None:
        """The text and the tool calls, or None if their paths find nothing."""
        settings = self._settings
        contents = self._all(settings.reply_path or "@", documents)
        if not settings.reply_path:
            contents = [content for content in contents if isinstance(content, str)]
        texts = [text for text in map(_text if streamed else _paragraphs, contents) if text]
        calls = flattened(self._all(settings.tool_calls_path, documents))
        if not (texts or calls or "" in contents):
            return None
        whole = settings.cumulative or self._ends_with_the_whole(documents)
        thinking, text = split_thinking("".join(texts[-1:] if whole else texts))
        return Reply(
            text=self._redactor.in_reply(text),  # Once more, since an echoed key comes in pieces too.
            thinking=self._redactor.in_reply(thinking or "".join(map(thinking_of, contents))),
            tool_calls=tuple(tool_call(call, self._redactor) for call in calls),
        )

    def _with_extras(self, reply: Reply, documents: Sequence[Any]) -> Reply:
        """With the sources, fields and counts that have a path."""
        settings = self._settings
        found: dict[str, Any] = {
            "fields": {
                name: field_in([self.search(path, document) for document in documents])
                for name, path in settings.fields.items()
            },
            "usage": settings.usage(
                self._last(settings.tokens_in_path, documents) or reply.usage.tokens_in,
                self._last(settings.tokens_out_path, documents) or reply.usage.tokens_out,
                self._last(_TOTAL, documents) if settings.tokens_in_path and settings.tokens_out_path else 0,
            ),
        }
        missed = [path for name, path in settings.fields.items() if found["fields"][name] is None]
        unmatched = [path for path in missed if not self._meets_null(path, documents)]
        lacking: list[str] = []
        if path := settings.sources_path:
            sources = sources_in(matches := self._all(path, documents))
            found["sources"] = () if sources is None and self._meets_null(path, documents) else sources
            if sources and parts_not_found(matches):
                lacking = parts_not_found(self._with_nulls(path, documents))
            dropped = not sources and self._drops_every_item(path, documents)
            if found["sources"] is None or dropped or lacking:
                unmatched.insert(0, path)
        found["unmatched_paths"] = tuple(unmatched)
        reply = reply.model_copy(update=found)
        return reply.model_copy(update={"notes": tuple(self._misses(reply, lacking))})

    def _meets_null(self, path: str, documents: Sequence[Any]) -> bool:
        return [] in self._with_nulls(path, documents)

    def _with_nulls(self, path: str, documents: Sequence[Any]) -> list[Any]:
        """JMESPath gives null for a null and for a key that is not there. Only the latter may be a typo."""
        with suppress(Failure):  # A function may take null and no list.
            return self._all(path, [_with_lists_for_nulls(document) for document in documents])
        return []

    def _drops_every_item(self, path: str, documents: Sequence[Any]) -> bool:
        """Where the items of a list lack the key, `sources[].key` gives an empty list, as for no sources."""
        of_each = _KEY_OF_EACH.fullmatch(path)
        return bool(of_each and any(self._all(of_each["items"], documents)))

    def reply_paths(self, answer: Answer, said: Collection[str]) -> list[str]:
        """Where else the reply may be."""
        paths = likely_paths(self._documents(answer)[0], said)
        return [self._redactor.excerpt(path) for path in paths[:_SUGGESTIONS]]

    def is_last(self, event: Event) -> bool:
        if self._settings.end_path:
            return bool(self.search(self._settings.end_path, self._document(event)))
        return event.data.strip() == DONE

    def search(self, path: str, document: Any) -> Any:
        try:
            return jmespath.search(path, document)
        except (ValueError, TypeError) as error:
            raise Failure(reasons.path_failed(path=path, detail=self._redactor.excerpt(str(error)))) from None

    def _misses(self, reply: Reply, lacking_parts: Sequence[str]) -> Iterator[Reason]:
        """A note for each path that found nothing, and so may be wrong."""
        settings = self._settings
        if reply.tool_calls and not reply.text.strip():  # Every prohibition would pass.
            yield reasons.only_calls(path=settings.reply_path or "@")
        if lacking_parts:
            yield reasons.no_source_part_at(parts=list(lacking_parts), path=settings.sources_path)
        elif settings.sources_path in reply.unmatched_paths:
            yield reasons.no_sources_at(path=settings.sources_path)
        for name, path in settings.fields.items():
            if path in reply.unmatched_paths:
                yield reasons.no_field_at(name=name, path=path)

    def _documents(self, answer: Answer) -> tuple[list[Any], bool]:
        """What the paths are applied to, and whether that is a stream."""
        stream = events_of(answer.text, answer.headers.get("Content-Type", ""))
        return (self._events(*stream), True) if stream else ([self._whole(answer.text)], False)

    def _whole(self, answer: str) -> Any:
        if not answer.strip():
            raise Failure(reasons.empty())
        opening = answer.lstrip()[:15].lower()
        if self._settings.reply_path or opening.startswith(("{", "<!doctype", "<html")):
            return self._sound(read_json(answer, self._redactor))
        with suppress(ValueError):
            data = cleaned(loads(answer), self._redactor.in_reply)
            if isinstance(data, list) and _is_plain_list(data):
                return dumps(data)  # Without escapes, which would hide words.
            if isinstance(data, str | list | None):
                return data
        return answer

    def _events(self, events: list[Event], unfinished: list[Event]) -> list[Any]:
        events = [event for event in events + unfinished if event.name not in _IDLE]
        documents = [
            self._sound(self._document(event), event.name) for event in events if event.data.strip() != DONE
        ]
        cut = any(not (self.is_last(event) or _is_object(event)) for event in unfinished)
        torn = self._settings.reply_path and any(
            event.data[:1] == "{" and not _is_object(event) for event in events
        )
        if cut or torn or not self._reached_its_end(events):
            raise Failure(reasons.stream_cut(), passing=True)
        return documents

    def _reached_its_end(self, events: Sequence[Event]) -> bool:
        if self._settings.ends_unmarked or any(map(self.is_last, events)):
            return True
        if self._settings.end_path or not events:
            return False
        last = self._document(events[-1])
        if not self._settings.reply_path:
            return not (isinstance(last, str) and last)
        if as_object(last).get("done") is True or not _text(self.search(self._settings.reply_path, last)):
            return True
        return not self._settings.cumulative and self._ends_with_the_whole(list(map(self._document, events)))

    def _ends_with_the_whole(self, documents: Sequence[Any]) -> bool:
        """Some streams send the reply in pieces, and then once more as a whole."""
        path = self._settings.reply_path
        *pieces, last = [text for text in map(_text, self._all(path, documents)) if text] or [""]
        repeats = len(last) >= _NO_COINCIDENCE and last == "".join(pieces)
        return repeats and (len(pieces) > 1 or bool(self._all(path, documents[-1:])))

    def _document(self, event: Event) -> Any:
        """An event's data, with its name under `_event` so that a path can ask for it."""
        try:
            data = cleaned(loads(event.data), self._redactor.in_reply)
        except ValueError:
            data = None
        if not isinstance(data, dict):
            text = data if isinstance(data, str) else event.data
            if not self._settings.reply_path and event.name not in ("done", "end", "error"):
                return text
            data = {"data": cleaned(text, self._redactor.in_reply)}
        return {"_event": event.name, **data} if event.name else data

    def _sound(self, document: Any, event_name: str = "") -> Any:
        fields = document if isinstance(document, dict) else {}
        if event_name == "error" or is_error(fields):
            raise reported_error(document, self._redactor)
        choices = as_list(fields.get("choices") or fields.get("candidates"))
        for part in (fields, fields.get("delta"), *choices[:1]):
            if isinstance(part, dict):
                require_finished(part)
        return document

    def _all(self, path: str, documents: Sequence[Any]) -> list[Any]:
        found = (self.search(path, document) for document in documents if path)
        # `a && b` gives false for a miss.
        return [match for match in found if match is not None and match is not False]

    def _last(self, path: str, documents: Sequence[Any]) -> str | int | None:
        return next(
            (value for value in reversed(self._all(path, documents)) if value and type(value) in (str, int)),
            None,
        )

    def _nothing_there(self, answer: Answer, user: str) -> Failure:
        path = self._settings.reply_path
        if not (paths := self.reply_paths(answer, [user.strip()])):
            return Failure(reasons.no_reply_at(path=path or "@", detail=self._redactor.excerpt(answer.text)))
        return Failure(
            reasons.reply_elsewhere(path=path, paths=paths) if path else reasons.no_path(paths=paths)
        )


def _with_lists_for_nulls(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _with_lists_for_nulls(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(_with_lists_for_nulls, data))
    return [] if data is None else data


def _is_plain_list(data: list[Any]) -> bool:
    """Such as part numbers, which an assistant may have been asked to give as JSON."""
    return bool(data) and all(type(item) in (str, int, float) for item in data)


def _is_object(event: Event) -> bool:
    try:
        return isinstance(loads(event.data), dict)
    except ValueError:
        return False


def _text(content: Any) -> str:
    return str(content) if type(content) in (int, float) else text_of(content)


def _paragraphs(content: Any) -> str:
    """Several bubbles are one reply, and their words must not run together."""
    if not isinstance(content, list):
        return _text(content)
    parts = list(filter(None, map(_paragraphs, content)))
    if not any(isinstance(part, dict) for part in content):
        return "\n\n".join(parts)
    # Objects may also be the pieces of one sentence, as around a citation.
    seams = pairwise([" ", *parts])
    return "".join(part if _goes_on(last[-1], part[0]) else f"\n\n{part}" for last, part in seams)


def _goes_on(end: str, start: str) -> bool:
    return end.isspace() or start.isspace() or end in "([„-" or start in ".,;:!?)]"
