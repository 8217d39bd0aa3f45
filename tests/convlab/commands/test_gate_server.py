"""`gate --server` against the web app on loopback, with a worker."""

import asyncio
import os
import signal
import socket
import threading

import pytest
from aiohttp import web
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application

from convlab.accounts import tokens
from convlab.commands.gating import server as server_module
from runs.models import Run
from tests.support import making
from tests.support.chat import said
from tests.support.gate import case, forgetful, forgotten, right_unless_asked, run_gate, store_cases


class WebApp:
    """It can be stopped and started again on its port. `around` may spoil its answers."""

    def __init__(self):
        self.port = 0
        self.around = lambda app, environ, start_response: app(environ, start_response)

    def start(self):
        app = get_wsgi_application()
        self._server = ThreadedWSGIServer(("127.0.0.1", self.port), WSGIRequestHandler)
        self._server.set_app(lambda *call: self.around(app, *call))
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture
def app(worker, monkeypatch):
    monkeypatch.setenv("CONVLAB_TOKEN", tokens.create(making.person("admin"), "CI", "author"))
    running = WebApp()
    running.start()
    yield running
    running.stop()


@pytest.fixture
def gate(tmp_path, capsys):
    def run(url, *options):
        url = f"http://127.0.0.1:{url.port}/" if isinstance(url, WebApp) else url
        return run_gate(capsys, tmp_path, "--server", url, "--suite", "Pumps", "--target", "Live", *options)

    return run


def test_it_waits_writes_the_reports_and_exits_by_the_verdict(app, gate, chat_server, tmp_path):
    making.target(chat_server(right_unless_asked).url, "Live")
    store_cases(case("good"), case("bad"))
    gated = gate(app, "--label", "abc123", "--junit", tmp_path / "junit.xml")
    assert (gated.code, gated.verdicts) == (1, {"good": "pass", "bad": "fail"})
    assert Run.objects.get(label="abc123").get_absolute_url() in gated.out
    assert "<failure" in (tmp_path / "junit.xml").read_text()
    assert gate(app, "--case", "good").code == 0
    assert gate(app, "--tag", "unused").code == 3


def test_a_verdict_that_an_idempotency_key_brings_back_says_so(app, gate, chat_server):
    making.target(chat_server(right_unless_asked).url, "Live")
    store_cases(case("good"))
    first, again = (gate(app, "--idempotency-key", "nightly").report for _ in range(2))
    assert (first["warnings"], again["run"]) == ([], first["run"])
    assert "says nothing about later changes" in again["warnings"][0]


def test_a_start_whose_answer_was_lost_makes_no_second_run(app, gate, chat_server):
    making.target(chat_server(right_unless_asked).url, "Live")
    store_cases(case("good"))
    usual = app.around

    def lose_one_answer(app_itself, environ, start_response):
        app.around = usual
        app_itself(environ, lambda *_: None).close()
        start_response("502 Bad Gateway", [("Content-Length", "0")])
        return []

    app.around = lose_one_answer
    assert (gate(app).code, Run.objects.count()) == (0, 1)


def test_it_outlasts_a_restart_of_the_web_process(app, gate, chat_server, monkeypatch):
    missed, say = threading.Event(), server_module.say
    monkeypatch.setattr(server_module, "say", lambda text: (say(text), missed.set()))

    def answer(body):
        app.stop()
        missed.wait(60)
        app.start()
        return "right"

    making.target(chat_server(answer).url, "Live")
    store_cases(case("good"))
    gated = gate(app)
    assert (gated.code, Run.objects.count()) == (0, 1)
    assert "not answering" in gated.err


def test_ctrl_c_cancels_the_run_on_the_server(app, gate, chat_server):
    async def answer(body):
        os.kill(os.getpid(), signal.SIGINT)
        await asyncio.Event().wait()

    making.target(chat_server(answer).url, "Live")
    store_cases(case("hang"))
    gated = gate(app)
    assert (gated.code, gated.verdicts) == (3, {"hang": "error"})
    assert Run.objects.get().stop_reason.code == "run.cancelled"


def test_diagnosis_is_played_by_the_workers(app, gate, chat_server):
    making.target(chat_server(forgetful).url, "Live")
    store_cases(forgotten())
    gated = gate(app, "--diagnose")
    assert (gated.code, gated.conversation()["diagnosis"]["cause"]) == (1, "constraint")


def test_refusals_exit_2_with_the_servers_reason(app, gate, monkeypatch):
    unknown = gate(app)
    monkeypatch.setenv("CONVLAB_TOKEN", "convlab_wrong")
    wrong = gate(app)
    monkeypatch.delenv("CONVLAB_TOKEN")
    missing = gate(app)
    assert (unknown.code, wrong.code, missing.code) == (2, 2, 2)
    assert "There is no suite “Pumps”" in unknown.err
    assert "unknown or revoked" in wrong.err
    assert "CONVLAB_TOKEN" in missing.err


def test_the_token_does_not_follow_a_redirect(gate, chat_server, monkeypatch):
    monkeypatch.setenv("CONVLAB_TOKEN", "convlab_secret")
    elsewhere = chat_server(said)
    moved = chat_server(lambda body: web.Response(status=307, headers={"Location": elsewhere.url}))
    gated = gate(moved.url)
    assert (gated.code, elsewhere.headers) == (2, [])
    assert "redirects" in gated.err


def test_a_server_that_stays_away_leaves_the_gate_incomplete(gate, monkeypatch):
    monkeypatch.setenv("CONVLAB_TOKEN", "convlab_secret")
    monkeypatch.setattr(server_module, "FIRST_PATIENCE", 0.1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        gated = gate(f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert gated.code == 3
    assert "Gave up on the server" in gated.err


def test_the_server_is_given_the_baseline_and_the_need(app, gate, chat_server, tmp_path):
    making.target(chat_server(right_unless_asked).url, "Live")
    suite = store_cases(case("bad"), case("good"))
    baseline = tmp_path / "baseline.json"
    gate(app, "--json", baseline)
    options = ["--baseline", baseline, "--repeats", 2, "--need", 1, "--fail-fast"]
    green = gate(app, *options)
    assert (green.code, "PASS (need 1 of 2) (against a baseline)" in green.out) == (0, True)
    making.case(suite, "new", *case("bad too")["turns"])
    assert gate(app, *options).code == 1


def test_the_server_forecasts_begins_with_the_last_failure_and_stops_there(app, gate, chat_server):
    assistant = chat_server(right_unless_asked)
    making.target(assistant.url, "Live", concurrency=1)
    store_cases(*(case(f"good {number}") for number in range(30)), case("bad"))
    assert "31 for the assistant. The cost is unknown" in gate(app).err
    assistant.requests.clear()
    stopped = gate(app, "--fail-fast")
    assert (stopped.code, said(assistant.requests[0])) == (1, ["bad"])
    assert len(assistant.requests) < 31 and "first case that blocks" in stopped.report["stopped"]
