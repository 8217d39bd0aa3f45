"""ShareGPT conversations, with the tool calls that LLaMA-Factory adds."""

from typing import Any

from cases.formats import tree
from cases.formats.chats import openai_messages
from cases.formats.chats.dialogue import Message, speaker_of
from cases.formats.chats.openai_messages import call_of, each_message, result_text
from cases.formats.errors import FormatError
from cases.formats.fields import as_list, as_mapping, first_text
from cases.formats.found import Found
from cases.i18n import gettext as _

# Roles that its data sets have beside the usual ones.
_ROLES = dict.fromkeys(("bing", "bard", "claude", "gemini", "copilot"), "assistant") | {
    "function_response": "tool",
    "tool_response": "tool",
    "tool_call": "function_call",
}


def fits(record: dict[str, Any]) -> bool:
    """Other tools have “conversations” too, with no speakers in them."""
    items = as_list(record.get("conversations"))
    return "conversations" in record and (
        not items or bool(as_mapping(items[0]).keys() & {"from", "role", "value"})
    )


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format, found.made_up_ids = "ShareGPT", True
    messages = []
    for item in each_message(record["conversations"]):
        if "from" in item:
            messages.append(_message(item))
        else:
            messages += openai_messages.messages_of([item], found, place)
    openai_messages.add(record, messages, found, place)


def _message(item: dict[str, Any]) -> Message:
    if "value" not in item:
        raise FormatError(_("A message has no “value”."))
    role, text = first_text(item, "from"), result_text(item["value"])
    role = _ROLES.get(plain := role.lower().replace("-", "_"), plain)
    if role != "function_call":
        return Message(speaker_of(role), text)
    try:
        calls = tree.load_json(text)
    except FormatError:
        return Message("assistant", text)  # A broken call is what the assistant said, and may be the fault.
    return Message("assistant", calls=tuple(map(call_of, calls if isinstance(calls, list) else [calls])))
