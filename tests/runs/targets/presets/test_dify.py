"""The answers here follow Dify's published API, and its SDK shows what the requests must be."""

import asyncio
import json
import subprocess

import pytest

from cases.transcript import Source
from tests.needs import ROOT, program
from tests.support.asking import ask, error_of, stream, talk

DIFY = {"protocol": "http", "preset": "dify", "key": "sesame", "retries": 0}
METADATA = {
    "usage": {"prompt_tokens": 10, "completion_tokens": 5},
    "retriever_resources": [
        {"document_id": "d1", "document_name": "Manual", "segment_id": "s1", "content": "Hall 2."}
    ],
}


def event(name, **fields):
    return {"event": name, "conversation_id": "c-1", "message_id": "m-1", **fields}


END = event("message_end", metadata=METADATA)
HALF = event("message", answer="In ")
WORDS = (HALF, "event: ping\n\n", event("message", answer="stock."))


@pytest.fixture
def dify(chat_server, connect):
    return lambda *events: connect(chat_server(lambda body: stream(*events)).url, **DIFY)


async def test_the_requests_are_those_of_difys_own_sdk(chat_server, connect, node_env):
    server = chat_server(lambda body: stream(*WORDS, END))
    await talk(connect(server.url, **DIFY), "one", "two")
    command = [program("node"), ROOT / "tests/peers/dify_client.cjs", server.url]
    await asyncio.to_thread(subprocess.run, command, env=node_env, check=True)
    theirs = [
        {key: value for key, value in body.items() if value is not None} for body in server.requests[2:]
    ]
    assert server.requests[:2] == theirs
    assert theirs[1]["conversation_id"] == "c-1"
    assert {headers["Authorization"] for headers in server.headers} == {"Bearer sesame"}


async def test_a_chatbot_gives_its_reply_sources_and_tokens_streamed_or_not(dify, chat_server, connect):
    blocking = chat_server(lambda body: event("message", answer="In stock.", metadata=METADATA))
    for client in (dify(*WORDS, END, event("tts_message_end", audio="")), connect(blocking.url, **DIFY)):
        reply = await ask(client)
        assert (reply.text, reply.usage.tokens_in, reply.usage.tokens_out) == ("In stock.", 10, 5)
        assert reply.sources == (Source(id="d1", title="Manual", text="Hall 2."),)


async def test_an_agents_step_counts_once_however_often_it_is_sent(dify):
    step = event(
        "agent_thought",
        id="t1",
        tool="find;price",
        tool_input=json.dumps({"find": {"part": "seal"}, "price": {}}),
    )
    client = dify(
        event("agent_thought", id="t1", tool=""),
        event("agent_message", answer="Let me look."),
        step,
        step | {"observation": json.dumps({"find": "4", "price": "9 €"})},
        event("agent_message", answer="Four."),
        event("agent_thought", id="t2", tool="", thought="Four."),
        END,
    )
    reply = await ask(client)
    assert reply.text == "Let me look.\n\nFour."
    calls = [(call.name, call.arguments, call.result) for call in reply.tool_calls]
    assert calls == [("find", {"part": "seal"}, "4"), ("price", {}, "9 €")]


async def test_a_chatflows_tool_nodes_are_its_calls(dify):
    nodes = [{"node_type": kind, "title": "find", "inputs": {"part": "seal"}} for kind in ("tool", "llm")]
    reply = await ask(dify(*(event("node_finished", data=node) for node in nodes), *WORDS, END))
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("find", {"part": "seal"})]


@pytest.mark.parametrize(
    "events",
    [
        (HALF, event("message_replace", answer="No comment.")),
        (
            event("agent_message", answer="No "),
            event("agent_message", answer="comment."),
            event("message", answer="No comment."),
        ),
    ],
)
async def test_a_whole_answer_replaces_the_pieces(dify, events):
    assert (await ask(dify(*events, END))).text == "No comment."


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ((), "stream_cut"),
        ((event("workflow_paused", data={}),), "stream_cut"),
        ((event("error", status=400, message="The model is gone"),), "reported_error"),
        ((END, event("workflow_finished", data={"status": "failed", "error": "Gone"})), "reported_error"),
        ((END, event("workflow_finished", data={"status": "stopped"})), "stopped"),
    ],
)
async def test_half_a_reply_is_an_error(dify, ending, code):
    assert (await error_of(ask(dify(HALF, *ending)))).reason.code == f"target.{code}"
