"""Anthropic's and OpenAI's APIs. Their SDKs' types validate each request, and make each answer."""

import json
from collections.abc import Iterator

from anthropic import types as claude
from anthropic.types.message_create_params import MessageCreateParams
from fastapi import HTTPException, Request
from fastapi.responses import StreamingResponse
from openai.types import responses
from openai.types.responses.response_create_params import ResponseCreateParams
from pydantic import TypeAdapter, ValidationError

from tests.peers import ARGUMENTS, PASSAGE, pieces, recital

CALL_AND_RESULT = ("function_call", "function_call_output")
MESSAGES_REQUEST, MESSAGES_EVENT = TypeAdapter(MessageCreateParams), TypeAdapter(claude.RawMessageStreamEvent)
RESPONSES_REQUEST, RESPONSES_EVENT = (
    TypeAdapter(ResponseCreateParams),
    TypeAdapter(responses.ResponseStreamEvent),
)


def unrolled(data):
    """The SDKs' types have iterables, whose items are validated only when they are read."""
    if isinstance(data, dict):
        return {key: unrolled(value) for key, value in data.items()}
    return list(map(unrolled, data)) if isinstance(data, list | Iterator) else data


async def body_of(request, kind, header, key):
    if request.headers.get(header) != key:
        raise HTTPException(401, "invalid api key")
    try:
        unrolled(kind.validate_python(body := await request.json()))
    except ValidationError as invalid:
        raise HTTPException(400, str(invalid)) from None
    return body


def streamed(events):
    lines = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return StreamingResponse(lines, media_type="text/event-stream")


def message_for(body):
    messages = body["messages"]
    last = messages[-1]["content"]
    for earlier, later in zip(messages, [*messages[1:], {"content": ""}], strict=True):
        called = [block["id"] for block in earlier["content"] if "input" in block and isinstance(block, dict)]
        if called != [block["tool_use_id"] for block in later["content"] if "tool_use_id" in block]:
            raise HTTPException(400, "tool_use ids were found without tool_result blocks immediately after")
    if last == "stock":
        blocks = [
            {"type": "thinking", "thinking": "I need the tool.", "signature": "signed"},
            {"type": "text", "text": "Let me look."},
            {"type": "tool_use", "id": "c1", "name": body["tools"][0]["name"], "input": ARGUMENTS},
        ]
    elif isinstance(last, list):
        assert messages[-2]["content"][0]["signature"] == "signed"
        cited = {"type": "char_location", "cited_text": PASSAGE, "document_title": "Manual"}
        cited |= {"document_index": 0, "start_char_index": 0, "end_char_index": 9}
        blocks = [{"type": "text", "text": "The client found "}]
        blocks.append({"type": "text", "text": f"{last[0]['content']}.", "citations": [cited]})
    else:
        said = [m["content"] for m in messages if m["role"] == "user" and isinstance(m["content"], str)]
        blocks = [{"type": "text", "text": recital(filter(None, [body.get("system"), *said]))}]
    return claude.Message(
        id="msg_1",
        type="message",
        role="assistant",
        model=body["model"],
        content=blocks,
        stop_reason="max_tokens" if last == "long" else "tool_use" if last == "stock" else "end_turn",
        usage={"input_tokens": 4, "cache_read_input_tokens": 6, "output_tokens": 5},
    ).to_dict()


def deltas_of(block):
    if block["type"] == "tool_use":
        return [
            {"type": "input_json_delta", "partial_json": piece}
            for piece in pieces(json.dumps(block["input"]))
        ]
    key = block["type"]
    return [
        *({"type": f"{key}_delta", key: piece} for piece in pieces(block[key])),
        *({"type": "citations_delta", "citation": cited} for cited in block.get("citations", [])),
        *([{"type": "signature_delta", "signature": block["signature"]}] if "signature" in block else []),
    ]


def message_events(message):
    usage = message["usage"] | {"output_tokens": 1}
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None, "usage": usage}}
    empty = {"text": "", "thinking": "", "signature": "", "input": {}, "citations": []}
    for index, block in enumerate(message["content"]):
        start = {key: empty.get(key, value) for key, value in block.items()}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from (
            {"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas_of(block)
        )
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"]},
        "usage": {"output_tokens": 5},
    }
    yield {"type": "message_stop"}


def output_for(body):
    def message(text, *annotations):
        content = [{"type": "output_text", "text": text, "annotations": list(annotations)}]
        return {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "status": "completed",
            "content": content,
        }

    items = body["input"]
    called, answered = ([i["call_id"] for i in items if i.get("type") == kind] for kind in CALL_AND_RESULT)
    if called != answered:
        raise HTTPException(400, "No tool output found for function call")
    if items[-1].get("content") == "stock":
        call = {"call_id": "c1", "name": body["tools"][0]["name"], "arguments": json.dumps(ARGUMENTS)}
        thought = {
            "type": "reasoning",
            "id": "rs_1",
            "summary": [{"type": "summary_text", "text": "I need the tool."}],
        }
        return [thought, message("Let me look."), {"type": "function_call", "id": "fc_1", **call}]
    if "output" in items[-1]:
        assert items[-4]["type"] == "reasoning"
        return [message(f"The client found {items[-1]['output']}.")]
    if items[-1]["content"] == "search":
        file = {"file_id": "file-1", "filename": "Manual"}
        search = {
            "id": "fs_1",
            "status": "completed",
            "queries": ["seal"],
            "results": [file | {"text": PASSAGE}],
        }
        return [
            {"type": "file_search_call", **search},
            message("In hall 2.", {"type": "file_citation", "index": 9, **file}),
        ]
    said = [item["content"] for item in items if item.get("role") == "user"]
    return [message(recital(filter(None, [body.get("instructions"), *said])))]


def response_for(body):
    ending = {
        "fail": {"status": "failed", "error": {"code": "server_error", "message": "The model is gone"}},
        "long": {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
    }.get(body["input"][-1].get("content"), {"status": "completed"})
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    usage |= {
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    return responses.Response(
        id="resp_1",
        object="response",
        created_at=0,
        model=body["model"],
        output=output_for(body),
        parallel_tool_calls=True,
        tool_choice="auto",
        tools=[],
        usage=usage,
        **ending,
    ).to_dict()


def response_events(response):
    begun = response | {"status": "in_progress", "output": [], "usage": None, "error": None}
    yield {"type": "response.created", "response": begun}
    for index, item in enumerate(response["output"]):
        place = {"item_id": item["id"], "output_index": index, "content_index": 0, "logprobs": []}
        for piece in pieces(item["content"][0]["text"]) if item["type"] == "message" else []:
            yield {"type": "response.output_text.delta", "delta": piece, **place}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{response['status']}", "response": response}


def add_to(app):
    @app.post("/v1/messages")
    async def messages(request: Request):
        assert request.headers["anthropic-version"]
        body = await body_of(request, MESSAGES_REQUEST, "x-api-key", "sesame")
        message = message_for(body)
        events = [MESSAGES_EVENT.validate_python(event).to_dict() for event in message_events(message)]
        if body["messages"][-1]["content"] == "fail":
            error = {"type": "overloaded_error", "message": "The model is gone"}
            message = claude.ErrorResponse(type="error", error=error).to_dict()
            events[3:] = [message]
        return streamed(events) if body.get("stream") else message

    @app.post("/v1/responses")
    async def create_response(request: Request):
        body = await body_of(request, RESPONSES_REQUEST, "authorization", "Bearer sesame")
        response = response_for(body)
        numbered = (event | {"sequence_number": at} for at, event in enumerate(response_events(response)))
        events = [RESPONSES_EVENT.validate_python(event).to_dict() for event in numbered]
        return streamed(events) if body.get("stream") else response
