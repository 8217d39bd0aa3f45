"""OpenAI's Responses API."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cases.transcript import ToolCall
from runs.targets import reasons
from runs.targets.data import as_object
from runs.targets.failures import Failure
from runs.targets.http.requests import TargetRequest
from runs.targets.presets.dialect import (
    Dialect,
    Event,
    Foreign,
    Reading,
    Reported,
    bare_tool,
    is_function,
    objects,
    result_of,
    string,
    total,
)
from runs.targets.replies import require_finished, text_of


class Responses(Dialect):
    def message(self, role: str, text: str, turn: int) -> Any:
        return {"type": "message", "role": role, "content": text}  # llama.cpp insists on the type.

    def adjusted(self, request: TargetRequest, values: Mapping[str, Any]) -> TargetRequest:
        if not (tools := objects(request.body.get("tools"))):
            return request
        tools = [
            {"type": "function", "strict": False, **bare_tool(tool)} if is_function(tool) else tool
            for tool in tools
        ]
        return replace(request, body=request.body | {"tools": tools})

    def read_stream(self, events: Sequence[Event]) -> Reading:
        """The closing event repeats the whole response, though some servers leave its output out."""
        responses = [event["response"] for event in events if isinstance(event.get("response"), dict)]
        if not responses:
            raise Foreign
        items = [event.get("item") for event in events if event.get("type") == "response.output_item.done"]
        text = "".join(
            string(e.get("delta")) for e in events if e.get("type") == "response.output_text.delta"
        )
        output = responses[-1].get("output") or items
        if text and not any(item.get("type") == "message" for item in objects(output)):
            content = [{"type": "output_text", "text": text}]
            output = [{"type": "message", "role": "assistant", "content": content}, *objects(output)]
        return self.read(responses[-1] | {"output": output})

    def read(self, document: Any) -> Reading:
        response = as_object(document)
        _require_completed(response)
        if not isinstance(response.get("output"), list):
            raise Foreign
        items, usage = objects(response["output"]), as_object(response.get("usage"))
        reading = Reading(
            sources=[source for item in items for source in _sources(item)],
            tokens_in=total([usage.get("input_tokens")]),
            tokens_out=total([usage.get("output_tokens")]),
            messages=items,
        )
        for item in items:
            kind = string(item.get("type"))
            if kind == "message":
                reading.texts.append(text_of(item.get("content")))
            elif kind == "reasoning":
                reading.thinking += text_of(item.get("content")) or text_of(item.get("summary"))
            elif kind == "function_call":
                reading.calls.append(item | {"id": string(item.get("call_id"))})
                reading.awaited.append(string(item.get("call_id")))
            elif kind.endswith("_call"):
                reading.calls.append(_hosted_call(item))
        return reading

    def with_results(self, messages: list[Any], calls: Sequence[ToolCall]) -> list[Any]:
        results = [
            {"type": "function_call_output", "call_id": call.id, "output": result_of(call)} for call in calls
        ]
        return [*messages, *results]


def _require_completed(response: dict[str, Any]) -> None:
    if response.get("error"):
        raise Reported(response["error"])
    if (status := string(response.get("status"))) not in ("completed", ""):
        require_finished({"stop_reason": as_object(response.get("incomplete_details")).get("reason")})
        raise Failure(reasons.stopped(cause=status[:40]))


def _hosted_call(item: dict[str, Any]) -> dict[str, Any]:
    """Of a tool that the provider ran, such as a search."""
    queries = {"queries": item["queries"]} if "queries" in item else None
    return {
        "id": item.get("id"),
        "name": item.get("name") or item["type"].removesuffix("_call"),
        "arguments": item.get("arguments") or item.get("action") or queries,
        "result": item.get("output") or item.get("error"),
    }


def _sources(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
    cited = [note for part in objects(item.get("content")) for note in objects(part.get("annotations"))]
    for found in (*objects(item.get("results")), *cited):
        yield {
            "id": found.get("file_id"),
            "title": found.get("title") or found.get("filename"),
            "url": found.get("url"),
            "text": found.get("text"),
        }
