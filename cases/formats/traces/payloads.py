"""The messages in what a tracing tool recorded as a call's input or output, which has no one shape."""

import json
from typing import Any

from cases.formats import tree
from cases.formats.chats.dialogue import SPEAKERS, Message, Speaker
from cases.formats.chats.openai_messages import call_of, result_text
from cases.formats.fields import as_list, as_mapping, first_text

_ASKED = "messages contents question query user_input user_message message input prompt text kwargs args"
_ANSWERED = "messages choices answer reply response output result completion message content text"
_KEYS = {"user": _ASKED.split(), "assistant": _ANSWERED.split()}
_TEXTS = ("", "text", "input_text", "output_text", "refusal")
_CALLS = ("tool_call", "tool_use", "function_call")
_RESULTS = ("tool_call_response", "tool_result", "function_call_output")
_DECODER = json.JSONDecoder(parse_int=tree.Bare, parse_float=tree.Bare, parse_constant=str, strict=False)


def unpacked(value: Any) -> Any:
    """Attributes and cells hold JSON as text, sometimes twice over."""
    while isinstance(value, str) and value.startswith(("[", "{", '"')):
        try:
            value = _DECODER.decode(value)
        except ValueError:
            break
    return value


def is_cut_off(value: Any) -> bool:
    """Exporters cut long values, which leaves the start of a list of messages."""
    return isinstance(value, str) and value.startswith(('[{"', '{"messages"'))


def messages_in(value: Any, speaker: Speaker) -> list[Message]:
    """`speaker` is who says a bare text: the user in an input, the assistant in an output."""
    if isinstance(value, str):
        return [Message(speaker, str(value))] if value.strip() else []
    if isinstance(value, list):
        if not any(isinstance(item, dict) and _is_message(item) for item in value):
            # A function's arguments, or a model's choices.
            return next(filter(None, (messages_in(item, speaker) for item in value)), [])
        return [message for item in value if isinstance(item, dict) for message in _messages(item, speaker)]
    if not isinstance(value, dict):
        return []
    if _is_message(value):
        return _messages(value, speaker)
    return next(filter(None, (messages_in(value.get(key), speaker) for key in _KEYS[speaker])), [])


def _is_message(item: dict[str, Any]) -> bool:
    kind = first_text(item, "type")
    return "role" in item or kind in SPEAKERS or kind in (*_CALLS, *_RESULTS, "text")


def _messages(item: dict[str, Any], otherwise: Speaker) -> list[Message]:
    kind = first_text(item, "type")
    speaker = SPEAKERS.get((first_text(item, "role") or kind).lower())
    if speaker is None:
        # Some APIs list calls and results beside the messages, and Langfuse's LangChain handler the tools.
        return [] if "role" in item else _of_parts([item], "assistant" if kind in _CALLS else otherwise)
    content = item.get("parts", item.get("content"))
    if speaker == "tool" and "parts" not in item:
        if as_mapping(content).get("type") == "function":  # A tool's definition.
            return []
        id = first_text(item, "tool_call_id", "id")
        return [Message("tool", result_text(content), call_id=id, name=first_text(item, "name"))]
    calls = item.get("tool_calls") or as_mapping(item.get("additional_kwargs")).get("tool_calls")
    parts = [*as_list(content), *({**as_mapping(call), "type": "tool_call"} for call in as_list(calls))]
    return _of_parts(parts, speaker)


def _of_parts(parts: list[Any], speaker: Speaker) -> list[Message]:
    texts, calls, results = [], [], []
    for part in parts:
        kind = first_text(part, "type")
        if isinstance(part, str):
            texts.append(str(part))
        elif kind in _TEXTS:
            texts.append(first_text(part, "content", "text", "refusal"))
        elif kind in _CALLS:
            arguments = _first(part, "arguments", "args", "input")
            calls.append(call_of(part | {"arguments": arguments, "id": first_text(part, "call_id", "id")}))
        elif kind in _RESULTS:
            result = result_text(_first(part, "response", "result", "output", "content"))
            results.append(Message("tool", result, call_id=first_text(part, "call_id", "tool_use_id", "id")))
    text = "\n".join(filter(None, texts))
    # A user who sent only a picture still began a turn; one who only carries results did not.
    said = text or calls or (speaker == "user" and not results)
    return [*results, Message(speaker, text, tuple(calls))] if said else results


def _first(part: dict[str, Any], *keys: str) -> Any:
    return next((part[key] for key in keys if key in part), None)
