"""`--target-file`, `export --target`, and what commands do about sessions and side effects."""

import asyncio
import io
import json
import os
import signal
import subprocess
import sys
import threading

import pytest
import yaml
from django.urls import reverse

from convlab.accounts.models import AuditEvent
from convlab.cli import main
from runs.models import Run, Target
from runs.targets.base import Secrets
from tests.needs import ROOT
from tests.support.columns import columns_holding
from tests.support.company import CLIENT_SECRET
from tests.support.gate import case, run_gate, store_cases, write_cases
from tests.support.simulator import asks_twice, stored_scenario

pytestmark = pytest.mark.django_db(transaction=True)

BASIC = case("basic", "It is 4711.", "Which tariff?", expect=[{"mentions": "Basic"}, {"mentions": "4711"}])
WRONG = case("wrong", "Hello", "Which tariff?", expect=[{"mentions": "Premium"}])


@pytest.fixture
def target_file(company, tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_SECRET", CLIENT_SECRET)

    def write(**changes):
        text = yaml.safe_dump({"convlab": 1, "target": company.settings(**changes)})
        text = text.replace("{{var.customer}}", "C-17").replace(
            "oauth:\n", "oauth:\n    client_secret: ${BOT_SECRET}\n"
        )
        (tmp_path / "bot.yaml").write_text(text)
        return "--target-file", tmp_path / "bot.yaml"

    return write


@pytest.fixture(params=["files", "suite"])
def gate(request, capsys, tmp_path):
    def run(played, *options):
        if request.param == "files":
            return run_gate(capsys, tmp_path, write_cases(tmp_path / "cases.yaml", played), *options)
        if not hasattr(run, "suite"):
            run.suite = store_cases(played)
        return run_gate(capsys, tmp_path, "--suite", "Pumps", *options)

    return run


def test_a_gate_passes_and_keeps_no_secret(gate, company, target_file):
    gated = gate(BASIC, *target_file(), "--repeats", "2")
    assert (gated.code, len(company.sessions), company.still_open) == (0, 2, [])
    for secret in (CLIENT_SECRET, *company.tokens):
        assert secret not in str(gated)
        assert not columns_holding(secret)


def test_a_failed_before_is_an_error(gate, company, target_file):
    company.faults["open"] = [400]
    gated = gate(WRONG, *target_file())
    assert (gated.code, gated.verdicts) == (3, {"wrong": "error"})
    assert "The request before the conversation failed" in gated.out


def test_a_failed_after_is_a_warning_in_every_report(gate, company, target_file, tmp_path, client, sign_in):
    company.faults["close"] = [400]
    html, junit = tmp_path / "r.html", tmp_path / "r.xml"
    gated = gate(BASIC, *target_file(), "--html", html, "--junit", junit)
    assert gated.code == 0
    for text in (gated.out, gated.conversation()["warning"], html.read_text(), junit.read_text()):
        assert "its session may still be open" in " ".join(text.split())
    for run in Run.objects.all():
        sign_in()
        assert "could not be closed" in client.get(reverse("run", args=[run.pk])).text
        assert "may still be open" in client.get(run.conversations.get().get_absolute_url()).text


def test_a_refused_client_secret_is_no_verdict(gate, target_file, monkeypatch):
    monkeypatch.setenv("BOT_SECRET", "not-the-right-one")
    gated = gate(BASIC, *target_file())
    assert gated.code == 3
    assert "refuses the client id or client secret" in gated.out


def test_an_unset_variable_is_bad_usage(gate, company, target_file, monkeypatch):
    monkeypatch.delenv("BOT_SECRET")
    gated = gate(BASIC, *target_file())
    assert (gated.code, company.tokens) == (2, {})
    assert "BOT_SECRET is not set" in gated.err


@pytest.mark.parametrize("other", [("--target", "Bot"), ("--model", "m")])
def test_a_target_file_goes_with_no_other_target(gate, target_file, other):
    gated = gate(BASIC, *target_file(), *other)
    assert (gated.code, "does not go with" in gated.err) == (2, True)


def test_a_diagnosis_with_side_effects_must_be_allowed(gate, company, target_file):
    options = (*target_file(side_effects=True), "--diagnose")
    refused = gate(WRONG, *options)
    assert (refused.code, "--allow-side-effects" in refused.err, company.sessions) == (2, True, {})
    allowed = gate(WRONG, *options, "--allow-side-effects")
    assert allowed.conversation()["diagnosis"]
    assert (len(company.sessions) > 1, company.still_open) == (True, [])


@pytest.mark.parametrize(("typed", "code"), [("y\n", 0), ("\n", 2)])
def test_a_simulation_with_side_effects_asks_at_a_terminal(
    company, target_file, chat_server, monkeypatch, capsys, typed, code
):
    stored_scenario(store_cases(), reached_when=[{"mentions": "Basic"}])
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    user = ["--user-url", chat_server(asks_twice).url, "--user-model", "u"]
    try:
        exited = main(["simulate", "--suite", "Pumps", *user, *map(str, target_file(side_effects=True))])
    except SystemExit as exit:
        exited = exit.code
    assert (exited, len(company.sessions), company.still_open) == (code, 0 if code else 1, [])
    assert "Go on?" in capsys.readouterr().err


def test_a_simulation_warns_of_an_open_session(company, target_file, chat_server, capsys):
    stored_scenario(store_cases(), reached_when=[{"mentions": "Basic"}])
    company.faults["close"] = [400]
    user = ["--user-url", chat_server(asks_twice).url, "--user-model", "u"]
    assert main(["simulate", "--suite", "Pumps", *user, *map(str, target_file())]) == 0
    assert "Warning on 1 of 1: The request after the conversation failed" in capsys.readouterr().out


def test_an_exported_target_plays_from_its_file(company, capsys, tmp_path, monkeypatch):
    settings = json.loads(json.dumps(company.settings()).replace("{{var.customer}}", "C-17"))
    target = Target(name="Support bot", settings=settings)
    target.set_secrets(Secrets(client_secret=CLIENT_SECRET))
    target.save()
    assert main(["export", "--target", "Support bot"]) == 0
    text, said = capsys.readouterr()
    assert CLIENT_SECRET not in text
    assert "SUPPORT_BOT_CLIENT_SECRET" in said
    assert AuditEvent.objects.get().action == "target.exported"
    (tmp_path / "bot.yaml").write_text(text)
    monkeypatch.setenv("SUPPORT_BOT_CLIENT_SECRET", CLIENT_SECRET)
    cases = write_cases(tmp_path / "cases.yaml", BASIC)
    gated = run_gate(capsys, tmp_path, cases, "--target-file", tmp_path / "bot.yaml")
    assert (gated.code, gated.report["target"]) == (0, "Support bot")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_closes_every_session_and_needs_no_database(company, target_file, tmp_path, number):
    busy = threading.Semaphore(0)

    async def hang(visit):
        busy.release()
        await asyncio.Event().wait()

    company.on_message = hang
    cases, home = write_cases(tmp_path / "cases.yaml", BASIC), tmp_path / "home"
    command = [sys.executable, "-m", "convlab", "gate", cases, *target_file(), "--repeats", "20"]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | {"CONVLAB_HOME": str(home)}) as process:
        assert all(busy.acquire(timeout=120) for _ in range(8))
        process.send_signal(number)
    assert (process.returncode, len(company.sessions), company.still_open) == (3, 8, [])
    assert not home.exists()
