"""Picking the reply out of an endpoint's answer. A plain answer is read as a stream of one event."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jmespath

from cases.thinking import split_thinking
from cases.transcript import Reply
from runs.targets import reasons
from runs.targets.data import cleaned, dumps, loads
from runs.targets.failures import Failure
from runs.targets.http.settings import HttpSettings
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
from runs.targets.sse import DONE, Event, EventReader, is_stream

_SUGGESTIONS = 8
_IDLE = ("ping", "heartbeat", "keepalive")  # Events that only keep the connection open.


@dataclass(frozen=True, slots=True)
class Picked:
    reply: Reply
    session: str | int | None


class Picker:
    def __init__(self, settings: HttpSettings, redactor: Redactor) -> None:
        self._settings = settings
        self._redactor = redactor

    def pick(self, answer: str) -> Picked:
        settings = self._settings
        streamed = is_stream(answer)
        documents = self._events(answer) if streamed else [self._whole(answer)]
        contents = self._all(settings.reply_path or "@", documents)
        if not settings.reply_path:
            contents = [content for content in contents if isinstance(content, str)]
        texts = [text for text in map(_text if streamed else _paragraphs, contents) if text]
        found = self._all(settings.tool_calls_path, documents)
        calls = [call for match in found for call in (match if isinstance(match, list) else [match])]
        if not (texts or calls or "" in contents):
            raise self._nothing_there(documents, answer)
        thinking, text = split_thinking("".join(texts[-1:] if settings.cumulative else texts))
        reply = Reply(
            text=self._redactor.in_reply(text),  # Once more, since an echoed key comes in pieces too.
            thinking=self._redactor.in_reply(thinking or "".join(map(thinking_of, contents))),
            tool_calls=tuple(tool_call(call, self._redactor) for call in calls),
            usage=settings.usage(
                self._last(settings.tokens_in_path, documents),
                self._last(settings.tokens_out_path, documents),
            ),
        )
        if calls and not text.strip():  # The path may be wrong, and then every prohibition passes.
            reply = reply.model_copy(update={"notes": (reasons.only_calls(path=settings.reply_path or "@"),)})
        return Picked(usable(reply), self._last(settings.session_path, documents))

    def is_last(self, event: Event) -> bool:
        if self._settings.end_path:
            return bool(self.search(self._settings.end_path, self._document(event)))
        return event.data.strip() == DONE

    def search(self, path: str, document: Any) -> Any:
        try:
            return jmespath.search(path, document)
        except (ValueError, TypeError) as error:
            raise Failure(reasons.path_failed(path=path, detail=self._redactor.excerpt(str(error)))) from None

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

    def _events(self, answer: str) -> list[Any]:
        reader = EventReader()
        events, unfinished = reader.feed(answer), reader.rest()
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
        last = self.search(self._settings.reply_path or "@", self._document(events[-1]))
        return not _text(last) if self._settings.reply_path else not (isinstance(last, str) and last)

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
        choices = fields.get("choices")
        for part in (fields, fields.get("delta"), *(choices[:1] if isinstance(choices, list) else ())):
            if isinstance(part, dict):
                require_finished(part)
        return document

    def _all(self, path: str, documents: Sequence[Any]) -> list[Any]:
        found = (self.search(path, document) for document in documents if path)
        return [
            match for match in found if match is not None and match is not False
        ]  # `a && b` gives false for a miss.

    def _last(self, path: str, documents: Sequence[Any]) -> str | int | None:
        return next(
            (value for value in reversed(self._all(path, documents)) if value and type(value) in (str, int)),
            None,
        )

    def _nothing_there(self, documents: Sequence[Any], answer: str) -> Failure:
        paths = list(dict.fromkeys(path for document in documents for path in _text_paths(document)))
        path = self._settings.reply_path
        if not paths:
            return Failure(reasons.no_reply_at(path=path or "@", detail=self._redactor.excerpt(answer)))
        paths = [self._redactor.excerpt(path) for path in paths[:_SUGGESTIONS]]
        return Failure(
            reasons.reply_elsewhere(path=path, paths=paths) if path else reasons.no_path(paths=paths)
        )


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


def _text_paths(data: Any, path: str = "") -> Iterator[str]:
    if isinstance(data, str) and data.strip() and path not in ("", "_event"):
        yield path
    elif isinstance(data, list) and data:
        yield from _text_paths(data[0], f"{path}[0]")
    elif isinstance(data, dict):
        for key, value in data.items():
            step = key if key.isascii() and key.isidentifier() else dumps(key)
            yield from _text_paths(value, f"{path}.{step}" if path else step)
