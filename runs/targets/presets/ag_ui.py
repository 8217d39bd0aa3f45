"""AG-UI: a run's events add messages to a thread and change a state, and the client sends both back."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import jsonpatch

from cases.transcript import ToolCall
from runs.targets import reasons
from runs.targets.data import as_list, as_object
from runs.targets.failures import Failure
from runs.targets.http.requests import TargetRequest
from runs.targets.presets.dialect import (
    Dialect,
    Event,
    Foreign,
    Reading,
    Reported,
    bare_tool,
    objects,
    result_of,
    string,
    total,
)
from runs.targets.replies import text_of

_THINKING = ("REASONING_MESSAGE_CONTENT", "REASONING_MESSAGE_CHUNK", "THINKING_TEXT_MESSAGE_CONTENT")

Message = dict[str, Any]


class AgUi(Dialect):
    names_messages = True

    _state: Any = None  # As the last run left it.
    _sent: Any = None  # The last request's body.

    def message(self, role: str, text: str, turn: int) -> Any:
        return {"id": self.message_id(role, turn), "role": role, "content": text}

    def adjusted(self, request: TargetRequest, values: Mapping[str, Any]) -> TargetRequest:
        tools = [{"description": "", **bare_tool(tool)} for tool in objects(request.body.get("tools"))]
        state = {"state": self._state} if self._state is not None and len(values["messages"]) > 1 else {}
        self._sent = request.body | {"tools": tools} | state
        return replace(request, body=self._sent)

    def read_stream(self, events: Sequence[Event]) -> Reading:
        if not any("type" in event for event in events):
            raise Foreign
        if failed := next((event for event in events if event.get("type") == "RUN_ERROR"), None):
            raise Reported(failed)
        finished = next((event for event in reversed(events) if event.get("type") == "RUN_FINISHED"), {})
        outcome, usage = as_object(finished.get("outcome")), objects(finished.get("usage"))
        if outcome.get("type") == "cancelled":
            raise Failure(reasons.stopped(cause="cancelled"))
        messages = self._new_messages(events)
        results = {string(m.get("toolCallId")): m.get("content") for m in messages if m.get("role") == "tool"}
        said = [message for message in messages if message.get("role") == "assistant"]
        calls = [
            call | {"result": results.get(string(call.get("id")))}
            for message in said
            for call in objects(message.get("toolCalls"))
        ]
        self._state = _state_after(events, self._sent.get("state"))
        return Reading(
            texts=[
                *(text_of(message.get("content")) for message in said),
                *(string(interrupt.get("message")) for interrupt in objects(outcome.get("interrupts"))),
            ],
            thinking="".join(
                string(event.get("delta")) for event in events if event.get("type") in _THINKING
            ),
            calls=calls,
            awaited=[string(call.get("id")) for call in calls if self._is_ours(call, outcome)],
            tokens_in=total(entry.get("inputTokens") for entry in usage),
            tokens_out=total(entry.get("outputTokens") for entry in usage),
            messages=messages,
        )

    def with_results(self, messages: list[Any], calls: Sequence[ToolCall]) -> list[Any]:
        results = [
            {"id": str(uuid.uuid4()), "role": "tool", "toolCallId": call.id, "content": result_of(call)}
            for call in calls
        ]
        return [*messages, *results]

    def _is_ours(self, call: dict[str, Any], outcome: dict[str, Any]) -> bool:
        """An agent need not report the results of the tools that it runs itself."""
        offered = as_object(call.get("function")).get("name") in [
            tool.get("name") for tool in self._sent["tools"]
        ]
        return call["result"] is None and (
            offered or call.get("id") in as_list(outcome.get("pendingToolCallIds"))
        )

    def _new_messages(self, events: Sequence[Event]) -> list[Message]:
        known = [message.get("id") for message in objects(self._sent.get("messages"))]
        thread = _Thread()
        for event in events:
            if event.get("type") != "MESSAGES_SNAPSHOT":
                thread.take(event)
                continue
            whole = objects(event.get("messages"))
            seen = [at for at, m in enumerate(whole, 1) if m.get("role") == "user" or m.get("id") in known]
            if new := whole[max(seen, default=0) :]:
                thread = _Thread(new)
        return thread.messages


class _Thread:
    """The messages that one run adds. A chunk without an id continues what is open."""

    def __init__(self, messages: Sequence[Message] = ()) -> None:
        self.messages = list(messages)
        self._text: Message | None = None
        self._call: dict[str, Any] | None = None

    def take(self, event: Event) -> None:
        kind = string(event.get("type"))
        if kind in ("TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_CHUNK"):
            if event.get("messageId") or self._text is None:
                self._text = self._message(event.get("messageId"), event.get("role"))
            self._text["content"] = text_of(self._text.get("content")) + string(event.get("delta"))
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_CHUNK"):
            if event.get("toolCallId") or self._call is None:
                self._call = self._function(event)
            self._call["arguments"] = string(self._call.get("arguments")) + string(event.get("delta"))
        elif kind == "TOOL_CALL_RESULT":
            result = self._message(event.get("messageId"), "tool", fresh=True)
            result |= {"toolCallId": event.get("toolCallId"), "content": event.get("content")}

    def _message(self, name: Any, role: Any = None, *, fresh: bool = False) -> Message:
        found = next((message for message in self.messages if name and message.get("id") == name), None)
        if found and not fresh:
            return found
        self.messages.append(
            {"id": name if name and not found else str(uuid.uuid4()), "role": role or "assistant"}
        )
        return self.messages[-1]

    def _function(self, event: Event) -> dict[str, Any]:
        name = event.get("toolCallId")
        for message in self.messages:
            for call in objects(message.get("toolCalls")):
                if call.get("id") == name:
                    return as_object(call.get("function"))
        function = {"name": event.get("toolCallName"), "arguments": ""}
        parent = self._message(event.get("parentMessageId") or name)
        call = {"id": name, "type": "function", "function": function}
        parent["toolCalls"] = [*objects(parent.get("toolCalls")), call]
        return function


def _state_after(events: Sequence[Event], state: Any) -> Any:
    for event in events:
        if event.get("type") == "STATE_SNAPSHOT":
            state = event.get("snapshot")
        elif event.get("type") == "STATE_DELTA":
            try:
                state = jsonpatch.apply_patch(state, objects(event.get("delta")))
            except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
                continue  # As the protocol's own client does.
    return state
