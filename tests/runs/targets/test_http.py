import asyncio
import json
import socket
from itertools import pairwise

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from cases.transcript import Exchange, Reply
from runs.targets import outgoing
from runs.targets.registry import parse_settings
from runs.targets.sse import Event, EventReader
from runs.targets.template import fill, parse
from tests.support.asking import ask, error_of, in_turn, refuse, stream, talk

HISTORY = {"protocol": "http", "reply_path": "text"}
OURS = {**HISTORY, "memory": "our_id", "body": '{"q": "{{message}}", "id": "{{session}}"}'}
THEIRS = {**OURS, "memory": "their_id", "session_path": "thread_id"}
COOKIE = {**HISTORY, "memory": "cookie", "body": '{"q": "{{message}}"}'}


@given(st.text() | st.sampled_from(['", "admin": true, "x": "', "{{key}}", "\\1"]))
def test_a_value_is_inserted_as_data(text):
    template = parse('{"a": {{message}}, "b": "Q: {{ message }}!", "c": null}')
    assert fill(template, {"message": text, "key": "k"}) == {"a": text, "b": f"Q: {text}!", "c": None}


@given(st.lists(st.integers(0, 70), max_size=6), st.sampled_from(["\n", "\r\n", "\r"]))
def test_events_are_the_same_however_the_stream_is_cut_up(cuts, ending):
    text = ": ping\n\nevent: a\ndata: one\ndata:  two\n\ndata:x\u2028y\n\n".replace("\n", ending)
    reader, places = EventReader(), [0, *sorted(cuts), None]
    events = [event for at, end in pairwise(places) for event in reader.feed(text[at:end])]
    assert events == [Event("a", "one\n two"), Event("", "x\u2028y")]


async def test_the_whole_history_is_sent_in_the_shape_asked_for(chat_server, connect):
    server = chat_server(in_turn({"text": "One"}, {"text": "Two"}))
    body = '{"log": [{"by": "system"}, {{history}}], "q": "{{message}}", "mocks": {{tool_results}}}'
    client = connect(server.url, **HISTORY, body=body, message_shape="{by: role, say: content}", key="k1")
    await talk(client, "A", "B", stock="3")
    log = [{"by": "system"}, {"by": "user", "say": "A"}, {"by": "assistant", "say": "One"}]
    assert server.requests[1] == {"log": log, "q": "B", "mocks": {"stock": "3"}}
    assert server.headers[1]["Authorization"] == "Bearer k1"
    assert server.headers[1].getall("Content-Type") == ["application/json"]


async def test_the_key_goes_only_where_the_template_puts_it(chat_server, connect):
    server = chat_server(lambda body: {"text": "Hi"})
    await ask(connect(server.url, **HISTORY, headers={"X-Api-Key": "{{key}}"}, key="k1"))
    assert (server.headers[0]["X-Api-Key"], server.headers[0].get("Authorization")) == ("k1", None)


async def test_reply_tool_calls_and_tokens_are_picked(chat_server, connect):
    answer = {
        "out": [{"t": "<think>Hm.</think>It is"}, {"t": "S-110"}],
        "did": [{"tool": "find", "in": {"n": "a\0"}}],
        "n": [100, 10],
    }
    paths = {"tool_calls_path": "did[].{name: tool, arguments: in}", "tokens_in_path": "n[0]"}
    url = chat_server(lambda body: answer).url
    reply = await ask(connect(url, protocol="http", reply_path="out[].t", price_in=5, **paths))
    assert (reply.text, reply.thinking, reply.usage.cost) == ("It is\n\nS-110", "Hm.", 0.0005)
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("find", {"n": "a\ufffd"})]


async def test_each_conversation_has_its_own_session_id(chat_server, connect):
    server = chat_server(lambda body: {"text": "Hi"})
    client = connect(server.url, **OURS)
    await asyncio.gather(talk(client, "A", "A"), talk(client, "B", "B"))
    sent = {(body["q"], body["id"]) for body in server.requests}
    assert len(sent) == len({session for _, session in sent}) == 2


async def test_each_conversation_has_its_own_cookie(chat_server, connect):
    server = chat_server(
        lambda body: web.json_response({"text": "Hi"}, headers={"Set-Cookie": f"s={body['q']}"})
    )
    client = connect(server.url, **COOKIE, secret_headers={"Cookie": "login=1"})
    await asyncio.gather(talk(client, "A", "a"), talk(client, "B", "b"))
    sent = {
        body["q"]: headers["Cookie"] for body, headers in zip(server.requests, server.headers, strict=True)
    }
    assert sent == {"A": "login=1", "B": "login=1", "a": "login=1; s=A", "b": "login=1; s=B"}


async def test_a_stream_is_joined_and_its_session_id_goes_into_the_next_turn(chat_server, connect):
    server = chat_server(lambda body: stream({"text": "S-"}, {"text": "110"}, {"thread_id": "t1"}))
    replies = await talk(connect(server.url, **THEIRS), "A", "B")
    assert replies[0].text == "S-110"
    assert server.requests == [{"q": "A"}, {"q": "B", "id": "t1"}]


@pytest.mark.parametrize(
    ("answer", "settings"),
    [
        (stream({"text": "It is "}, {"text": 2}, "data: [DONE]"), {}),
        (stream({"text": "It is 2"}), {"ends_unmarked": True}),
        (stream({"text": "It"}, {"text": "It is 2", "end": True}), {"cumulative": True, "end_path": "end"}),
        (stream("data: It is\n\ndata:  \n\ndata: 2\n\nevent: done\ndata: ok\n\n"), {"reply_path": ""}),
        (
            stream("event: step\ndata: Hm.\n\nevent: say\ndata: It is 2\n\nevent: bye\n\n"),
            {"reply_path": "_event == 'say' && data", "end_path": "_event == 'bye'"},
        ),
        (web.Response(text="It is 2"), {"reply_path": ""}),
    ],
)
async def test_other_kinds_of_answer_are_read(chat_server, connect, answer, settings):
    assert (await ask(connect(chat_server(lambda body: answer).url, **HISTORY | settings))).text == "It is 2"


@pytest.mark.parametrize(
    ("answer", "settings", "code"),
    [
        (stream({"text": "It is"}), {}, "stream_cut"),
        (stream({"text": "It is"}, {"text": 2}), {}, "stream_cut"),
        (stream({"text": "It is"}, "event: ping\ndata: {}\n\n"), {}, "stream_cut"),
        (stream({"text": "It is"}, 'data: {"te'), {"ends_unmarked": True}, "stream_cut"),
        (stream({"text": "It"}, 'data: {"te\n\n', "data: [DONE]\n\n"), {}, "stream_cut"),
        (stream({"text": "It is"}, {"step": 1}), {"end_path": "done"}, "stream_cut"),
        (stream({"text": "It is"}, "event: error\ndata: boom\n\n"), {}, "reported_error"),
        (stream({"text": "It is"}, {"object": "error"}, "data: [DONE]\n\n"), {}, "reported_error"),
        ({"text": "Sorry", "error": "no index"}, {}, "reported_error"),
        ({"text": ""}, {}, "empty"),
        ({"text": "It is", "finish_reason": "length"}, {}, "cut_off"),
        (stream({"text": "It is"}, {"delta": {"stop_reason": "max_tokens"}}), {}, "cut_off"),
        (stream(*[{"text": "x" * 1_000_001}] * 2, {}), {}, "too_large"),
        ({"text": None}, {}, "no_reply_at"),
        ({"text": 1}, {"reply_path": "join('', text)"}, "path_failed"),
        ({"text": "Hi"}, {"reply_path": ""}, "no_path"),
        (web.Response(text='[{"error": "quota"}]'), {"reply_path": ""}, "no_path"),
        (stream('error: {"code": 400}\n\n', "data: [DONE]\n\n"), {"reply_path": ""}, "reported_error"),
        (web.Response(text="[]"), {"reply_path": ""}, "no_reply_at"),
        (web.Response(text="null"), {"reply_path": ""}, "no_reply_at"),
        (web.Response(text='""'), {"reply_path": ""}, "empty"),
        (stream("event: keepalive\ndata: alive\n\n", "data: [DONE]\n\n"), {"reply_path": ""}, "no_reply_at"),
        (stream({"text": "It is"}, "error: boom\n\n", "data: [DONE]\n\n"), {}, "reported_error"),
        (web.Response(text="<!DOCTYPE html>Sign in"), {"reply_path": ""}, "not_json"),
        ({"text": "Hi"}, THEIRS, "no_session_id"),
        ({"text": "Hi"}, COOKIE, "no_cookie"),
    ],
)
async def test_an_unusable_answer_is_an_error(chat_server, connect, answer, settings, code):
    error = await error_of(
        ask(connect(chat_server(lambda body: answer).url, **HISTORY | settings, retries=0))
    )
    assert error.reason.code == f"target.{code}"
    assert str(error)


@pytest.mark.parametrize(
    ("answer", "path", "text"),
    [
        (
            {"said": [{"text": "Use S-510"}, {"text": "Anything else?"}]},
            "said",
            "Use S-510\n\nAnything else?",
        ),
        ({"said": [["Use S-510", "or"], ["ask"]]}, "said", "Use S-510\n\nor\n\nask"),
        ({"said": [{"text": piece} for piece in ("Use ", "S-510", ".")]}, "said", "Use S-510."),
        (web.Response(text=json.dumps("Nimm:\nS-510 für alle")), "", "Nimm:\nS-510 für alle"),
        (web.Response(text="[1] says S-510"), "", "[1] says S-510"),
        ({"said": [{"text": "S-510"}, {"text": "**Nova**"}]}, "said", "S-510\n\n**Nova**"),
        ({"said": [{"text": piece} for piece in ("a seal (", "S-510", ")")]}, "said", "a seal (S-510)"),
        ({"said": [{"text": "No"}, {"text": "va"}]}, "join('', said[].text)", "Nova"),
        (web.Response(text=json.dumps(["Größe", 2])), "", '["Größe", 2]'),
        (web.Response(text="5.10"), "", "5.10"),
        (stream("data: S-5\n\nevent: heartbeat\ndata: alive\n\ndata: 10\n\ndata: [DONE]\n\n"), "", "S-510"),
    ],
)
async def test_words_reach_the_checks_as_a_user_would_read_them(chat_server, connect, answer, path, text):
    client = connect(chat_server(lambda body: answer).url, **HISTORY | {"reply_path": path})
    assert (await ask(client)).text == text


@pytest.mark.parametrize(("field", "notes"), [("text", []), ("renamed", ["target.only_calls"])])
async def test_tool_calls_do_not_hide_that_no_text_was_found(chat_server, connect, field, notes):
    server = chat_server(lambda body: {field: "Use S-510", "calls": [{"name": "search"}]})
    reply = await ask(connect(server.url, **HISTORY, tool_calls_path="calls"))
    assert [note.code for note in reply.notes] == notes


async def test_a_wrong_path_is_answered_with_the_places_that_have_text(chat_server, connect):
    server = chat_server(lambda body: {"data": [{"the-answer": "Hi"}], "n": 1})
    assert 'data[0]."the-answer"' in str(await error_of(ask(connect(server.url, **HISTORY))))


@pytest.fixture
async def raw_server():
    """A server that sends the given chunks of a stream, and then hangs up or stays silent."""
    servers, writers = [], []

    async def start(text, *, hang_up):
        async def answer(reader, writer):
            writers.append(writer)
            await reader.readuntil(b"]}")
            writer.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
            writer.write(f"{len(text):x}\r\n{text}\r\n".encode())
            if hang_up:
                writer.close()

        servers.append(await asyncio.start_server(answer, "127.0.0.1", 0))
        return f"http://127.0.0.1:{servers[-1].sockets[0].getsockname()[1]}"

    yield start
    for opened in (*writers, *servers):
        opened.close()


async def test_a_connection_that_breaks_in_mid_stream_is_an_error(raw_server, connect):
    url = await raw_server('data: {"text": "It is"}\n\ndata: {"step": 1}\n\n', hang_up=True)
    assert (await error_of(ask(connect(url, **HISTORY)))).reason.code == "target.connection_lost"


async def test_a_complete_stream_need_not_close(raw_server, connect, monkeypatch):
    monkeypatch.setattr(outgoing, "GRACE", 0.01)
    url = await raw_server('data: {"text": "Hi"}\n\ndata: [DONE]\n\n', hang_up=False)
    assert (await ask(connect(url, **HISTORY))).text == "Hi"


async def test_a_first_turn_is_retried_in_a_new_session(chat_server, connect):
    server = chat_server(
        in_turn(refuse(500, headers={"Set-Cookie": "s=1"}), {"text": "One"}, {"text": "Two"})
    )
    await talk(connect(server.url, **OURS), "A", "B")
    failed, first, second = (body["id"] for body in server.requests)
    assert failed != first == second
    assert "Cookie" not in server.headers[1]


@pytest.mark.parametrize("settings", [OURS, THEIRS, COOKIE], ids=["ours", "theirs", "cookie"])
@pytest.mark.parametrize("fault", [lambda: refuse(500), lambda: refuse(429), lambda: stream({"text": "It"})])
async def test_a_later_turn_is_never_sent_twice_into_a_session(chat_server, connect, settings, fault):
    opening = web.json_response({"text": "One", "thread_id": 7}, headers={"Set-Cookie": "s=1"})
    server = chat_server(lambda body: opening if body["q"] == "A" else fault())
    session = connect(server.url, **settings).session()
    history = [Exchange(user="A", reply=await session.send([], "A", {}))]
    await error_of(session.send(history, "B", {}))
    assert (await error_of(session.send(history, "B", {}))).reason.code == "target.session_lost"
    assert [body["q"] for body in server.requests] == ["A", "B"]


async def test_a_later_turn_that_never_left_is_retried(chat_server, connect, monkeypatch):
    server = chat_server(lambda body: {"text": "Hi"})
    dials = iter([True, False, True])

    def flaky(info):
        if not next(dials):
            raise ConnectionRefusedError
        return socket.socket(*info[:3])

    monkeypatch.setattr(outgoing, "_guarded_socket", flaky)
    replies = await talk(connect(server.url, **OURS), "A", "B")
    assert [body["q"] for body in server.requests] == ["A", "B"]
    assert [len(reply.notes) for reply in replies] == [0, 1]


async def test_a_new_session_does_not_take_a_later_turn(chat_server, connect):
    server = chat_server(lambda body: {"text": "Hi"})
    history = [Exchange(user="A", reply=Reply(text="One"))]
    error = await error_of(connect(server.url, **OURS).session().send(history, "B", {}))
    assert (error.reason.code, server.requests) == ("target.session_lost", [])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"body": '{"q": "{{message}}"}'}, "carry the whole history"),
        ({"body": '{"q": "{{history}}"}'}, "needs {{message}}"),
        ({"body": '{"q": "{{mesage}}"}'}, "{{mesage}} cannot stand here"),
        ({"body": '{\n"q": {{messages}},\n}'}, "line 3"),
        ({"headers": {"X-Q": "{{message}}"}}, "{{message}} cannot stand here"),
        ({"memory": "our_id"}, "Put {{session}}"),
        ({**OURS, "memory": "history", "body": "[{{messages}}, {{session}}]"}, "where that id comes from"),
        ({**THEIRS, "session_path": ""}, "has the session id"),
        ({"reply_path": "a..b"}, "not a path"),
        ({"price_out": 2, "tokens_in_path": "sent"}, "A price needs the count"),
    ],
)
def test_settings_that_cannot_carry_a_conversation_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        parse_settings({"url": "http://127.0.0.1/chat", **HISTORY, **settings})
