"""The streams of Vercel's AI SDK: UI messages since version 5, and the data stream of version 4."""

import re
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cases.transcript import ToolCall
from runs.targets import reasons
from runs.targets.data import as_object, cleaned, loads
from runs.targets.failures import Answer, Failure
from runs.targets.http.requests import TargetRequest
from runs.targets.presets.dialect import (
    Dialect,
    Event,
    Foreign,
    Reading,
    objects,
    result_of,
    string,
    total,
)

_EXTRA_KEY = re.compile(r"extra_forbidden|unrecognized.key|extra inputs", re.IGNORECASE)
_TOOL_STATES = {
    "tool-input-available": "input-available",
    "tool-input-error": "output-error",
    "tool-output-available": "output-available",
    "tool-output-error": "output-error",
}
_TOOL_KEYS = ("toolCallId", "toolName", "input", "output", "errorText", "providerExecuted", "dynamic")
_OLD_KINDS = {
    "": "text-delta",
    "9": "tool-input-available",
    "a": "tool-output-available",
    "d": "finish",
    "f": "start-step",
    "g": "reasoning-delta",
    "h": "source-url",
}
_OLD_KEYS = {"data": "delta", "args": "input", "result": "output", "id": "sourceId"}

Part = dict[str, Any]


class Vercel(Dialect):
    names_messages = True

    def message(self, role: str, text: str, turn: int) -> Any:
        # Version 4 reads the content, and later ones the parts.
        parts = [{"type": "text", "text": text}]
        return {"id": self.message_id(role, turn), "role": role, "content": text, "parts": parts}

    def adjusted(self, request: TargetRequest, values: Mapping[str, Any]) -> TargetRequest:
        if not (self.learned.get("parts_only") and (messages := objects(request.body.get("messages")))):
            return request
        bare = [{key: value for key, value in message.items() if key != "content"} for message in messages]
        return replace(request, body=request.body | {"messages": bare})

    def learns_from(self, refusal: Answer, request: TargetRequest) -> bool:
        """Some servers, such as Pydantic AI, refuse a key that their version does not have."""
        had_content = any("content" in message for message in objects(request.body.get("messages")))
        if refused := had_content and refusal.status in (400, 422) and bool(_EXTRA_KEY.search(refusal.text)):
            self.learned["parts_only"] = True
        return refused

    def is_whole(self, events: Sequence[Event]) -> bool:
        return events[-1].get("type") == "finish" or any(event.get("_event") == "d" for event in events)

    def read_stream(self, events: Sequence[Event]) -> Reading:
        is_old = any(event.get("_event") == "d" for event in events)
        chunks = list(map(_from_version_4, events)) if is_old else events
        if not any("type" in chunk for chunk in chunks):
            raise Foreign
        _require_finished(chunks, self.settings.ends_unmarked)
        parts = _parts(chunks)
        reading = _reading(parts)
        reading.tokens_in, reading.tokens_out = _usage(chunks)
        name = next((chunk["messageId"] for chunk in chunks if chunk.get("messageId")), str(uuid.uuid4()))
        sent = [*filter(None, map(_for_version_4 if is_old else _sendable, parts))]
        reading.messages = [
            {"id": name, "role": "assistant", "content": "\n\n".join(reading.texts), "parts": sent}
        ]
        return reading

    def with_results(self, messages: list[Any], calls: Sequence[ToolCall]) -> list[Any]:
        results = {call.id: _as_data(result_of(call)) for call in calls}
        return [
            message | {"parts": [_answered(part, results) for part in message["parts"]]}
            for message in messages
        ]


def _from_version_4(event: Event) -> Event:
    kind = _OLD_KINDS.get(string(event.get("_event")))
    return {_OLD_KEYS.get(key, key): value for key, value in event.items()} | {"type": kind}


def _require_finished(chunks: Sequence[Event], ends_unmarked: bool) -> None:
    """The SDK closes its stream in good order even where the model's own broke off."""
    kinds = [chunk.get("type") for chunk in chunks]
    if "abort" in kinds:
        raise Failure(reasons.stopped(cause="abort"))
    endings = [chunk.get("finishReason") for chunk in chunks if chunk.get("type") == "finish"]
    unexplained = (
        endings[-1] in ("other", "unknown")
        if endings
        else kinds.count("text-start") > kinds.count("text-end")
    )
    if unexplained and not ends_unmarked:
        raise Failure(reasons.stream_cut(), passing=True)


def _parts(chunks: Sequence[Event]) -> list[Part]:
    """The parts of the assistant's message, in the order in which they began."""
    parts: list[Part] = []
    growing: dict[tuple[str, str], Part] = {}

    def part(kind: str, name: Any, **start: Any) -> Part:
        if (key := (kind, str(name))) not in growing:
            parts.append(growing.setdefault(key, {"type": kind, **start}))
        return growing[key]

    for chunk in chunks:
        kind = string(chunk.get("type"))
        family = kind.partition("-")[0]
        if kind in ("text-delta", "reasoning-delta"):
            part(family, chunk.get("id"), text="")["text"] += string(chunk.get("delta"))
        elif kind in ("text-end", "reasoning-end"):
            growing.pop((family, str(chunk.get("id"))), None)
        elif kind in _TOOL_STATES or kind == "tool-input-start":
            said = {key: chunk[key] for key in _TOOL_KEYS if key in chunk}
            state = _TOOL_STATES.get(kind, "input-streaming")
            part("tool", chunk.get("toolCallId"), toolCallId="").update(said, state=state)
        elif kind == "start-step":
            parts.append({"type": "step-start"})
            growing = {key: value for key, value in growing.items() if key[0] == "tool"}
        elif family == "source":
            parts.append(dict(chunk))
    return parts


def _reading(parts: Sequence[Part]) -> Reading:
    reading = Reading()
    for part in parts:
        if part["type"] == "text" and part["text"].strip():
            reading.texts.append(part["text"])
            reading.awaited.clear()  # The assistant went on, so it waits for nothing.
        elif part["type"] == "reasoning":
            reading.thinking += part["text"]
        elif part["type"].startswith("source"):
            title = part.get("title") or part.get("filename")
            reading.sources.append({"id": part.get("sourceId"), "title": title, "url": part.get("url")})
        elif part["type"] == "tool" and "toolName" in part:  # Without a name it is an earlier turn's result.
            call = {"id": part["toolCallId"], "name": part["toolName"], "arguments": part.get("input")}
            reading.calls.append(call | {"result": part.get("errorText") or part.get("output")})
            if part["state"] == "input-available" and not part.get("providerExecuted"):
                reading.awaited.append(string(part["toolCallId"]))
    return reading


def _usage(chunks: Sequence[Event]) -> tuple[int, int]:
    """Since version 5 it is there only if the route puts it into the message's metadata."""
    for chunk in reversed(chunks):
        holder = as_object(chunk.get("messageMetadata")) or chunk
        usage = as_object(holder.get("totalUsage") or holder.get("usage")) or holder
        sent = total([usage.get("inputTokens") or usage.get("promptTokens")])
        if received := total([usage.get("outputTokens") or usage.get("completionTokens")]):
            return sent, received
    return 0, 0


def _sendable(part: Part) -> Part | None:
    if part["type"] != "tool":
        return part if part["type"] in ("text", "step-start") else None
    if "toolName" not in part:
        return None
    kept = {key: value for key, value in part.items() if key not in ("toolName", "dynamic")}
    if part.get("dynamic"):
        return kept | {"type": "dynamic-tool", "toolName": part["toolName"]}
    return kept | {"type": f"tool-{part['toolName']}"}


def _for_version_4(part: Part) -> Part | None:
    if part["type"] != "tool":
        return _sendable(part)
    call = {"toolCallId": part["toolCallId"], "toolName": part.get("toolName"), "args": part.get("input")}
    return {
        "type": "tool-invocation",
        "toolInvocation": call | {"state": "result", "result": part.get("output")},
    }


def _answered(part: Part, results: Mapping[str, Any]) -> Part:
    if (old := part.get("toolInvocation")) and string(old["toolCallId"]) in results:
        return part | {"toolInvocation": old | {"result": results[string(old["toolCallId"])]}}
    if "toolCallId" in part and string(part["toolCallId"]) in results:
        return part | {"state": "output-available", "output": results[string(part["toolCallId"])]}
    return part


def _as_data(result: str) -> Any:
    with suppress(ValueError):
        return cleaned(loads(result))
    return result
