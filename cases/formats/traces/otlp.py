"""OpenTelemetry's GenAI spans and events in OTLP JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cases.formats.fields import as_list, field, first_text, text_field
from cases.formats.traces.assembly import Step
from cases.formats.traces.payloads import messages_in, unpacked
from cases.formats.tree import Bare
from cases.i18n import gettext_noop

NAME = "OpenTelemetry"
NO_MESSAGES = gettext_noop(
    "No span holds the messages of a conversation. Instrumentations record them only when asked to, most "
    "with OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT."
)

_LISTS = (("resource_spans", "scope_spans", "spans"), ("resource_logs", "scope_logs", "log_records"))
_SESSIONS = ("gen_ai.conversation.id", "session.id", "langfuse.session.id")
_OUTERMOST = ("invoke_agent", "invoke_workflow")
_SPEAKING = ("", "chat", "text_completion", "generate_content", *_OUTERMOST)
_NUMBERED = re.compile(r"gen_ai\.(prompt|completion)\.(\d{1,6})\.(?:tool_calls\.(\d{1,6})\.)?(\w+)")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")


def fits(record: dict[str, Any]) -> bool:
    return not record.keys().isdisjoint(("resourceSpans", "resourceLogs", "resource_spans", "resource_logs"))


def calls(record: dict[str, Any]) -> Iterator[tuple[Step, Any, Any]]:
    """Each span with its input and output."""
    for resources, scopes, entries in _LISTS:
        for resource in as_list(field(record, resources)):
            for scope in as_list(field(resource, scopes)):
                yield from map(_call, as_list(field(scope, entries)))


def _call(span: Any) -> tuple[Step, Any, Any]:
    attributes, events = _attributes(span), as_list(field(span, "events"))
    for event in events:  # The messages may stand on an event of the span.
        attributes = _attributes(event) | attributes
    start = _seconds(span, "start_time_unix_nano") or _seconds(span, "time_unix_nano")
    trace = text_field(span, "trace_id").lower() or str(start)
    operation = first_text(attributes, "gen_ai.operation.name")
    step = Step(trace, first_text(attributes, *_SESSIONS), start, _seconds(span, "end_time_unix_nano"))
    if operation not in _SPEAKING:
        return step, None, None
    if "gen_ai.input.messages" in attributes:
        asked, answered = attributes["gen_ai.input.messages"], attributes.get("gen_ai.output.messages")
    else:
        asked, answered = _older_messages(attributes, events)
    if operation not in _OUTERMOST and isinstance(answered := unpacked(answered), list):
        answered = answered[:1]  # Each of a model's messages is another choice.
    instructions = messages_in(unpacked(attributes.get("gen_ai.system_instructions")), "assistant")
    system = "\n".join(message.text for message in instructions)
    step = step._replace(system=system)
    return step._replace(depth=0) if operation in _OUTERMOST else step, asked, answered


def _seconds(span: Any, key: str) -> float:
    nanoseconds = text_field(span, key)
    return int(nanoseconds) / 1e9 if re.fullmatch(r"[0-9]{1,19}", nanoseconds) else 0


def _older_messages(attributes: dict[str, Any], events: list[Any]) -> tuple[Any, Any]:
    """Before version 1.37 of the conventions, each message was an event or had numbered attributes."""
    sides: dict[str, dict[int, dict[str, Any]]] = {"prompt": {}, "completion": {}}
    tools: dict[tuple[str, int], dict[int, dict[str, Any]]] = defaultdict(dict)
    for key, value in attributes.items():
        if found := _NUMBERED.fullmatch(key):
            side, number, call, name = found.groups()
            role = "user" if side == "prompt" else "assistant"
            message = sides[side].setdefault(int(number), {"role": role})
            (tools[side, int(number)].setdefault(int(call), {}) if call else message)[name] = value
    for (side, position), called in tools.items():
        sides[side][position]["tool_calls"] = _in_order(called)
    asked, answered = _in_order(sides["prompt"]), _in_order(sides["completion"])
    for event in events:
        name, body = text_field(event, "name"), _attributes(event)
        if isinstance(content := unpacked(body.get("gen_ai.event.content")), dict):
            body = content
        if found := _MESSAGE_EVENT.fullmatch(name):
            asked.append(_event_message(body, found[1]))
        elif name == "gen_ai.choice":
            said = unpacked(body.get("message"))
            answered.append(
                _event_message(said if isinstance(said, dict) else {"content": said}, "assistant")
            )
    return asked or attributes.get("gen_ai.prompt"), answered or attributes.get("gen_ai.completion")


def _event_message(body: dict[str, Any], role: str) -> dict[str, Any]:
    content = body.get("content")
    parts = unpacked(content)
    is_parts = role != "tool" and isinstance(parts, list) and all(isinstance(part, dict) for part in parts)
    calls = unpacked(body.get("tool_calls"))
    return body | {"role": role, "content": parts if is_parts else content, "tool_calls": calls}


def _in_order(numbered: dict[int, dict[str, Any]]) -> list[dict[str, Any]]:
    return [numbered[number] for number in sorted(numbered)]


def _attributes(holder: Any, key: str = "attributes") -> dict[str, Any]:
    pairs = (pair for pair in as_list(field(holder, key)) if isinstance(pair, dict))
    return {str(pair.get("key")): _value(pair.get("value")) for pair in pairs}


def _value(value: Any) -> Any:
    """An AnyValue has one key, which names its type."""
    if not (isinstance(value, dict) and value):
        return None
    kind, content = next(iter(value.items()))
    if kind.startswith("array"):
        return [_value(item) for item in as_list(field(content, "values"))]
    if kind.startswith("kvlist"):
        return _attributes(content, "values")
    is_number = kind.startswith("int") and re.fullmatch(r"-?[1-9][0-9]*|0", str(content))
    return Bare(content) if is_number else content  # A 64-bit number is written as text.
