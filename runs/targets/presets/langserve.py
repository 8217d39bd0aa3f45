"""LangServe's /invoke and /stream, for the outputs that chains, agents and graphs usually have."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from runs.targets.data import as_list, as_object
from runs.targets.http.requests import TargetRequest
from runs.targets.presets.dialect import Dialect, Event, Fetch, Foreign, Reading, objects, string, total
from runs.targets.presets.langserve_input import chain_input, session_keys
from runs.targets.replies import require_finished, text_of, thinking_of

_ANSWER_KEYS = ("answer", "output", "result", "response", "reply", "generation", "text", "content")
_SOURCE_KEYS = ("context", "source_documents", "documents", "docs")
_KEPT = ("content", "id", "tool_calls", "tool_call_id", "name")
_CHUNK = "AIMessageChunk"

Message = dict[str, Any]


class LangServe(Dialect):
    names_messages = True

    def message(self, role: str, text: str, turn: int) -> Any:
        return {
            "type": "human" if role == "user" else "ai",
            "content": text,
            "id": self.message_id(role, turn),
        }

    async def prepare(self, fetch: Fetch) -> None:
        async with self.learned.setdefault("asking", asyncio.Lock()):
            if "schemas" in self.learned or self.settings.has_own_body:
                return
            address = urlsplit(self.settings.endpoint)
            chain = address.path.rstrip("/").rpartition("/")[0]
            urls = (address._replace(path=f"{chain}/{kind}_schema").geturl() for kind in ("input", "config"))
            self.learned["schemas"] = [await fetch(url) for url in urls]

    def adjusted(self, request: TargetRequest, values: Mapping[str, Any]) -> TargetRequest:
        if "schemas" not in self.learned or self.settings.message_shape:
            return request
        inputs, configs = self.learned["schemas"]
        given = dict(as_object(request.body["input"]))
        given.pop("messages", None)
        configurable = as_object(as_object(request.body["config"]).get("configurable"))
        keys = session_keys(configs)
        configurable |= dict.fromkeys(keys, configurable.get("session_id"))
        messages = values["messages"][-1:] if keys else values["messages"]  # It has the earlier ones itself.
        return replace(request, body=request.body | {"input": chain_input(inputs, messages, given)})

    def read(self, document: Any) -> Reading:
        if "output" not in as_object(document):
            raise Foreign
        return self._reading(document["output"])

    def read_stream(self, events: Sequence[Event]) -> Reading:
        output = None
        for event in events:
            if event.get("_event") == "data":
                chunk = {key: value for key, value in event.items() if key != "_event"}
                output = _added(output, chunk["data"] if chunk.keys() == {"data"} else _without_node(chunk))
        return self._reading(output)

    def _reading(self, output: Any) -> Reading:
        keys = {} if _is_message(output) else as_object(output)
        answer = next((keys[key] for key in _ANSWER_KEYS if keys.get(key)), None)
        if _is_message(answer):
            reading = _from_messages([as_object(answer)])
        else:
            whole = keys.get("messages") if keys else output
            reading = _from_messages(objects(whole if isinstance(whole, list) else [whole]))
            if isinstance(output, str) or isinstance(answer, str):
                reading.texts, reading.messages = [answer or output], []
        if not reading.calls:
            steps = map(_agent_call, as_list(keys.get("intermediate_steps") or keys.get("steps")))
            reading.calls = [call for call in steps if call["name"]]
        reading.sources += [found for key in _SOURCE_KEYS for found in _documents(keys.get(key))]
        reading.sources += as_list(keys.get("sources"))
        reading.is_unknown = bool(keys) and not keys.keys() & {*_ANSWER_KEYS, "messages"}
        return reading


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "content" in value and isinstance(value.get("type"), str)


def _without_node(chunk: dict[str, Any]) -> dict[str, Any]:
    """A graph streams each node's update under the node's name."""
    if len(chunk) != 1 or _is_message(update := next(iter(chunk.values()))) or not isinstance(update, dict):
        return chunk
    lone = {"messages": [update["messages"]]} if isinstance(update.get("messages"), dict) else {}
    return update | lone | {"_whole": True}


def _added(sofar: Any, chunk: Any) -> Any:
    """Chunks add up as in LangChain: texts and lists are joined, and mappings key by key."""
    if isinstance(sofar, dict) and isinstance(chunk, dict):
        if _is_message(chunk):
            return _longer(sofar, chunk) if chunk["type"] == _CHUNK else chunk
        # A node's update replaces the state's values, except for its messages.
        adds = {
            key: _added(sofar.get(key), value)
            for key, value in chunk.items()
            if key == "messages" or "_whole" not in chunk
        }
        return sofar | chunk | adds
    if type(sofar) is type(chunk) and isinstance(chunk, str | list):
        return sofar + chunk
    return sofar if chunk is None else chunk


def _longer(sofar: Message, chunk: Message) -> Message:
    counts = (as_object(sofar.get("usage_metadata")), as_object(chunk.get("usage_metadata")))
    return sofar | {
        "content": _content(sofar) + _content(chunk),
        "tool_call_chunks": objects(sofar.get("tool_call_chunks")) + objects(chunk.get("tool_call_chunks")),
        "response_metadata": as_object(sofar.get("response_metadata"))
        | as_object(chunk.get("response_metadata")),
        "usage_metadata": {
            key: total(count.get(key) for count in counts) for key in ("input_tokens", "output_tokens")
        },
    }


def _content(message: Message) -> list[Any]:
    content = message.get("content")
    return content if isinstance(content, list) else [content]


def _from_messages(messages: list[Message]) -> Reading:
    """A graph returns the whole conversation, of which the reply is what follows the user's last message."""
    asked = [at for at, message in enumerate(messages, 1) if _role(message) == "human"]
    new = messages[max(asked, default=0) :]
    results = {string(m.get("tool_call_id")): m.get("content") for m in new if _role(m) == "tool"}
    reading = Reading(sources=[found for message in new for found in _documents(message.get("artifact"))])
    for message in new:
        if _role(message) == "ai":
            require_finished(as_object(message.get("response_metadata")))
            usage = as_object(message.get("usage_metadata"))
            reading.texts.append(text_of(message.get("content")))
            reading.thinking += thinking_of(message.get("content"))
            reading.calls += [
                call | {"result": results.get(string(call.get("id")))} for call in _calls(message)
            ]
            reading.tokens_in += total([usage.get("input_tokens")])
            reading.tokens_out += total([usage.get("output_tokens")])
    # A model refuses a history in which a call has no result, so only the words of such a turn go back.
    answered = all(call["result"] is not None for call in reading.calls)
    if answered and not any(message.get("type") == _CHUNK for message in new):
        reading.messages = [
            {"type": _role(m), **{key: m[key] for key in _KEPT if m.get(key) is not None}}
            for m in new
            if _role(m) in ("ai", "tool")
        ]
    return reading


def _role(message: Message) -> str:
    role = string(message.get("type") or message.get("role"))
    return {_CHUNK: "ai", "assistant": "ai", "user": "human"}.get(role, role)


def _calls(message: Message) -> list[dict[str, Any]]:
    calls: dict[str, dict[str, Any]] = {}
    for at, piece in enumerate(objects(message.get("tool_call_chunks"))):
        call = calls.setdefault(f"at {at}" if piece.get("index") is None else str(piece["index"]), {})
        for key in ("id", "name", "args"):
            call[key] = call.get(key, "") + string(piece.get(key))
    return list(calls.values()) or objects(message.get("tool_calls"))


def _agent_call(step: Any) -> dict[str, Any]:
    """An AgentExecutor's step is a pair of action and observation, and in a stream an object."""
    parts = (
        dict(zip(("action", "observation"), step, strict=False))
        if isinstance(step, list)
        else as_object(step)
    )
    action = as_object(parts.get("action"))
    return {
        "name": action.get("tool"),
        "arguments": action.get("tool_input"),
        "result": parts.get("observation"),
    }


def _documents(value: Any) -> list[dict[str, Any]]:
    return [item for item in objects(value) if "page_content" in item]
