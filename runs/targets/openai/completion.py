"""Reading one chat completion, whole or streamed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cases.thinking import split_thinking
from cases.transcript import ToolCall, Usage
from runs.targets import reasons
from runs.targets.data import as_list, as_object, cleaned, is_json, loads
from runs.targets.failures import Failure, paid
from runs.targets.openai.deltas import joined_message
from runs.targets.redaction import Redactor
from runs.targets.replies import (
    is_error,
    read_json,
    reported_error,
    require_finished,
    text_of,
    thinking_of,
    tool_call,
)
from runs.targets.sse import DONE, EventReader, is_stream

_ENDINGS = "endings"  # Of a stream, each chunk that gave a cause: a plain "stop" may follow a filter's.


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    thinking: str
    tool_calls: tuple[ToolCall, ...]
    message: dict[str, Any]
    usage: Usage


def read_completion(answer: str, redactor: Redactor, price: Callable[..., Usage]) -> Completion:
    data = _joined(answer, redactor) if is_stream(answer) else read_json(answer, redactor)
    choice = _choice(data, redactor)
    if not isinstance(message := choice.get("message"), dict):
        raise Failure(reasons.not_a_completion(detail=redactor.excerpt(answer)))
    tokens = as_object(data.get("usage"))
    usage = price(tokens.get("prompt_tokens"), tokens.get("completion_tokens"), tokens.get("total_tokens"))
    with paid(usage):
        for ending in (choice, *map(as_object, as_list(choice.get(_ENDINGS)))):
            require_finished(ending)
    content = message.get("content")
    thinking, text = split_thinking(text_of(content) or text_of(message.get("refusal")))
    return Completion(
        text=text,
        thinking="\n\n".join(filter(None, (_reasoning(message), thinking_of(content), thinking))),
        tool_calls=tuple(tool_call(call, redactor) for call in as_list(message.get("tool_calls"))),
        message=message,
        usage=usage,
    )


def _choice(data: Any, redactor: Redactor) -> dict[str, Any]:
    if is_error(as_object(data)):
        raise reported_error(data, redactor)
    choices = map(as_object, as_list(as_object(data).get("choices")))
    first = next((choice for choice in choices if not choice.get("index")), {})
    if first.get("error"):  # Gateways put it here when their provider fails half way.
        raise reported_error(first, redactor)
    return first


def _reasoning(message: dict[str, Any]) -> str:
    return text_of(message.get("reasoning_content") or message.get("reasoning"))


def _joined(stream: str, redactor: Redactor) -> dict[str, Any]:
    """The completion that a stream's chunks add up to."""
    reader = EventReader()
    events = reader.feed(stream)
    deltas, endings, usage = [], [], None
    for event in events:
        if event.name == "error":
            raise _stream_error(event.data, redactor)
        if event.data.strip() not in ("", DONE):
            chunk = read_json(event.data, redactor)
            choice = _choice(chunk, redactor)
            deltas.append(as_object(choice.get("delta")))
            endings += [choice] if choice.get("finish_reason") else []
            usage = as_object(chunk).get("usage") or usage
    if not (endings or any(event.data.strip() == DONE for event in (*events, *reader.rest()))):
        raise Failure(reasons.stream_cut(), passing=True)
    message = cleaned(joined_message(deltas), redactor.in_reply)  # An echoed key comes in pieces too.
    return {"choices": [{"message": message, _ENDINGS: endings}], "usage": usage}


def _stream_error(data: str, redactor: Redactor) -> Failure:
    error = loads(data) if is_json(data) else data
    return reported_error(error if "error" in as_object(error) else {"error": error}, redactor)
