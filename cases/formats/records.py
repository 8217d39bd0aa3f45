"""JSON and JSON Lines that hold one conversation or task after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from cases.formats import tau2_tasks, tree
from cases.formats.chats import openai_messages, sharegpt, tau_bench
from cases.formats.errors import FormatError, at_line
from cases.formats.found import Found, reading
from cases.i18n import gettext as _
from cases.messages import short

Placed = tuple[str, Any]

_READERS = (tau_bench, tau2_tasks, openai_messages, sharegpt)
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
    for place, record in _records(values):
        with reading(place):
            reader = next(
                (reader for reader in _READERS if isinstance(record, dict) and reader.fits(record)), None
            )
            if reader is None:
                cause = _(
                    "This is not a conversation or task in a known format: “messages” is missing in %(text)s"
                )
                raise FormatError(cause % {"text": short(tree.json_text(record))})
            reader.read(record, found, place)


def _records(values: list[Placed]) -> list[Placed]:
    if len(values) == 1:
        data = _unwrapped(values[0][1])
        if isinstance(data, list):
            values = [(_("entry %(number)s") % {"number": n}, item) for n, item in enumerate(data, 1)]
    if values and _is_message(values[0][1]):
        return _by_conversation(values)
    return [(place, _conversation(item) if isinstance(item, list) else item) for place, item in values]


def _by_conversation(messages: list[Placed]) -> list[Placed]:
    """A flat log. A message without an id goes with the one before, or at the top with the first id."""
    ids = [openai_messages.first_text(item, *openai_messages.CONVERSATION_IDS) for _place, item in messages]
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
            first = value[0] if isinstance(value, list) and value else None
            if isinstance(first, dict) and any(reader.fits(first) for reader in _READERS):
                return value
    return data


def _is_message(item: Any) -> bool:
    return isinstance(item, dict) and ("role" in item or "from" in item) and "messages" not in item


def _conversation(messages: list[Any]) -> dict[str, Any]:
    shared = messages and isinstance(messages[0], dict) and "from" in messages[0]
    return {"conversations" if shared else "messages": messages}
