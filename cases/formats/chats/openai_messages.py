"""Conversations as OpenAI messages. ShareGPT and tau-bench differ from them in little, and build on this."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from cases.formats import tree
from cases.formats.chats.dialogue import Message, moment, speaker_of, transcript_of
from cases.formats.errors import FormatError
from cases.formats.fields import first_text
from cases.formats.found import Found
from cases.i18n import gettext as _
from cases.messages import short
from cases.transcript import Reply, ToolCall, Transcript
from cases.values import storable, storable_data

CONVERSATION_IDS = ("conversation_id", "conversationId", "session_id")

_IDS = ("outside_id", "id", *CONVERSATION_IDS)
_DATES = ("date", "happened_at", "created_at", "timestamp", "created")


def fits(record: dict[str, Any]) -> bool:
    return "messages" in record


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format = _("OpenAI messages")
    add(record, messages_of(record.get("messages"), found, place), found, place)


def add(record: dict[str, Any], messages: list[Message], found: Found, place: str) -> None:
    """Add a conversation, with the id, date and goal that stand beside its messages."""
    if system := first_text(record, "system"):
        messages = [Message("system", system), *messages]
    happened_at: datetime | None = None
    if date := first_text(record, *_DATES):
        try:
            happened_at = moment(date)
        except FormatError as error:
            found.note(error.cause, place)
    id, goal = first_text(record, *_IDS), first_text(record, "goal")
    found.transcripts.append(transcript_of(messages, outside_id=id, goal=goal, happened_at=happened_at))


def each_message(items: Any) -> list[dict[str, Any]]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise FormatError(_("The messages must be a list, each with a role and a text."))
    return items


def messages_of(items: Any, found: Found, place: str) -> list[Message]:
    messages = []
    for item in each_message(items):
        speaker = speaker_of(first_text(item, "role"))
        calls = item.get("tool_calls") or ([item["function_call"]] if item.get("function_call") else [])
        if not calls and not item.keys() & {"content", "text", "refusal"}:
            raise FormatError(_("A message has no “content”."))
        content = item.get("content", item.get("text"))
        messages.append(
            Message(
                speaker,
                result_text(content)
                if speaker == "tool"
                else _text(content or item.get("refusal"), found, place),
                tuple(map(call_of, calls if isinstance(calls, list) else [calls])),
                first_text(item, "tool_call_id"),
                first_text(item, "name"),
            )
        )
    return messages


def result_text(content: Any) -> str:
    if isinstance(content, list) and content and all(first_text(part, "type") == "text" for part in content):
        return "\n".join(first_text(part, "text") for part in content)
    return str(content or "") if isinstance(content, str | None) else tree.json_text(content)


def _text(content: Any, found: Found, place: str) -> str:
    texts = []
    for part in content if isinstance(content, list) else [content or ""]:
        text = part.get("text", part.get("refusal")) if isinstance(part, dict) else part
        if isinstance(text, str):
            texts.append(str(text))
        else:
            kind = short(first_text(part, "type") or "?")
            found.note(_("A part of a message is not text but “%(kind)s”.") % {"kind": kind}, place)
    return "\n".join(texts)


def call_of(call: Any) -> ToolCall:
    function = call.get("function", call) if isinstance(call, dict) else None
    if not isinstance(function, dict) or not (name := first_text(function, "name")):
        raise FormatError(_("A tool call has no name."))
    return ToolCall(name=name, arguments=_arguments(function.get("arguments")), id=first_text(call, "id"))


def _arguments(given: Any) -> Any:
    try:
        return storable_data(tree.typed(tree.load_json(given) if isinstance(given, str) else given))
    except FormatError:
        return storable(given)


def write_line(transcript: Transcript) -> str:
    """One line of JSON Lines."""
    messages: list[dict[str, Any]] = (
        [{"role": "system", "content": transcript.system}] if transcript.system else []
    )
    for number, exchange in enumerate(transcript.exchanges, 1):
        if exchange.user or number > 1:
            messages.append({"role": "user", "content": exchange.user})
        if exchange.reply:
            messages += _written(exchange.reply, number)
    date = transcript.happened_at and transcript.happened_at.isoformat()
    beside = {"id": transcript.outside_id, "date": date, "goal": transcript.goal}
    record = {"messages": messages} | {key: value for key, value in beside.items() if value}
    # Some readers also end a line at these three.
    return json.dumps(record, ensure_ascii=False).translate(_LINE_ENDS) + "\n"


_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def _written(reply: Reply, turn: int) -> Iterator[dict[str, Any]]:
    for number, call in enumerate(reply.tool_calls, 1):
        id = call.id or f"call_{turn}_{number}"
        arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
        function = {"name": call.name, "arguments": arguments}
        yield {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": id, "type": "function", "function": function}],
        }
        if call.result is not None:
            yield {"role": "tool", "tool_call_id": id, "content": call.result}
    if reply.text:
        yield {"role": "assistant", "content": reply.text}
