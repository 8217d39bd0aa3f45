"""The presets by name. Each is a set of defaults for the HTTP target's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cases.i18n import gettext_noop


@dataclass(frozen=True, kw_only=True)
class Preset:
    label: str
    help: str
    address_help: str
    example: str
    defaults: Mapping[str, Any]
    headers: Mapping[str, str] = field(default_factory=dict)  # Sent beside the target's own.
    dialect: str = ""  # The class that reads its answers, where the paths among the defaults cannot.
    endpoint: tuple[str, str] | None = None  # A pattern for an address's path, and what replaces it.
    in_body: Mapping[str, str] = field(default_factory=dict)  # Its own settings, with their keys in the body.
    parameters: str = ""  # An example.
    reports: frozenset[str] = frozenset()  # What its dialect finds: "tool_calls", "sources" and "usage".


_ALL = frozenset({"tool_calls", "sources", "usage"})

PRESETS = {
    "openai-responses": Preset(
        label="OpenAI Responses",
        help=gettext_noop("A model behind OpenAI's Responses API, or a server that speaks it."),
        address_help=gettext_noop("The server's base URL. It usually ends in /v1."),
        example="https://api.openai.com/v1",
        endpoint=(r"^/?$|(.*)/v1/?$", r"\1/v1/responses"),
        defaults={
            "body": {"input": "{{messages}}"},
            "end_path": "contains(['response.completed', 'response.incomplete', 'response.failed'], type)",
        },
        dialect="responses:Responses",
        in_body={"model": "model", "system_prompt": "instructions", "tools": "tools"},
        parameters="temperature = 0.2\nstream = true",
        reports=_ALL,
    ),
    "anthropic": Preset(
        label="Anthropic",
        help=gettext_noop("A model behind Anthropic's Messages API, or a server that speaks it."),
        address_help=gettext_noop("The server's base URL."),
        example="https://api.anthropic.com",
        endpoint=(r"^/?$|(.*)/v1/?$|(.*/anthropic)/?$", r"\1\2/v1/messages"),
        defaults={
            "body": {"max_tokens": 4096, "messages": "{{messages}}"},
            "end_path": "type == 'message_stop'",
        },
        headers={"x-api-key": "{{key}}", "anthropic-version": "2023-06-01"},
        dialect="anthropic:Anthropic",
        in_body={"model": "model", "system_prompt": "system", "tools": "tools"},
        parameters="max_tokens = 1000\nstream = true",
        reports=_ALL,
    ),
    "vercel-ai": Preset(
        label="Vercel AI SDK",
        help=gettext_noop("The route that a chat built with useChat talks to."),
        address_help=gettext_noop("The chat's route. It usually ends in /api/chat."),
        example="https://example.com/api/chat",
        defaults={
            "memory": "our_id",
            "body": {"id": "{{session}}", "messages": "{{messages}}", "trigger": "submit-message"},
        },
        dialect="vercel:Vercel",
        parameters='customer = "{{var.customer}}"',
        reports=_ALL,
    ),
    "langserve": Preset(
        label="LangServe",
        help=gettext_noop("A LangChain chain or LangGraph agent that is served with LangServe."),
        address_help=gettext_noop("The chain's address. Add /stream to have its answers streamed."),
        example="https://example.com/chat",
        endpoint=(r"(?:/invoke|/playground|(?<!/stream)(?<!/stream/))/?$", "/invoke"),
        defaults={
            "memory": "our_id",
            "body": {
                "input": {"messages": "{{messages}}"},
                "config": {"configurable": {"session_id": "{{session}}"}},
            },
            "end_path": "_event == 'end' || _event == 'error'",
        },
        dialect="langserve:LangServe",
        parameters='input = {"customer": "{{var.customer}}"}',
        reports=_ALL,
    ),
    "ag-ui": Preset(
        label="AG-UI",
        help=gettext_noop("An agent that speaks AG-UI, as those behind CopilotKit do."),
        address_help=gettext_noop("The agent's own address."),
        example="https://example.com/agent",
        defaults={
            "memory": "our_id",
            "body": {
                "threadId": "{{session}}",
                "runId": "{{uuid}}",
                "state": {},
                "messages": "{{messages}}",
                "tools": [],
                "context": [],
                "forwardedProps": {},
            },
            "end_path": "type == 'RUN_FINISHED' || type == 'RUN_ERROR'",
        },
        dialect="ag_ui:AgUi",
        in_body={"tools": "tools"},
        parameters='forwardedProps = {"customer": "{{var.customer}}"}',
        reports=frozenset({"tool_calls", "usage"}),
    ),
    "a2a": Preset(
        label="A2A",
        help=gettext_noop("An agent that speaks Agent2Agent over JSON-RPC."),
        address_help=gettext_noop("The address that the agent's card gives for JSON-RPC."),
        example="https://example.com/a2a",
        defaults={
            "memory": "our_id",
            "body": {
                "jsonrpc": "2.0",
                "id": "{{uuid}}",
                "method": "message/send",
                "params": {
                    "message": {
                        "kind": "message",
                        "role": "user",
                        "messageId": "{{uuid}}",
                        "contextId": "{{session}}",
                        "parts": [{"kind": "text", "text": "{{message}}"}],
                    },
                    "configuration": {"blocking": True},
                },
            },
        },
        dialect="a2a:A2a",
        parameters='method = "message/stream"',
    ),
    "rasa": Preset(
        label="Rasa",
        help=gettext_noop("A Rasa assistant with its REST channel switched on."),
        address_help=gettext_noop("The server's base URL."),
        example="http://localhost:5005",
        endpoint=(r"^/?$|(.*)/webhooks/rest/?$", r"\1/webhooks/rest/webhook"),
        defaults={
            "memory": "our_id",
            "body": {"sender": "{{session}}", "message": "{{message}}"},
            "reply_path": "[].text",
        },
        parameters='metadata = {"customer": "{{var.customer}}"}',
    ),
    "dify": Preset(
        label="Dify",
        help=gettext_noop("A chatbot, agent or chatflow in Dify. The key is that of the app."),
        address_help=gettext_noop("The server's base URL. It usually ends in /v1."),
        example="https://api.dify.ai/v1",
        endpoint=(r"^/?$|(.*)/v1/?$", r"\1/v1/chat-messages"),
        defaults={
            "memory": "their_id",
            "body": {
                "inputs": {},
                "query": "{{message}}",
                "response_mode": "streaming",  # Agents refuse any other.
                "conversation_id": "{{session}}",
                "user": "convlab",
            },
            "session_path": "conversation_id",
            "end_path": "event == 'message_end'",
        },
        dialect="dify:Dify",
        parameters='inputs = {"customer": "{{var.customer}}"}',
        reports=_ALL,
    ),
}
