import asyncio
import os
import signal

import pytest
from django.core import serializers

from runs.models import Run, SuiteSettings, TargetSnapshot
from runs.targets.base import Secrets
from tests.support import making
from tests.support.chat import said
from tests.support.gate import (
    case,
    forgetful,
    forgotten,
    right_unless_asked,
    run_gate,
    store_cases,
    write_cases,
)

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def gate(tmp_path, capsys):
    return lambda *arguments: run_gate(capsys, tmp_path, *arguments)


def without_timing(data):
    if isinstance(data, dict):
        return {
            key: without_timing(value)
            for key, value in data.items()
            if key not in ("seconds", "started_at", "run")
        }
    return [without_timing(item) for item in data] if isinstance(data, list) else data


def test_a_stored_suite_gives_the_same_report_as_its_file_and_keeps_no_key(
    gate, chat_server, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-only-in-memory")
    cases = [
        case("good", tags=["a"]),
        case("two", "hi", "bad", title="Two"),
        case("bad", known_failure="Ticket 7"),
    ]
    cases[0]["turns"][0]["also_said"] = ["other words"]
    making.case(store_cases(*cases), "draft", {"user": "unfrozen"}, frozen=False)
    server = chat_server(right_unless_asked)
    options = ("--base-url", server.url, "--model", "m", "--repeats", 2, "--label", "abc123")

    from_file = gate(write_cases(tmp_path / "cases.yaml", *cases), *options)
    assert not Run.objects.exists()
    stored = gate("--suite", "Pumps", *options)

    run = Run.objects.get()
    assert (stored.code, run.verdict, run.label, stored.report["run"]) == (1, "fail", "abc123", run.pk)
    left_out = {"warnings": ["1 draft was not played, since it is not frozen."]}
    assert without_timing(stored.report) == without_timing(from_file.report | left_out)
    assert {header["Authorization"] for header in server.headers} == {"Bearer sk-only-in-memory"}
    assert "sk-only" not in serializers.serialize("json", [run, *TargetSnapshot.objects.all()])


@pytest.mark.parametrize("on_files", [True, False])
def test_a_stored_target_is_asked_with_its_own_key(gate, chat_server, tmp_path, monkeypatch, on_files):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-address")
    server = chat_server(right_unless_asked)
    target = making.target(server.url, "Live")
    target.set_secrets(Secrets(key="stored-key"))
    target.save()
    store_cases(case("a"))
    what = [write_cases(tmp_path / "cases.yaml", case("a"))] if on_files else ["--suite", "Pumps"]
    gated = gate(*what, "--target", "Live", "--timeout", 30)
    assert (gated.code, gated.report["target"], Run.objects.exists()) == (0, "Live", not on_files)
    assert server.headers[0]["Authorization"] == "Bearer stored-key"


def test_the_suites_judge_is_used_and_without_one_nothing_is_sent(gate, chat_server):
    server = chat_server(right_unless_asked)
    making.target(server.url, "Live")
    suite = store_cases(case("polite", expect=[{"judge": "It is polite."}]))
    refused = gate("--suite", "Pumps", "--target", "Live")
    assert (refused.code, server.requests, Run.objects.exists()) == (2, [], False)
    assert "no judge" in refused.err

    judge = making.target(chat_server(lambda body: '{"reason": "Curt.", "pass": false}').url, "Judge")
    SuiteSettings.objects.create(suite=suite, judge=judge)
    gated = gate("--suite", "Pumps", "--target", "Live")
    assert gated.code == 1
    assert "Curt." in gated.out


def test_a_filtered_run_is_stored_as_partial_and_an_empty_one_is_incomplete(gate, chat_server):
    making.target(chat_server(right_unless_asked).url, "Live")
    store_cases(case("good", tags=["smoke", "seals"]), case("bad"))
    gated = gate("--suite", "Pumps", "--target", "Live", "--tag", "smoke")
    assert (gated.code, gated.verdicts, Run.objects.get().partial) == (0, {"good": "pass"}, True)
    assert gate("--suite", "Pumps", "--target", "Live", "--tag", "unused").code == 3


def test_mistyped_names_get_a_suggestion(gate, chat_server):
    making.target(chat_server(right_unless_asked).url, "Live")
    store_cases(case("a"))
    for suite, target, meant in [("Pump", "Live", "Pumps"), ("Pumps", "live", "Live")]:
        gated = gate("--suite", suite, "--target", target)
        assert gated.code == 2
        assert f"Did you mean “{meant}”?" in gated.err


def test_diagnosis_is_played_here_too(gate, chat_server):
    store_cases(forgotten())
    gated = gate("--suite", "Pumps", "--base-url", chat_server(forgetful).url, "--model", "m", "--diagnose")
    assert (gated.code, gated.conversation()["diagnosis"]["cause"]) == (1, "constraint")


def test_ctrl_c_exits_3_and_finishes_the_stored_run(gate, chat_server):
    async def answer(body):
        if said(body) == ["hang"]:
            os.kill(os.getpid(), signal.SIGINT)
            await asyncio.Event().wait()
        return "wrong"

    store_cases(case("first"), case("hang"))
    gated = gate(
        "--suite", "Pumps", "--base-url", chat_server(answer).url, "--model", "m", "--concurrency", 1
    )
    assert (gated.code, gated.verdicts) == (3, {"first": "fail", "hang": "error"})
    assert Run.objects.get().finished_at
