"""Agent2Agent over JSON-RPC. Requests are written as in version 0.3, and reworded for a server of 1.0."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from runs.targets import reasons
from runs.targets.data import as_object, dumps, loads
from runs.targets.failures import Answer, Failure
from runs.targets.http.requests import TargetRequest
from runs.targets.presets.dialect import Dialect, Event, Foreign, Reading, Reported, objects, string

_METHODS = {"message/send": "SendMessage", "message/stream": "SendStreamingMessage"}
_OTHER_VERSION = (-32601, -32009)  # No such method, and no such version.
_INVALID = (-32602, -32001, -32004)  # Invalid parameters, not found, and not supported.
_WRAPPERS = ("task", "message", "statusUpdate", "artifactUpdate")
_UNDER_WAY = ("", "submitted", "working")


class A2a(Dialect):
    _context: Any = None  # As the server names it. Many never do, so the first message proposes a name.
    _waiting_task: Any = None  # The task that asked for input, which the next message continues.
    _earlier: Sequence[Any] = ()  # The artifacts that it had by then.

    def adjusted(self, request: TargetRequest, values: Mapping[str, Any]) -> TargetRequest:
        body = deepcopy(request.body)
        params = as_object(body.get("params"))
        message = as_object(params.get("message"))
        if self._context:
            message["contextId"] = self._context
        elif self.learned.get("names_contexts"):
            message.pop("contextId", None)
        if self._waiting_task:
            message["taskId"] = self._waiting_task
        if self.learned.get("version_1") and string(body.get("method")) in _METHODS:
            body["method"], message["role"] = _METHODS[body["method"]], "ROLE_USER"
            for part in (message, *objects(message.get("parts"))):
                part.pop("kind", None)
            as_object(params.get("configuration")).pop("blocking", None)
        version = {"a2a-version": "1.0"} if body.get("method") in _METHODS.values() else {}
        return replace(request, body=body, headers=version | request.headers)

    def learns_from(self, refusal: Answer, request: TargetRequest) -> bool:
        code = None
        with suppress(ValueError):
            code = as_object(as_object(loads(refusal.text)).get("error")).get("code")
        proposed = "contextId" in as_object(as_object(request.body.get("params")).get("message"))
        if code in _OTHER_VERSION and string(request.body.get("method")) in _METHODS:
            self.learned["version_1"] = True
        elif code in _INVALID and proposed and not self._context:
            self.learned["names_contexts"] = True
        else:
            return False
        return True

    def is_whole(self, events: Sequence[Event]) -> bool:
        return True  # Only the task's state tells, which reading it looks at.

    def read(self, document: Any) -> Reading:
        return self._read([as_object(document)], streamed=False)

    def read_stream(self, events: Sequence[Event]) -> Reading:
        return self._read(events, streamed=True)

    def _read(self, events: Sequence[Event], *, streamed: bool) -> Reading:
        results = [_unwrapped(event["result"]) for event in events if isinstance(event.get("result"), dict)]
        updates = [result for result in results if isinstance(result.get("status"), dict)]
        messages = [result for result in results if "parts" in result]
        if not (updates or messages):
            raise Failure(reasons.stream_cut(), passing=True) if streamed and results else Foreign
        status = updates[-1]["status"] if updates else {"state": "completed"}
        state = string(status.get("state")).lower().removeprefix("task_state_").replace("_", "-")
        closing = _text(as_object(status.get("message")))
        if state in _UNDER_WAY and streamed:
            raise Failure(reasons.stream_cut(), passing=True)
        if state in ("failed", "rejected") and closing:
            raise Reported(closing)
        if state not in ("completed", "input-required"):
            raise Failure(reasons.stopped(cause=state[:40] or "?"))
        artifacts = _artifacts(results)
        texts = [_text(part) for part in (*messages, *artifacts) if part not in self._earlier]
        self._context = next(filter(None, (result.get("contextId") for result in results)), self._context)
        waits = state == "input-required"
        self._waiting_task = (updates[-1].get("taskId") or updates[-1].get("id")) if waits else None
        self._earlier = [*self._earlier, *artifacts] if waits else ()
        texts += [closing] if closing not in texts else []
        return Reading(texts=texts if any(texts) else _said_meanwhile(updates))


def _unwrapped(result: dict[str, Any]) -> dict[str, Any]:
    return next((result[key] for key in _WRAPPERS if isinstance(result.get(key), dict)), result)


def _artifacts(results: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """An update replaces its artifact or is appended to it, and then it goes on in mid-sentence."""
    found: dict[str, list[dict[str, Any]]] = {}
    for result in results:
        for at, artifact in enumerate(objects(result.get("artifacts")) or objects([result.get("artifact")])):
            name = str(artifact.get("artifactId", at))
            found[name] = (found.get(name, []) if result.get("append") else []) + objects(
                artifact.get("parts")
            )
    return [{"artifactId": name, "parts": parts} for name, parts in found.items()]


def _said_meanwhile(updates: Sequence[dict[str, Any]]) -> list[str]:
    """Some agents end a task without a word, having answered while they worked."""
    history = objects(updates[-1].get("history")) if updates else []
    asked = [at for at, message in enumerate(history, 1) if message.get("role") in ("user", "ROLE_USER")]
    messages = history[max(asked, default=0) :] or [update["status"].get("message") for update in updates[1:]]
    return list(map(_text, objects(messages)))


def _text(holder: dict[str, Any]) -> str:
    """An artifact's parts may be the pieces of a stream. A message's are paragraphs."""
    parts = objects(holder.get("parts"))
    texts = [string(part["text"]) for part in parts if "text" in part]
    if not texts:
        return "\n\n".join(dumps(part["data"]) for part in parts if "data" in part)
    return ("" if "artifactId" in holder else "\n\n").join(texts)
