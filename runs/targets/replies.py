"""The parts of a reply, read the same way for every protocol."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cases.transcript import Exchange, Reply, ToolCall
from runs.targets import reasons
from runs.targets.data import cleaned, dumps, loads
from runs.targets.failures import LONGEST_WAIT, Failure, complaint, delay_in, paid
from runs.targets.outgoing import LARGEST_ANSWER
from runs.targets.redaction import Redactor

TOOL_ROUNDS = 8
NO_RESULT = "No result is available."  # Servers refuse a history in which a call has no result.
NO_WORDS = "…"  # Mistral refuses an empty message, and a user's message right after a tool's.

_THINKING_PARTS = ("thinking", "reasoning")
_SMALLEST_CONTEXT = 128
_BLANKS = "\ufffd\u115f\u1160\u2800\u3164\uffa0"  # What is left of broken bytes, and letters with no ink.
_FINISH_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")
_CUT_OFF = ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded")
_STOPPED = (
    *("content_filter", "content_filtered", "function_call_filter", "refusal", "sensitive"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii", "malformed_function_call"),
    *("language", "model_armor", "unexpected_tool_call", "too_many_tool_calls"),
    *("error", "network_error", "abort", "insufficient_system_resource"),
)


def read_json(text: str, redactor: Redactor) -> Any:
    try:
        return cleaned(loads(text), redactor.in_reply)
    except ValueError:
        raise Failure(reasons.not_json(detail=redactor.excerpt(text) or "–")) from None


def is_error(fields: dict[str, Any]) -> bool:
    """Servers fill in `error`, or name the whole object so."""
    return bool(fields.get("error")) or "error" in (fields.get(key) for key in ("type", "event", "object"))


def reported_error(data: Any, redactor: Redactor) -> Failure:
    """An error that came with a status of success, as it must once a stream has begun."""
    error = data.get("error") if isinstance(data, dict) else None
    code = error.get("code") if isinstance(error, dict) else None
    passing = isinstance(code, int) and (code in (408, 429) or 500 <= code < 600)
    detail = redactor.excerpt(complaint(dumps(data)))
    wait = min(delay_in(dumps(data)[:8000]), LONGEST_WAIT)
    return Failure(reasons.reported_error(detail=detail or "–"), passing=passing, wait=wait)


def require_finished(fields: dict[str, Any]) -> None:
    """Raise if the server says that the reply is not whole, in any of the big providers' words."""
    finish = next((fields[key] for key in _FINISH_KEYS if fields.get(key)), "")
    for said in (finish, fields.get("native_finish_reason")):  # A gateway may turn any cause into "stop".
        kind = str(said).partition(":")[0].strip().lower().replace("-", "_")  # "content_filter: RECITATION"
        if kind in _CUT_OFF:
            raise Failure(reasons.cut_off())
        if kind in _STOPPED or said == "OTHER":  # Gemini's. In small letters it only means "not known".
            raise Failure(reasons.stopped(cause=kind))


def history_was_cut(history: Sequence[Exchange], tokens_in: int) -> bool:
    """Whether a longer prompt has no more tokens. A small count that never moved is a made-up one."""
    replies = (exchange.reply for exchange in history)
    # A tool loop's count is the sum of several prompts.
    earlier = [
        reply.usage.tokens_in for reply in replies if reply and reply.usage.tokens_in and not reply.steps
    ]
    most = max(earlier, default=0)
    return 0 < tokens_in <= most and (most >= _SMALLEST_CONTEXT or most > earlier[0])


def text_of(content: Any) -> str:
    """A text, or a list of parts joined. Parts that are not text, such as pictures, are passed over."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "".join(map(text_of, content))
    if isinstance(content, dict) and content.get("type") not in _THINKING_PARTS:
        return text_of(content.get("text") or content.get("refusal"))
    return ""


def thinking_of(content: Any) -> str:
    parts = content if isinstance(content, list) else []
    return "".join(
        text_of(part.get("thinking") or part.get("text"))
        for part in parts
        if isinstance(part, dict) and part.get("type") in _THINKING_PARTS
    )


def tool_call(data: Any, redactor: Redactor) -> ToolCall:
    """A call in OpenAI's shape, or a flat one as Anthropic, LangChain and home-made servers write it."""
    outer = data if isinstance(data, dict) else {"name": data}
    call = outer["function"] if isinstance(outer.get("function"), dict) else outer
    if not (isinstance(name := call.get("name"), str) and name):
        raise Failure(reasons.bad_tool_call(detail=redactor.excerpt(dumps(data))))
    arguments: Any = next(
        (call[key] for key in ("arguments", "args", "input") if call.get(key) is not None), {}
    )
    if isinstance(arguments, str):
        with suppress(ValueError):
            arguments = cleaned(loads(arguments.strip() or "{}"), redactor.in_reply)
    result = outer.get("result")
    return ToolCall(
        name=name,
        arguments=arguments,
        result=result if result is None or isinstance(result, str) else dumps(result),
        id=str(outer.get("id") or ""),
    )


def usable(reply: Reply) -> Reply:
    """A reply that says nothing would pass every "must not say", so it is an error."""
    if len(reply.text) + len(reply.thinking) > LARGEST_ANSWER:  # A stream may be larger, but not its text.
        raise Failure(reasons.too_large(megabytes=LARGEST_ANSWER // 1_000_000))
    if reply.tool_calls or any(map(_is_visible, reply.text)):
        return reply
    with paid(reply.usage):
        raise Failure(reasons.only_thinking() if reply.thinking else reasons.empty())


def _is_visible(char: str) -> bool:
    # Marks, such as an emoji's variation selector, only change another character.
    return not unicodedata.category(char).startswith(("C", "M", "Z")) and char not in _BLANKS
