"""Recognising calls that a protocol or a preset serves better than the plain HTTP target does."""

import json
from typing import Any

from runs.targets.curl.calls import Call
from runs.targets.curl.samples import SESSION
from runs.targets.data import as_list, as_object, dumps

_COMPLETIONS = "/chat/completions"

Kind = dict[str, str]  # The protocol or the preset, as settings name it.


def best_kind(message: Call, settings: dict[str, Any]) -> tuple[Kind, dict[str, Any]]:
    """With the HTTP target's settings, as that kind needs them."""
    body = as_object(json.loads(settings["body"]))
    if not any(name.startswith(("before.", "after.")) for name in settings):
        if model := _as_model(settings, dict(body)):
            return {"protocol": "openai"}, model
        if body.get("method") in ("message/send", "message/stream"):  # Its preset knows each version's body.
            kept = {name: value for name, value in settings.items() if name not in ("memory", "body")}
            return {"preset": "a2a"}, kept
        if preset := _preset(message):
            # The preset gives each message an id, and knows where the answer has what.
            kept = {
                name: value for name, value in settings.items() if name not in ("memory", "message_shape")
            }
            ids = {"vercel-ai": {"id": SESSION}, "dify": {"conversation_id": SESSION}}.get(preset, {})
            return {"preset": preset}, kept | {"body": json.dumps(body | ids, indent=2, ensure_ascii=False)}
    return {"protocol": "http"}, settings


def _preset(message: Call) -> str:
    body = as_object(message.json)
    if {"threadId", "runId", "messages"} <= body.keys():
        return "ag-ui"
    if "id" in body and any("parts" in as_object(turn) for turn in as_list(body.get("messages"))):
        return "vercel-ai"
    return "dify" if message.steps[-1:] == ["chat-messages"] and "query" in body else ""


def _as_model(settings: dict[str, Any], body: dict[str, Any]) -> dict[str, Any] | None:
    """An OpenAI-compatible target's settings, if the call needs no placeholder that only HTTP has."""
    path, mark, query = settings["url"].partition("?")
    deployment = path.removesuffix(_COMPLETIONS).rpartition("/deployments/")
    model, messages = body.pop("model", deployment[1] and deployment[2]), body.pop("messages", None)
    headers = {name: text for name, text in settings["headers"].items() if name.lower() != "api-key"}
    if not (path.endswith(_COMPLETIONS) and model and messages):
        return None
    if "{{" in dumps([path, query, body, headers, model]):
        return None
    prompts = [as_object(message).get("content") for message in as_list(messages)]
    return {name: value for name, value in settings.items() if name.startswith("oauth.")} | {
        "url": path.removesuffix(_COMPLETIONS) + mark + query,
        "model": model,
        "system_prompt": "\n\n".join(prompt for prompt in prompts if isinstance(prompt, str)),
        "tools": body.pop("tools", []),
        "params": body,
        "headers": headers,
    }
