"""Dify's chat messages, from a chatbot, an agent or a chatflow."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from runs.targets import reasons
from runs.targets.data import as_object, cleaned, loads
from runs.targets.failures import Failure
from runs.targets.presets.dialect import Dialect, Event, Foreign, Reading, Reported, objects, string, total


class Dify(Dialect):
    def read(self, document: Any) -> Reading:
        if "answer" not in as_object(document):
            raise Foreign
        return _reading([string(document["answer"])], as_object(document.get("metadata")))

    def read_stream(self, events: Sequence[Event]) -> Reading:
        def of(kind: str) -> list[Event]:
            return [event for event in events if event.get("event") == kind]

        for ending in (as_object(event.get("data")) for event in of("workflow_finished")):
            if ending.get("status") in ("failed", "stopped"):
                raise (
                    Reported(ending["error"])
                    if ending.get("error")
                    else Failure(reasons.stopped(cause=ending["status"]))
                )
        metadata = next((as_object(event.get("metadata")) for event in of("message_end")), {})
        reading = _reading(_paragraphs(events), metadata)
        reading.thinking = "".join(
            string(as_object(e.get("data")).get("reasoning")) for e in of("reasoning_chunk")
        )
        # A step is sent again whenever more of it is known.
        steps = {
            str(step.get("id", step.get("position"))): step
            for step in of("agent_thought")
            if step.get("tool")
        }
        nodes = [as_object(event.get("data")) for event in of("node_finished")]
        reading.calls = [call for step in steps.values() for call in _calls(step)] + [
            {"name": node.get("title"), "arguments": node.get("inputs"), "result": node.get("outputs")}
            for node in nodes
            if node.get("node_type") == "tool"
        ]
        return reading


def _reading(texts: list[str], metadata: dict[str, Any]) -> Reading:
    usage = as_object(metadata.get("usage"))
    return Reading(
        texts=texts,
        sources=[
            {
                "id": found.get("document_id"),
                "title": found.get("document_name"),
                "text": found.get("content"),
            }
            for found in objects(metadata.get("retriever_resources"))
        ],
        tokens_in=total([usage.get("prompt_tokens")]),
        tokens_out=total([usage.get("completion_tokens")]),
    )


def _paragraphs(events: Sequence[Event]) -> list[str]:
    """Moderation replaces all that was said, and the newer agents close with the whole answer once more."""
    texts, by_agent = [""], False
    for event in events:
        kind, piece = event.get("event"), string(event.get("answer"))
        if kind == "message_replace" or (kind == "message" and by_agent and piece):
            texts, by_agent = [piece], False
        elif kind in ("message", "agent_message"):
            texts[-1] += piece
            by_agent |= kind == "agent_message"
        elif kind == "agent_thought" and event.get("tool"):
            texts.append("")
    return texts


def _calls(step: Event) -> Iterator[dict[str, Any]]:
    """One step may call several tools. Their arguments and results are then objects by the tools' names."""
    arguments, results = _parsed(step.get("tool_input")), _parsed(step.get("observation"))
    for name in filter(None, map(str.strip, string(step["tool"]).split(";"))):
        yield {
            "name": name,
            "arguments": as_object(arguments).get(name, arguments),
            "result": as_object(results).get(name, results) or None,
        }


def _parsed(text: Any) -> Any:
    with suppress(ValueError):
        return cleaned(loads(string(text)))
    return text
