"""Picking the reply out of an answer with a dialect. A path among the settings replaces its part of that."""

from collections.abc import Iterator, Sequence
from typing import Any

from cases.reasons import Reason
from cases.thinking import split_thinking
from cases.transcript import Reply, Source
from runs.targets import reasons
from runs.targets.data import cleaned, loads
from runs.targets.failures import Answer, Failure
from runs.targets.http.picking import Picked, Picker
from runs.targets.http.sources import sources_in
from runs.targets.presets.dialect import Dialect, Foreign, Reading, Reported
from runs.targets.redaction import Redactor
from runs.targets.replies import read_json, reported_error, tool_call
from runs.targets.sse import Event


class DialectPicker(Picker):
    def __init__(self, dialect: Dialect, redactor: Redactor) -> None:
        super().__init__(dialect.settings, redactor)
        self._dialect = dialect

    def read(self, answer: Answer, user: str) -> tuple[Picked, Reading]:
        settings = self._dialect.settings
        documents, streamed = self._documents(answer)
        try:
            reading = self._dialect.read_stream(documents) if streamed else self._dialect.read(documents[0])
        except Reported as error:
            raise reported_error({"error": error.args[0]}, self._redactor) from None
        except Foreign:
            raise self._foreign(answer.text) from None
        reply = self._reply(reading)
        by_path = self._said(documents, streamed) or Reply()
        if settings.reply_path:
            if not (by_path.text or reading.awaited):
                raise self._nothing_there(answer, user)
            reply = reply.model_copy(update={"text": by_path.text})
        elif reading.is_unknown:
            raise self._nothing_there(answer, user)
        if settings.tool_calls_path:
            reply = reply.model_copy(update={"tool_calls": by_path.tool_calls})
        # Once more, since an echoed key comes in pieces too.
        reading.messages = cleaned(reading.messages, self._redactor.in_reply, depth=200)
        return Picked(
            self._with_extras(reply, documents), self._last(settings.session_path, documents)
        ), reading

    def _reply(self, reading: Reading) -> Reply:
        settings, hidden = self._dialect.settings, self._redactor.in_reply
        thinking, text = split_thinking("\n\n".join(text for text in reading.texts if text.strip()))
        return Reply(
            text=hidden(text),
            thinking=hidden(thinking or reading.thinking),
            tool_calls=tuple(tool_call(call, self._redactor) for call in reading.calls),
            sources=_distinct(reading.sources) if "sources" in settings.described.reports else None,
            usage=settings.usage(reading.tokens_in, reading.tokens_out),
        )

    def _misses(self, reply: Reply, lacking_parts: Sequence[str]) -> Iterator[Reason]:
        settings = self._settings
        yield from (
            note for note in super()._misses(reply, lacking_parts) if note.code != "target.only_calls"
        )
        if settings.has_prices and not reply.usage.tokens_in + reply.usage.tokens_out:
            yield reasons.no_token_count()

    def _foreign(self, text: str) -> Failure:
        detail = self._redactor.excerpt(text) or "–"
        return Failure(reasons.other_protocol(preset=self._dialect.settings.preset, detail=detail))

    def _whole(self, answer: str) -> Any:
        if not answer.strip():
            raise Failure(reasons.empty())
        if answer.lstrip()[0] not in "{[":
            raise self._foreign(answer)
        return self._sound(read_json(answer, self._redactor))

    def _document(self, event: Event) -> Any:
        try:
            data = cleaned(loads(event.data), self._redactor.in_reply)
        except ValueError:
            if event.data[:1] == "{" and event.name != "error":
                raise Failure(reasons.stream_cut(), passing=True) from None
            data = cleaned(event.data, self._redactor.in_reply)
        data = data if isinstance(data, dict) else {"data": data}
        if event.name == "error" and "data" in data:
            data = {"error": data["data"]} | data
        return {"_event": event.name, **data} if event.name else data

    def _reached_its_end(self, events: Sequence[Event]) -> bool:
        if self._settings.ends_unmarked or any(map(self.is_last, events)):
            return True
        documents = list(map(self._document, events))
        return bool(documents) and not self._settings.end_path and self._dialect.is_whole(documents)


def _distinct(found: list[dict[str, Any]]) -> tuple[Source, ...]:
    """A document that was retrieved and then cited is one source."""
    sources = sources_in(found) or ()
    with_text = {source.names for source in sources if source.text}
    return tuple(source for source in sources if source.text or source.names not in with_text)
