import json
import subprocess
import sys

import pytest
from aiohttp import web

from runs.targets.openai.sdk import _completions_url
from runs.targets.replies import TOOL_ROUNDS
from tests.support.asking import ask, error_of, in_turn, refuse, stream, talk
from tests.support.chat import completion

TOOLS = [{"name": "find_part", "parameters": {"type": "object"}}]


def calling(arguments='{"pump": "Classic"}', name="find_part", content=None, **call):
    function = {"name": name, "arguments": arguments}
    return completion(content, "tool_calls", tool_calls=[{"type": "function", "function": function, **call}])


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


async def test_only_what_is_configured_is_sent_with_the_whole_history(chat_server, connect):
    server = chat_server(in_turn("<think>Hm.</think>One", "Two"))
    await talk(connect(server.url, system_prompt="Be brief.", params={"top_k": 3}), "A", "B")
    assert server.requests[1] == {
        "model": "m",
        "top_k": 3,
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "A"},
            {"role": "assistant", "content": "One"},
            {"role": "user", "content": "B"},
        ],
    }


async def test_nothing_from_the_environment_reaches_the_server(chat_server, connect, monkeypatch):
    server, other = chat_server(lambda body: "Hi"), chat_server(lambda body: "Hi")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: ambient")
    for name in ("OPENAI_BASE_URL", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    await ask(connect(server.url))
    await ask(connect(server.url, key="mine"))
    assert [headers.get("Authorization") for headers in server.headers] == [None, "Bearer mine"]
    assert "ambient" not in str(server.headers)
    assert not other.requests


async def test_an_azure_deployment_gets_its_key_in_its_own_header(chat_server, connect):
    server = chat_server(lambda body: "Hi")
    await ask(connect(f"{server.url}/openai/deployments/d?api-version=2024-10-21", key="mine"))
    assert server.headers[0]["api-key"] == "mine"
    assert "Authorization" not in server.headers[0]


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
def test_the_address_may_be_given_with_or_without_its_ending(path):
    assert _completions_url(f"http://host{path}?v=1") == "http://host/v1/chat/completions?v=1"


async def test_a_cookie_does_not_join_conversations(chat_server, connect):
    server = chat_server(lambda body: web.json_response(completion("Hi"), headers={"Set-Cookie": "id=1"}))
    by_name = server.url.replace("127.0.0.1", "localhost")  # No cookie jar keeps those of a bare address.
    await talk(connect(by_name), "A", "B")
    assert "Cookie" not in server.headers[1]


@pytest.mark.parametrize(
    ("answer", "text", "thinking"),
    [
        (completion([{"type": "text", "text": "S-"}, {"type": "text", "text": "110"}]), "S-110", ""),
        (completion([{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"text": "Yes"}]), "Yes", "Hm."),
        (completion("<think>Nova?</think>Classic"), "Classic", "Nova?"),
        (completion("Classic", reasoning_content="Nova?"), "Classic", "Nova?"),
        (completion("Classic", reasoning="Nova?"), "Classic", "Nova?"),
        (completion(None, refusal="I cannot."), "I cannot.", ""),
        (completion("a\0b\ud83d"), "a\ufffdb\ufffd", ""),
    ],
)
async def test_the_reply_is_told_from_the_thinking(chat_server, connect, answer, text, thinking):
    reply = await ask(connect(chat_server(lambda body: answer).url))
    assert (reply.text, reply.thinking) == (text, thinking)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (completion(None), "empty"),
        (completion(" \n\u200b"), "empty"),
        (completion("\ufe0f\u3164\u2800"), "empty"),
        (completion([{"type": "image_url"}]), "empty"),
        (completion("<think>P-100"), "only_thinking"),
        (completion("It is P-100 and", "length"), "cut_off"),
        (completion("It is", "MAX_TOKENS"), "cut_off"),
        (completion("\0"), "empty"),
        ({"choices": [{"message": {"content": "It is"}, "error": {"message": "Gone"}}]}, "reported_error"),
        (completion("It is", "content_filter"), "stopped"),
        (completion(None, tool_calls=[{"function": {}}]), "bad_tool_call"),
        ({"choices": []}, "not_a_completion"),
        ({"choices": [{"text": "P-100"}]}, "not_a_completion"),
        ([1], "not_a_completion"),
        ({"error": {"message": "P-100"}}, "reported_error"),
        (web.Response(text="<html>P-100</html>"), "not_json"),
        (web.Response(text="[" * 5000), "not_json"),
        (stream(delta(content="It is")), "stream_cut"),
        (stream(delta(content="It is"), {"error": "overloaded"}, "data: [DONE]\n\n"), "reported_error"),
        *[
            (stream(delta(content="It is"), error, "data: [DONE]\n\n"), "reported_error")
            for error in ("event: error\ndata: {}\n\n", {"object": "error"}, 'error: {"code": 400}\n\n')
        ],
        (stream(delta(content="It is"), {"type": "error"}, "data: [DONE]\n\n"), "reported_error"),
        (stream(delta(content="It is"), delta("length")), "cut_off"),
    ],
)
async def test_an_unusable_answer_is_an_error(chat_server, connect, answer, code):
    error = await error_of(ask(connect(chat_server(lambda body: answer).url, retries=0)))
    assert (error.reason.code, error.down) == (f"target.{code}", False)
    assert str(error)


async def test_a_streamed_completion_is_joined(chat_server, connect):
    opened = {"index": 0, "id": "c1", "function": {"name": "find_part", "arguments": '{"n"'}}
    answer = stream(
        delta(reasoning_content="Hm."),
        delta(content="One "),
        delta(content="moment.", tool_calls=[opened]),
        delta("tool_calls", tool_calls=[{"index": 0, "function": {"arguments": ": 2}"}}]),
        {"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 3}},
        "data: [DONE]\n\n",
    )
    reply = await ask(connect(chat_server(lambda body: answer).url, params={"stream": True}))
    assert (reply.text, reply.thinking, reply.usage.tokens_in) == ("One moment.", "Hm.", 7)
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("find_part", {"n": 2})]


@pytest.mark.parametrize("error", ['event: error\ndata: {"error": {"code": 503}}', 'error: {"code": 503}'])
async def test_a_busy_server_that_says_so_in_the_stream_is_asked_again(chat_server, connect, error):
    server = chat_server(in_turn(stream(f"{error}\n\n"), "Hi"))
    assert (await ask(connect(server.url))).text == "Hi"


def piece(name, arguments, id=None):
    return delta(tool_calls=[{"index": 0, "id": id, "function": {"name": name, "arguments": arguments}}])


@pytest.mark.parametrize(
    ("pieces", "names"),
    [
        ([piece("find", "{}", "c1"), piece("order", "{}", "c2")], ["find", "order"]),
        ([piece("find", "{}"), piece("order", "{}")], ["find", "order"]),
        ([piece("order", "", "c1"), piece("order", "{"), piece("order", "}")], ["order"]),
        ([piece("order", "{}"), piece("order", "{}")], ["order", "order"]),
        ([piece("or", "", "c1"), piece("der", "{"), piece("", "}")], ["order"]),
        ([piece("order", "{", "c1"), piece("order", "}", "c1")], ["order"]),
    ],
)
async def test_streamed_calls_keep_their_names_under_one_index(chat_server, connect, pieces, names):
    reply = await ask(connect(chat_server(lambda body: stream(*pieces, delta("tool_calls"))).url))
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [(name, {}) for name in names]


async def test_a_tool_gets_the_turns_result_and_stays_in_the_history(chat_server, connect):
    server = chat_server(in_turn(calling(id="c1", content="Let me see.", signature="s"), "S-110", "Bye"))
    client = connect(server.url, tools=TOOLS, price_in=2, price_out=10)
    reply, _ = await talk(client, "Which seal?", "Thanks", find_part="S-110 in stock")
    assert reply.text == "Let me see.\n\nS-110"
    assert [(call.arguments, call.result) for call in reply.tool_calls] == [
        ({"pump": "Classic"}, "S-110 in stock")
    ]
    assert (reply.usage.tokens_in, reply.usage.tokens_out) == (20, 10)
    assert reply.usage.cost == pytest.approx(0.00014)
    assert server.requests[0]["tools"] == [{"type": "function", "function": TOOLS[0]}]
    _, called, result, said, _ = server.requests[2]["messages"]
    assert called["tool_calls"][0]["signature"] == "s"
    assert result == {"role": "tool", "tool_call_id": "c1", "content": "S-110 in stock"}
    assert said == {"role": "assistant", "content": "S-110"}


async def test_a_call_without_a_result_ends_the_turn_and_leaves_a_sound_history(chat_server, connect):
    server = chat_server(in_turn(calling(), "Bye"))
    reply, _ = await talk(connect(server.url, tools=TOOLS), "Which seal?", "Thanks")
    assert [note.code for note in reply.notes] == ["target.no_tool_result"]
    _, called, result, between, _ = server.requests[1]["messages"]
    assert between["role"] == "assistant" and between["content"]  # Mistral takes no user after a tool.
    assert result["tool_call_id"] == called["tool_calls"][0]["id"] != ""


async def test_the_tool_loop_is_bounded(chat_server, connect):
    server = chat_server(lambda body: calling())
    error = await error_of(ask(connect(server.url, tools=TOOLS), find_part="nothing"))
    assert (error.reason.code, len(server.requests)) == ("target.tool_loop", TOOL_ROUNDS)


async def test_silence_after_a_tool_result_is_an_error(chat_server, connect):
    server = chat_server(in_turn(calling(), completion(None)))
    assert (await error_of(ask(connect(server.url), find_part="S-110"))).reason.code == "target.empty"


@pytest.mark.parametrize(
    ("arguments", "stored"),
    [
        ('{"a\\u0000": ["\\ud83d", NaN, 1e999]}', {"a\ufffd": ["\ufffd", "nan", "inf"]}),
        ({"already": "parsed"}, {"already": "parsed"}),
        ('{"broken": \0', '{"broken": \ufffd'),
        ("[" * 500 + "]" * 500, "[" * 500 + "]" * 500),
        ("", {}),
    ],
    ids=["unstorable", "object", "broken", "deep", "none"],
)
async def test_tool_arguments_can_be_stored(chat_server, connect, arguments, stored):
    reply = await ask(connect(chat_server(lambda body: calling(arguments)).url))
    assert reply.tool_calls[0].arguments == stored
    assert b"\\u0000" not in json.dumps(reply.dump(), allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    "refusal",
    [
        lambda: refuse(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        lambda: refuse(400, "Unlike seed, this is not for you.", param="temperature"),
        lambda: web.Response(status=400, text="Temperature is fixed"),
        lambda: web.json_response(
            {"detail": [{"input": {"seed": 1}, "loc": ["body", "temperature"], "msg": "Extra"}]}, status=422
        ),
    ],
)
async def test_a_refused_parameter_is_dropped_remembered_and_noted(chat_server, connect, refusal):
    server = chat_server(lambda body: refusal() if "temperature" in body else "Hi")
    replies = await talk(connect(server.url, params={"seed": 1, "temperature": 0}, retries=0), "A", "B")
    assert [("temperature" in body, body["seed"]) for body in server.requests] == [
        (True, 1),
        (False, 1),
        (False, 1),
    ]
    for reply in replies:
        assert list(map(str, reply.notes)) == [
            "The server refuses the parameter temperature, so it was left out."
        ]


@pytest.mark.parametrize(
    ("given", "wanted", "message"),
    [
        (
            "max_tokens",
            "max_completion_tokens",
            "'max_tokens' is not supported. Use 'max_completion_tokens'.",
        ),
        ("max_tokens", "max_completion_tokens", "Use max_completion_tokens"),
        ("max_completion_tokens", "max_tokens", "Unrecognized request argument: max_completion_tokens"),
    ],
)
async def test_the_token_limit_is_sent_under_the_name_that_the_server_wants(
    chat_server, connect, given, wanted, message
):
    server = chat_server(lambda body: refuse(400, message) if given in body else "Hi")
    reply = await ask(connect(server.url, params={given: 50}))
    assert server.requests[-1][wanted] == 50
    assert reply.notes[0].params == {"name": given, "other": wanted}


async def test_a_change_that_did_not_help_is_forgotten(chat_server, connect):
    server = chat_server(in_turn(*(refuse(400, "max_tokens is bad") for _ in range(3)), "Hi"))
    client = connect(server.url, params={"max_tokens": 50})
    assert (await error_of(ask(client))).reason.code == "target.http_error"
    assert (await ask(client)).notes == ()
    assert server.requests[-1]["max_tokens"] == 50


@pytest.mark.parametrize("message", ["max_tokens exceeds the context length", "m does not support tools"])
async def test_other_complaints_change_nothing(chat_server, connect, message):
    server = chat_server(lambda body: refuse(400, message))
    error = await error_of(ask(connect(server.url, params={"max_tokens": 50}, tools=TOOLS)))
    assert message in str(error)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("status", "message"), [(400, "Bad request"), (500, "Cannot build a grammar")])
async def test_a_model_is_asked_without_a_schema_that_it_refuses(chat_server, connect, status, message):
    server = chat_server(lambda body: refuse(status, message) if "response_format" in body else "{}")
    model = connect(server.url, system_prompt="Sell.", tools=TOOLS, params={"temperature": 1, "seed": 2})
    messages = [{"role": "user", "content": "Judge."}]
    reply = await model.complete(messages, schema={"type": "object"}, params={"temperature": 0})
    assert server.requests[0]["response_format"]["json_schema"]["schema"] == {"type": "object"}
    assert server.requests[-1] == {"model": "m", "messages": messages, "temperature": 0, "seed": 2}
    assert reply.notes[0].params == {"name": "response_format"}


def test_reading_settings_imports_no_client():
    command = [sys.executable, "-X", "importtime", "-m", "runs.targets.registry"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "pydantic" in imported and not {"openai", "aiohttp"} & imported
