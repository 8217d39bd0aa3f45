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
from cases.i18n import gettext as _
from cases.messages import short

Placed = tuple[str, Any]

_READERS = (tau_bench, tau2_tasks, open_webui, openai_messages, sharegpt, adk, rasa, deepeval)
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
    records = _records(values)
    check_count(len(records))
    if records and not any(_reader_for(record) for _place, record in records):
        raise UnknownFormat(
            _(
                "This file is in no format that convlab reads. It reads its own case files, Excel and CSV "
                "sheets, the tests of promptfoo, Botium, Google ADK, Rasa, DeepEval and tau2-bench, and "
                "conversations as OpenAI messages, from Open WebUI, ShareGPT or tau-bench, or as plain text."
            )
        )
    for place, record in records:
        with reading(place):
            if (reader := _reader_for(record)) is None:
                cause = _("This entry is not like the others in the file: %(text)s")
                raise FormatError(cause % {"text": short(tree.json_text(record))})
            reader.read(record, found, place)


def _reader_for(record: Any) -> ModuleType | None:
    return next((reader for reader in _READERS if isinstance(record, dict) and reader.fits(record)), None)


def _records(values: list[Placed]) -> list[Placed]:
    if len(values) == 1:
        data = _unwrapped(values[0][1])
        if isinstance(data, list):
            values = [(_("entry %(number)s") % {"number": n}, item) for n, item in enumerate(data, 1)]
    if values and adk.is_old_turn(values[0][1]):
        return [("", {"data": [item for _place, item in values]})]
    if values and _is_message(values[0][1]):
        return _by_conversation(values)
    return [(place, _conversation(item) if isinstance(item, list) else item) for place, item in values]


def _by_conversation(messages: list[Placed]) -> list[Placed]:
    """A flat log. A message without an id goes with the one before, or at the top with the first id."""
    ids = [first_text(item, *openai_messages.CONVERSATION_IDS) for _place, item in messages]
    groups: dict[str, tuple[str, list[Any]]] = {}
    id = next(filter(None, ids), "")
    for (place, item), own in zip(messages, ids, strict=True):
        id = own or id
        groups.setdefault(id, (place if id else "", []))[1].append(item)
    return [(place, _conversation(items) | {"id": id}) for id, (place, items) in groups.items()]


def _unwrapped(data: Any) -> Any:
    """The list in `{"data": [...]}` and the like."""
    if isinstance(data, dict):
        for value in data.values():
            if isinstance(value, list) and value and _reader_for(value[0]):
                return value
    return data


def _is_message(item: Any) -> bool:
    return isinstance(item, dict) and ("role" in item or "from" in item) and "messages" not in item


def _conversation(messages: list[Any]) -> dict[str, Any]:
    shared = messages and isinstance(messages[0], dict) and "from" in messages[0]
    return {"conversations" if shared else "messages": messages}
