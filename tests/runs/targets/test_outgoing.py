import asyncio
import gzip
import logging
import socket
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from aiohttp import web

from runs.targets import outgoing, pace, retries
from runs.targets.base import Secrets
from runs.targets.failures import retry_after
from runs.targets.redaction import Redactor
from runs.targets.registry import parse_settings
from tests.support.asking import ask, error_of, in_turn, refuse
from tests.support.chat import completion

KEY = "sk-Zq7/hW2+pLm9Xc4Vb8Nn1Kd5"
BOTH = pytest.mark.parametrize(
    "protocol",
    [{}, {"protocol": "http", "reply_path": "choices[0].message.content"}],
    ids=["openai", "http"],
)


@pytest.mark.parametrize(
    "address",
    ["169.254.0.1", "169.254.255.255", "fe80::1", "fe80::1%eth0", "::ffff:169.254.0.1", "64:ff9b::a9fe:1"],
)
def test_link_local_addresses_are_barred(address):
    assert outgoing.is_barred(address)


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "10.0.0.5", "169.255.0.1", "::ffff:192.0.2.1"])
def test_other_addresses_are_not(address):
    assert not outgoing.is_barred(address)


@BOTH
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_the_rule_is_asked_about_the_address_dialled(chat_server, connect, monkeypatch, protocol, host):
    server, asked = chat_server(lambda body: "Hi"), []
    monkeypatch.setattr(outgoing, "is_barred", lambda address: asked.append(address) or True)
    error = await error_of(ask(connect(server.url.replace("127.0.0.1", host), **protocol)))
    assert (error.reason.code, error.down, server.requests) == ("target.barred_address", True, [])
    assert "127.0.0.1" in asked


@BOTH
async def test_a_redirect_is_not_followed(chat_server, connect, protocol):
    elsewhere = chat_server(lambda body: "Hi")
    server = chat_server(lambda body: web.Response(status=307, headers={"Location": elsewhere.url}))
    error = await error_of(ask(connect(server.url, **protocol)))
    assert elsewhere.url in str(error)
    assert not elsewhere.requests


@BOTH
@pytest.mark.parametrize("status", [200, 500])
async def test_an_answer_is_capped_after_unpacking(chat_server, connect, protocol, status):
    packed = gzip.compress(b" " * (outgoing.LARGEST_ANSWER + 1))
    server = chat_server(
        lambda body: web.Response(status=status, body=packed, headers={"Content-Encoding": "gzip"})
    )
    assert (await error_of(ask(connect(server.url, **protocol)))).reason.code == "target.too_large"


@BOTH
@pytest.mark.parametrize(
    ("status", "message", "code", "down", "tries"),
    [
        (401, "Who?", "bad_key", True, 1),
        (400, "API key not valid.", "bad_key", True, 1),
        (403, "No.", "forbidden", True, 1),
        (402, "Pay.", "no_quota", True, 1),
        (429, "You exceeded your current quota", "no_quota", True, 1),
        (404, "model 'm' not found, try pulling it first", "unknown_model", True, 1),
        (404, "Not Found", "wrong_path", True, 1),
        (400, "Too rude.", "http_error", False, 1),
        (408, "Slow.", "http_error", False, 3),
        (429, "Slow down.", "http_error", False, 3),
        (500, "unknown part P-100", "http_error", False, 3),
        (503, "Loading model", "http_error", True, 3),
    ],
)
async def test_a_status_says_whether_to_retry_and_whether_the_target_is_down(
    chat_server, connect, protocol, status, message, code, down, tries
):
    server = chat_server(lambda body: refuse(status, message) if server.requests[1:] else "Hi")
    client = connect(server.url, retries=2, **protocol)
    await ask(client)
    error = await error_of(ask(client))
    assert (error.reason.code, error.down, len(server.requests[1:])) == (f"target.{code}", down, tries)
    assert message in str(error)


@BOTH
async def test_nobody_listening_is_down(connect, protocol):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        error = await error_of(ask(connect(f"http://127.0.0.1:{held.getsockname()[1]}", **protocol)))
    assert (error.reason.code, error.down) == ("target.unreachable", True)


async def test_https_to_a_plain_server_is_named(chat_server, connect):
    url = chat_server(lambda body: "Hi").url.replace("http:", "https:")
    assert (await error_of(ask(connect(url)))).reason.code == "target.no_tls"


@BOTH
async def test_a_server_that_never_answers_times_out_and_is_down(chat_server, connect, protocol):
    server = chat_server(lambda body: asyncio.sleep(60))
    error = await error_of(ask(connect(server.url, timeout=0.05, retries=0, **protocol)))
    assert (str(error), error.down) == ("No whole answer came within 0.05 s.", True)


@BOTH
async def test_a_retry_waits_as_asked_is_paced_and_is_noted(chat_server, connect, monkeypatch, protocol):
    server = chat_server(in_turn(refuse(429, headers={"Retry-After": "1"}), "Hi"))
    steps = []

    async def paced():
        steps.append("pace")

    monkeypatch.setattr(retries, "pause", lambda earlier, asked: steps.append(asked) or 0)
    reply = await ask(connect(server.url, pace=paced, **protocol))
    assert steps == ["pace", 1, "pace"]
    assert (reply.text, [str(note) for note in reply.notes]) == ("Hi", ["Asked again after HTTP 429."])


async def test_a_pause_of_an_hour_is_not_sat_out(chat_server, connect):
    server = chat_server(lambda body: refuse(429, headers={"Retry-After": "3600"}))
    error = await error_of(ask(connect(server.url)))
    assert (error.reason.code, error.down, len(server.requests)) == ("target.long_wait", True, 1)


def test_pauses_are_spread_bounded_and_never_shorter_than_asked(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_PAUSE", 0.5)
    asked = {retries.pause(0, 5) for _ in range(50)}
    assert len(asked) > 1
    assert min(asked) >= 5
    assert retries.pause(0, 0) < retries.pause(2, 0) < retries.pause(10, 0) <= retries.LONGEST_PAUSE


def test_retry_after_is_read_in_every_form():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert 3000 < retry_after({"Retry-After": later}) <= 3600
    assert retry_after({"retry-after-ms": "250", "Retry-After": "1"}) == 0.25
    for nonsense in ("", "-1", "nan", "soon", "Mon, 01 Jan 2001 00:00:00 GMT"):
        assert retry_after({"Retry-After": nonsense}) == 0


async def test_the_local_pace_spaces_requests_and_saves_up_no_burst(monkeypatch):
    class Clock:
        now, waits = 100, []

        def monotonic(self):
            return self.now

        async def sleep(self, seconds):
            self.waits.append(seconds)

    clock = Clock()
    monkeypatch.setattr(pace, "time", clock)
    monkeypatch.setattr(pace, "asyncio", clock)
    wait = pace.local_pace(30)
    for clock.now in (100, 100, 101, 500, 500):
        await wait()
    assert clock.waits == [0, 2, 3, 0, 2]


@BOTH
@pytest.mark.parametrize(
    "echo",
    [
        lambda text: refuse(401, text),
        lambda text: web.Response(status=500, text="x" * 275 + text),
        lambda text: web.Response(status=302, headers={"Location": f"/login?with={text}"}),
        lambda text: web.Response(text=f"<html>{text}"),
        lambda text: {"error": text},
        lambda text: refuse(400, text[:27] + "..."),
    ],
)
async def test_echoed_secrets_stay_out_of_errors_and_logs(chat_server, connect, caplog, protocol, echo):
    caplog.set_level(logging.DEBUG)
    server = chat_server(lambda body: echo(f"Bearer {KEY} for tiger"))
    client = connect(server.url, key=KEY, secret_headers={"X-Team": "tiger"}, retries=0, **protocol)
    error = await error_of(ask(client))
    seen = f"{error} {error!r} {vars(error)} {traceback.format_exception(error)} {caplog.text}"
    assert "•••" in str(error)
    assert KEY[3:10] not in seen
    assert "tiger" not in seen


@BOTH
async def test_a_reply_loses_an_echoed_key_but_keeps_ordinary_words(chat_server, connect, protocol):
    server = chat_server(lambda body: completion(f"There is none, says {KEY}"))
    reply = await ask(connect(server.url, key="none", secret_headers={"X-Auth": f"Token {KEY}"}, **protocol))
    assert reply.text == "There is none, says •••"


@BOTH
@pytest.mark.parametrize("key", [f"{KEY}\nX-Evil: 1", f"{KEY}\udcff"], ids=["line break", "surrogate"])
async def test_a_key_that_cannot_be_sent_is_not_quoted(chat_server, connect, protocol, key):
    server = chat_server(lambda body: "Hi")
    error = await error_of(ask(connect(server.url, key=key, **protocol)))
    assert (error.reason.code, server.requests) == ("target.unsendable", [])
    assert KEY not in "".join(traceback.format_exception(error))


def test_a_short_key_is_hidden_only_as_a_word():
    assert Redactor(Secrets(key="x")).excerpt("Key x\nhas expired") == "Key ••• has expired"


def test_secrets_have_no_telling_repr():
    assert KEY not in repr(Secrets(key=KEY, headers={"X-Auth": KEY}))


@pytest.mark.parametrize(
    "settings",
    [
        {"url": "localhost:8000/v1"},
        {"url": "file:///etc/hosts"},
        {"url": "http://localhost:port"},
        {"url": f"http://me:{KEY[:6]}@localhost"},
        {"url": f"http://localhost?api_key={KEY}"},
        {"headers": {"Authorization": KEY}},
        {"headers": {"X-A": "b\r\nX-C: d"}},
        {"params": {"messages": []}},
        {"tools": [{"description": "Has no name."}]},
        {"protocol": "smoke signals"},
    ],
)
def test_unsound_settings_are_refused_without_quoting_them(settings):
    with pytest.raises(ValueError) as caught:
        parse_settings({"url": "http://localhost", "model": "m", **settings})
    assert KEY[:6] not in str(caught.value)
