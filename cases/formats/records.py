"""JSON, JSON Lines and YAML that hold one conversation, test or task after another."""

import json
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from cases.formats import adk, deepeval, rasa, tau2_tasks, tree
from cases.formats.chats import open_webui, openai_messages, sharegpt, tau_bench
from cases.formats.errors import FormatError, UnknownFormat, at_line
from cases.formats.fields import first_text
from cases.formats.found import Found, check_count, reading
from cases.formats.traces import langfuse, otlp
from cases.formats.traces.assembly import Assembly, step_of
from cases.i18n import gettext as _
from cases.messages import short

Placed = tuple[str, Any]

_TRACERS = (otlp, langfuse)  # A conversation is spread over their entries.
_READERS = (*_TRACERS, tau_bench, tau2_tasks, open_webui, openai_messages, sharegpt, adk, rasa, deepeval)
_SPACE = re.compile(r"[\s\ufeff]*")


def documents(text: str) -> Iterator[Placed]:
    """Each JSON value with its line. They need not be one to a line: `jq` prints them indented."""
    decoder = json.JSONDecoder(strict=False, parse_int=str)
    position, line = 0, 1
    while (space := _SPACE.match(text, position)) and (start := space.end()) < len(text):
        line += text.count("\n", position, start)
        try:
            position = decoder.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            position = len(text)  # Loading it says what is wrong.
        yield at_line(line), tree.load_json(text[start:position], line)
        line += text.count("\n", start, position)


def read(values: list[Placed], found: Found) -> None:
    records, assembly = entries(values), Assembly()
    check_count(len(records))
    if records and not any(reader_for(record) for _place, record in records):
        raise unknown_format()
    for place, record in records:
        with reading(place):
            read_entry(record, found, place, assembly)
    for conversation in assembly.conversations():
        with reading(short(conversation.id)):
            found.transcripts.append(conversation.transcript())
    if not found.transcripts and (silence := no_messages(found)):
        raise silence


def read_entry(record: Any, found: Found, place: str, assembly: Assembly) -> None:
    if (reader := reader_for(record)) is None:
        cause = _("This entry is not like the others in the file: %(text)s")
        raise FormatError(cause % {"text": short(tree.json_text(record))})
    if reader not in _TRACERS:
        reader.read(record, found, place)
        return
    found.format = reader.NAME
    for call in reader.calls(record):
        try:
            assembly.add(step_of(*call))
        except FormatError as error:  # The entry may hold thousands of other calls.
            found.note(error.cause, place)
        except RecursionError:
            found.note(
                _("The data is nested more than %(limit)s levels deep.") % {"limit": tree.MAX_DEPTH}, place
            )


def unknown_format() -> UnknownFormat:
    return UnknownFormat(
        _(
            "This file is in no format that convlab reads. It reads its own case files, Excel and CSV "
            "sheets, the tests of promptfoo, Botium, Google ADK, Rasa, DeepEval and tau2-bench, and "
            "conversations as OpenAI messages, from OpenTelemetry, Langfuse, Open WebUI, ShareGPT or "
            "tau-bench, or as plain text."
        )
    )


def no_messages(found: Found) -> FormatError | None:
    """Why a tracing tool's file gave no conversation."""
    tracer = next((tracer for tracer in _TRACERS if found.format == tracer.NAME), None)
    return FormatError(_(tracer.NO_MESSAGES)) if tracer and not found.notes else None


def reader_for(record: Any) -> ModuleType | None:
    return next((reader for reader in _READERS if isinstance(record, dict) and reader.fits(record)), None)


def entries(values: list[Placed]) -> list[Placed]:
    if len(values) == 1:
        data = _unwrapped(values[0][1])
        if isinstance(data, list):
            values = [(_("entry %(number)s") % {"number": n}, item) for n, item in enumerate(data, 1)]
    if values and adk.is_old_turn(values[0][1]):
        return [("", {"data": [item for _place, item in values]})]
    if values and is_message(values[0][1]):
        return _by_conversation(values)
    return [(place, conversation_of(item) if isinstance(item, list) else item) for place, item in values]


def _by_conversation(messages: list[Placed]) -> list[Placed]:
    """A flat log. A message without an id goes with the one before, or at the top with the first id."""
    ids = [first_text(item, *openai_messages.CONVERSATION_IDS) for _place, item in messages]
    groups: dict[str, tuple[str, list[Any]]] = {}
    id = next(filter(None, ids), "")
    for (place, item), own in zip(messages, ids, strict=True):
        id = own or id
        groups.setdefault(id, (place if id else "", []))[1].append(item)
    return [(place, conversation_of(items) | {"id": id}) for id, (place, items) in groups.items()]


def _unwrapped(data: Any) -> Any:
    """The list in `{"data": [...]}` and the like."""
    if isinstance(data, dict) and reader_for(data) not in _TRACERS:
        for value in data.values():
            if isinstance(value, list) and value and reader_for(value[0]):
                return value
    return data


def is_message(item: Any) -> bool:
    return isinstance(item, dict) and ("role" in item or "from" in item) and "messages" not in item


def conversation_of(messages: list[Any]) -> dict[str, Any]:
    shared = messages and isinstance(messages[0], dict) and "from" in messages[0]
    return {"conversations" if shared else "messages": messages}
