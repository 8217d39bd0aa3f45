"""Anthropic's Messages API."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from cases.transcript import ToolCall
from runs.targets import reasons
from runs.targets.data import as_object, loads
from runs.targets.failures import Failure
from runs.targets.http.requests import TargetRequest
from runs.targets.presets.dialect import (
    Dialect,
    Event,
    Foreign,
    Reading,
    bare_tool,
    is_function,
    objects,
    result_of,
    string,
    total,
)
from runs.targets.replies import text_of, thinking_of

_SENT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Anthropic(Dialect):
    def adjusted(self, request: TargetRequest, values: Mapping[str, Any]) -> TargetRequest:
        if not (tools := objects(request.body.get("tools"))):
            return request
        return replace(request, body=request.body | {"tools": list(map(_tool, tools))})

    def read_stream(self, events: Sequence[Event]) -> Reading:
        blocks: dict[str, dict[str, Any]] = defaultdict(lambda: {"type": "text"})
        message: dict[str, Any] = {}
        usage: dict[str, Any] = {}
        for event in events:
            kind, index, delta = event.get("type"), str(event.get("index")), as_object(event.get("delta"))
            if kind == "content_block_start":
                blocks[index] = dict(as_object(event.get("content_block")))
            elif kind == "content_block_delta":
                _extend(blocks[index], delta)
            elif kind == "message_delta":
                message |= delta
            counts = as_object(as_object(event.get("message")).get("usage") or event.get("usage"))
            usage |= {name: count for name, count in counts.items() if count}
        for block in blocks.values():
            if arguments := block.pop("partial_json", ""):
                block["input"] = arguments
                with suppress(ValueError):
                    block["input"] = loads(arguments)
        return self.read(message | {"content": list(blocks.values()), "usage": usage})

    def read(self, document: Any) -> Reading:
        message = as_object(document)
        if not isinstance(message.get("content"), list):
            raise Foreign
        if message.get("stop_reason") == "pause_turn":
            raise Failure(reasons.stopped(cause="pause_turn"))
        blocks, usage = objects(message["content"]), as_object(message.get("usage"))
        results = {
            string(block["tool_use_id"]): block.get("content") for block in blocks if "tool_use_id" in block
        }
        # A sentence is split into several blocks around each citation.
        runs = groupby(blocks, lambda block: block.get("type") == "text")
        sendable = [
            block for block in blocks if block.get("type") != "text" or string(block.get("text")).strip()
        ]
        return Reading(
            texts=[text_of(list(run)) for is_text, run in runs if is_text],
            thinking=thinking_of(blocks),
            calls=[
                block | {"result": results.get(string(block.get("id")))}
                for block in blocks
                if string(block.get("type")).endswith("tool_use")
            ],
            awaited=[string(block.get("id")) for block in blocks if block.get("type") == "tool_use"],
            sources=[source for block in blocks for source in _sources(block)],
            tokens_in=total(map(usage.get, _SENT)),
            tokens_out=total([usage.get("output_tokens")]),
            messages=[{"role": "assistant", "content": sendable}] if sendable else [],
        )

    def with_results(self, messages: list[Any], calls: Sequence[ToolCall]) -> list[Any]:
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": result_of(call)} for call in calls
        ]
        return [*messages, {"role": "user", "content": results}]


def _tool(tool: dict[str, Any]) -> dict[str, Any]:
    if not is_function(tool):
        return tool
    return {"input_schema" if key == "parameters" else key: value for key, value in bare_tool(tool).items()}


def _extend(block: dict[str, Any], delta: dict[str, Any]) -> None:
    for key in ("text", "thinking", "signature", "partial_json"):
        if key in delta:
            block[key] = string(block.get(key)) + string(delta[key])
    if "citation" in delta:
        block["citations"] = [*objects(block.get("citations")), delta["citation"]]


def _sources(block: dict[str, Any]) -> Iterator[dict[str, Any]]:
    searched = objects(block.get("content")) if block.get("type") == "web_search_tool_result" else []
    for found in (*searched, *objects(block.get("citations"))):
        yield {
            "id": found.get("source") or found.get("file_id"),
            "title": found.get("title") or found.get("document_title"),
            "url": found.get("url"),
            "text": found.get("cited_text"),
        }
