import json
import re
from unittest.mock import Mock

import pytest
from aiohttp import web

from cases.transcript import Source
from runs.targets.base import Secrets
from runs.targets.http.answer_tree import nodes
from runs.targets.probe.memory import try_memory
from runs.targets.probe.talk import send_one
from runs.targets.registry import open_client, parse_settings
from tests.support.asking import refuse, stream
from tests.support.chat import said

WITH_ID = {"protocol": "http", "memory": "our_id", "body": {"text": "{{message}}", "id": "{{session}}"}}


def numbers(texts):
    return " ".join(re.findall(r"\d+", " ".join(texts)))


def spaced(texts):
    return re.sub(r"(\d{3})(\d{3})", r"**\1,\2**", numbers(texts))


@pytest.mark.parametrize(
    ("reply", "remembers", "keeps_apart"),
    [
        (lambda own, everyones: numbers(own), "yes", "yes"),
        (lambda own, everyones: spaced(own), "yes", "yes"),
        (lambda own, everyones: numbers(everyones), "yes", "no"),
        (lambda own, everyones: numbers(own[-1:]), "no", "unknown"),
        (lambda own, everyones: "I only help with tariffs.", "unknown", "unknown"),
        (lambda own, everyones: numbers(own) + "0", "unknown", "unknown"),
    ],
    ids=["sound", "groups digits", "one memory for all", "forgets", "refuses", "another number"],
)
async def test_memory_is_proved_disproved_or_left_open(chat_server, reply, remembers, keeps_apart):
    def answer(body):
        own = [request["text"] for request in server.requests if request["id"] == body["id"]]
        return {"say": "Well: " + reply(own, [request["text"] for request in server.requests])}

    server = chat_server(answer)
    test = await try_memory(parse_settings(WITH_ID | {"url": server.url, "reply_path": "say"}), Secrets(), {})
    assert (test.remembers, test.keeps_apart) == (remembers, keeps_apart)


async def test_a_slow_assistant_gets_the_time_that_a_run_would_give_it(chat_server, monkeypatch):
    opened = Mock(wraps=open_client)
    monkeypatch.setattr("runs.targets.probe.talk.open_client", opened)
    settings = {"protocol": "openai", "url": chat_server(lambda body: "Hi").url, "model": "m", "timeout": 600}
    talk = await send_one(parse_settings(settings), Secrets(), {}, "Hello")
    used = opened.call_args.args[0]
    assert (talk.works, used.timeout, used.retries) == (True, 600, 0)


async def test_a_second_conversation_that_fails_proves_nothing(chat_server):
    server = chat_server(lambda body: refuse(500) if server.requests[2:] else numbers(said(body)))
    test = await try_memory(parse_settings({"url": server.url, "model": "m"}), Secrets(), {})
    assert (test.remembers, test.keeps_apart) == ("yes", "unknown")


async def test_the_users_own_words_are_no_proof_of_memory(chat_server):
    server = chat_server(lambda body: body)
    settings = parse_settings({"protocol": "http", "url": server.url, "reply_path": "messages[0].content"})
    test = await try_memory(settings, Secrets(), {})
    assert (test.first.turns[-1].echo, test.remembers, test.second) == (True, "unknown", None)


async def test_one_session_for_all_shows_without_the_assistants_help(chat_server):
    server = chat_server(lambda body: {"say": "No comment.", "thread": "t1"})
    settings = WITH_ID | {
        "url": server.url,
        "reply_path": "say",
        "memory": "their_id",
        "session_path": "thread",
    }
    assert (await try_memory(parse_settings(settings), Secrets(), {})).keeps_apart == "no"


async def test_what_is_shown_holds_no_secret(chat_server):
    server = chat_server(lambda body: {"text": "Hi", "k/+ey": 1, "echo": dict(server.headers[-1])})
    settings = parse_settings(WITH_ID | {"url": server.url + "?code={{key}}", "reply_path": "text"})
    talk = await send_one(settings, Secrets(key="k/+ey", headers={"X-Team": "tiger"}), {}, "Hello")
    [turn] = talk.turns
    assert json.loads(turn.wire.request.partition("\n\n")[2]) == {"text": "Hello", "id": turn.wire.session}
    assert '"x-team": "•••"' in turn.wire.answer.lower()
    assert not any(secret in str(turn) for secret in ("k/+ey", "k%2F", "tiger"))


async def clicked(server, *uses):
    """The reply after a click on the likeliest offer for each use, or on each one if none is likely."""
    settings = WITH_ID | {"url": server.url}
    talk = await send_one(parse_settings(settings), Secrets(), {}, "Hello")
    for use in uses:
        offers = [
            offer for node in nodes(talk.turns[0].wire.tree) for offer in node.offers if offer.use == use
        ]
        for offer in [offer for offer in offers if offer.likely][:1] or offers:
            named = settings.get(offer.setting, {}) | {offer.name: offer.path} if offer.name else offer.path
            settings |= {offer.setting: named, **offer.also}
    [turn] = (await send_one(parse_settings(settings), Secrets(), {}, "Hello")).turns
    assert not turn.error
    return turn.reply


def lines(*events):
    return web.Response(text="\n".join(map(json.dumps, events)), content_type="application/x-ndjson")


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (lambda: {"result": {"the answer": "It is due.", "id": "a1"}}, "It is due."),
        (lambda: [{"text": "It is due."}, {"text": "Pay soon."}], "It is due.\n\nPay soon."),
        (
            lambda: {"log": [{"type": "human", "content": "Hello"}, {"type": "ai", "content": "It is."}]},
            "It is.",
        ),
        (lambda: stream("event: token\ndata: It \n\n", "event: token\ndata: is.\n\n", {"end": 1}), "It is."),
        (
            lambda: stream(*({"say": "It is due."[:end]} for end in (2, 5, 10)), "data: [DONE]\n\n"),
            "It is due.",
        ),
        (lambda: web.Response(text='g:"Reasoning"\n0:"It "\n0:"is."\nd:{"finishReason":"stop"}\n'), "It is."),
        (lambda: lines({"m": {"c": "It "}}, {"m": {"c": "is."}}, {"m": {"c": ""}, "done": True}), "It is."),
        (
            lambda: stream(
                {"type": "reasoning", "delta": "Let me think this over."},
                *({"type": "text", "delta": piece} for piece in ("It ", "is.")),
                {"type": "finish"},
            ),
            "It is.",
        ),
    ],
    ids=[
        "nested",
        "bubbles",
        "conversation",
        "named events",
        "cumulative",
        "prefixed",
        "ndjson",
        "kinds of event",
    ],
)
async def test_a_click_finds_the_reply(chat_server, answer, reply):
    assert (await clicked(chat_server(lambda body: answer()), "reply")).text == reply


PASSAGE = "Invoices are due within two weeks."


@pytest.mark.parametrize(
    ("answer", "source"),
    [
        (lambda: {"say": "It is.", "sources": ["faq-1"]}, Source(id="faq-1")),
        (
            lambda: {"say": "It is.", "docs": [{"page_content": PASSAGE, "metadata": {"source": "faq-1"}}]},
            Source(id="faq-1", text=PASSAGE),
        ),
        (
            lambda: {
                "say": "It is.",
                "quellen": [{"kb": {"articleRef": 7, "docTitle": "Pay"}, "auszug": PASSAGE}],
            },
            Source(id="7", title="Pay", text=PASSAGE),
        ),
        (
            lambda: {
                "say": "It is.",
                "evidence": [
                    {"docKey": "kb/7", "heading": "Pay", "snippet": "Due.", "link": "https://a.example"}
                ],
            },
            Source(id="kb/7", title="Pay", url="https://a.example", text="Due."),
        ),
        (
            lambda: stream(
                {"type": "text", "say": "It is."}, {"type": "source-url", "url": "https://a.example"}
            ),
            Source(url="https://a.example"),
        ),
    ],
    ids=["names", "usual keys", "own keys", "both kinds", "an event each"],
)
async def test_a_click_finds_the_sources(chat_server, answer, source):
    assert (await clicked(chat_server(lambda body: answer()), "reply", "sources")).sources == (source,)


async def test_fields_get_names_of_their_own(chat_server):
    answer = {
        "say": "It is.",
        "intent": {"name": "pay"},
        "a": {"score": 0.5},
        "b": {"score": 1},
        "next": None,
    }
    reply = await clicked(chat_server(lambda body: answer), "reply", "field")
    assert reply.fields == {"intent_name": "pay", "score": 0.5, "b_score": 1, "next": None}
