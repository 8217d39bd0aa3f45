"""Reading one chat completion, whole or streamed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cases.thinking import split_thinking
from cases.transcript import ToolCall, Usage
from runs.targets import reasons
from runs.targets.data import cleaned, loads
from runs.targets.failures import Failure, paid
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


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    thinking: str
    tool_calls: tuple[ToolCall, ...]
    message: dict[str, Any]
    usage: Usage


def read_completion(answer: str, redactor: Redactor, price: Callable[[object, object], Usage]) -> Completion:
    data = _joined(answer, redactor) if is_stream(answer) else read_json(answer, redactor)
    choice = _choice(data, redactor)
    if not isinstance(message := choice.get("message"), dict):
        raise Failure(reasons.not_a_completion(detail=redactor.excerpt(answer)))
    tokens = _object(data.get("usage"))
    usage = price(tokens.get("prompt_tokens"), tokens.get("completion_tokens"))
    with paid(usage):
        require_finished(choice)
    content = message.get("content")
    thinking, text = split_thinking(text_of(content) or text_of(message.get("refusal")))
    return Completion(
        text=text,
        thinking="\n\n".join(filter(None, (_reasoning(message), thinking_of(content), thinking))),
        tool_calls=tuple(tool_call(call, redactor) for call in _list(message.get("tool_calls"))),
        message=message,
        usage=usage,
    )


def _choice(data: Any, redactor: Redactor) -> dict[str, Any]:
    if is_error(_object(data)):
        raise reported_error(data, redactor)
    choices = map(_object, _list(_object(data).get("choices")))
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
    deltas, finish, usage = [], None, None
    for event in events:
        if event.name == "error":
            raise _stream_error(event.data, redactor)
        if event.data.strip() not in ("", DONE):
            chunk = read_json(event.data, redactor)
            choice = _choice(chunk, redactor)
            deltas.append(_object(choice.get("delta")))
            finish = choice.get("finish_reason") or finish
            usage = _object(chunk).get("usage") or usage
    if not (finish or any(event.data.strip() == DONE for event in (*events, *reader.rest()))):
        raise Failure(reasons.stream_cut(), passing=True)
    message = {
        "content": "".join(text_of(delta.get("content") or delta.get("refusal")) for delta in deltas),
        "reasoning_content": "".join(
            _reasoning(delta) + thinking_of(delta.get("content")) for delta in deltas
        ),
        "tool_calls": _joined_calls(
            [_object(call) for delta in deltas for call in _list(delta.get("tool_calls"))]
        ),
    }
    # Once more, since an echoed key comes in pieces too.
    return {
        "choices": [{"message": cleaned(message, redactor.in_reply), "finish_reason": finish}],
        "usage": usage,
    }


def _stream_error(data: str, redactor: Redactor) -> Failure:
    error = loads(data) if _is_json(data) else data
    return reported_error(error if "error" in _object(error) else {"error": error}, redactor)


def _joined_calls(pieces: list[dict[str, Any]]) -> list[dict[str, Any]]:
    calls: list[dict[str, Any]] = []
    newest: dict[str, dict[str, Any]] = {}
    for piece in pieces:
        id, place = piece.get("id"), str(piece.get("index", piece.get("id")))
        name, arguments = (text_of(_object(piece.get("function")).get(key)) for key in ("name", "arguments"))
        call = newest.get(place)
        if not call or _begins_another(call, id, name):
            call = newest[place] = {"type": "function", "id": id, "function": {"name": "", "arguments": ""}}
            calls.append(call)
        if name != call["function"]["name"]:
            call["function"]["name"] += name
        call["function"]["arguments"] += arguments
    return calls


def _begins_another(call: dict[str, Any], id: object, name: str) -> bool:
    """Some servers give every call the index 0, and some repeat the name with each piece."""
    if not name:
        return False
    if id:
        return bool(id != call["id"])
    so_far = call["function"]
    return bool(so_far["arguments"]) and (name != so_far["name"] or _is_json(so_far["arguments"]))


def _is_json(text: str) -> bool:
    try:
        loads(text)
    except ValueError:
        return False
    return True


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
