"""Chats exported from Open WebUI, as transcripts."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cases.formats import tree
from cases.formats.chats import openai_messages
from cases.formats.chats.dialogue import Message
from cases.formats.errors import FormatError
from cases.formats.fields import as_mapping, first_text
from cases.formats.found import Found
from cases.values import storable

_TOOL_CALL = re.compile(r'<details type="tool_calls"([^<>]*)>((?:(?!</?details).)*+)</details>', re.DOTALL)
_ATTRIBUTE = re.compile(r' (\w+)="([^"]*)"')


def fits(record: dict[str, Any]) -> bool:
    chat = as_mapping(record.get("chat"))
    return "messages" in chat or "messages" in as_mapping((chat or record).get("history"))


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format = "Open WebUI"
    chat = as_mapping(record.get("chat")) or record
    items = _shown_branch(as_mapping(chat.get("history"))) or chat.get("messages")
    messages = [
        part for message in openai_messages.messages_of(items, found, place) for part in _split(message)
    ]
    system = first_text(chat.get("params"), "system") or first_text(chat, "system")
    openai_messages.add(chat | record | {"system": system}, messages, found, place)


def _shown_branch(history: dict[str, Any]) -> list[Any]:
    """An edited or regenerated message forks the chat. The one that the person saw last counts."""
    waiting = dict(as_mapping(history.get("messages")))
    id, branch = first_text(history, "currentId") or next(reversed(waiting), ""), []
    while message := waiting.pop(id, None):
        branch.append(message)
        id = first_text(message, "parentId")
    return branch[::-1]


def _split(message: Message) -> Iterator[Message]:
    """Open WebUI writes each tool call into the reply, as HTML."""
    blocks = _TOOL_CALL.findall(message.text) if message.speaker == "assistant" else []
    for attributes, body in blocks:
        given = {key: _unquoted(value) for key, value in _ATTRIBUTE.findall(attributes)}
        call = openai_messages.call_of({"name": "tool"} | given)
        result = given.get("result") or _unquoted(body.rpartition("</summary>")[2].strip())
        yield Message("assistant", calls=(call.model_copy(update={"result": storable(result) or None}),))
    yield replace(message, text=_TOOL_CALL.sub("", message.text).strip()) if blocks else message


def _unquoted(value: str) -> str:
    text = html.unescape(value)
    with suppress(FormatError):
        return str(tree.load_json(text)) if text.startswith('"') else text
    return text
