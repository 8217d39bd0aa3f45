import asyncio
import itertools
import json
import os
import signal
import subprocess
import sys
import threading

import pytest
from aiohttp import web

from tests.needs import ROOT
from tests.support.chat import completion, said
from tests.support.gate import case, forgetful, forgotten, right_unless_asked, run_gate, write_cases


@pytest.fixture
def gate(tmp_path, capsys):
    def run(server, cases, *options, **file):
        path = write_cases(tmp_path / "cases.yaml", *cases, **file)
        return run_gate(capsys, tmp_path, path, "--base-url", server.url, "--model", "m", *options)

    return run


def test_passing_cases_exit_0_and_the_two_sets_stand_side_by_side(gate, chat_server):
    gated = gate(chat_server(right_unless_asked), [case("q1"), case("c", "one", "two"), case("q2")])
    assert (gated.code, gated.report["verdict"]) == (0, "pass")
    assert list(gated.verdicts) == ["q1", "c", "q2"]
    assert "Conversations Single questions Passed 1 of 1 2 of 2" in " ".join(gated.out.split())


def test_parallel_cases_and_repeats_have_separate_histories(gate, chat_server):
    numbers = itertools.count()
    server = chat_server(lambda body: f"right {next(numbers)}")
    gated = gate(server, [case("a", "Classic", "seal?"), case("b", "Nova", "seal?")], "--repeats", 3)
    histories = {tuple(message["content"] for message in body["messages"]) for body in server.requests}
    assert (gated.code, len(server.requests)) == (0, 12)
    assert sorted(history[0] for history in histories if len(history) == 3) == ["Classic"] * 3 + ["Nova"] * 3


def test_a_check_sees_only_its_own_turn(gate, chat_server):
    server = chat_server(lambda body: "P-100" if len(said(body)) == 1 else "No idea.")
    gated = gate(server, [case("a", "one", "two", "three?", expect=[{"mentions": "P-100"}])])
    conversation = gated.conversation()
    assert (gated.code, conversation["first_failed_turn"]) == (1, 3)
    assert "diagnosis" not in conversation
    (check,) = conversation["turns"][2]["checks"]
    assert (check["kind"], check["verdict"]) == ("mentions", "fail")
    assert "Turn 3: three?" in gated.out
    assert check["reason"] in gated.out


def test_no_overall_rate_hides_one_failing_case(gate, chat_server):
    cases = [case("bad"), *(case(f"good-{number}") for number in range(9))]
    gated = gate(chat_server(right_unless_asked), cases, "--repeats", 5)
    assert (gated.code, gated.verdicts["bad"]) == (1, "fail")
    assert "Failed in 5 of 5" in gated.out


def test_a_flaky_case_is_named_and_blocks(gate, chat_server):
    replies = itertools.cycle(["right", "wrong"])
    gated = gate(chat_server(lambda body: next(replies)), [case("wobbly")], "--repeats", 4)
    assert (gated.code, gated.verdicts) == (1, {"wobbly": "flaky"})
    assert "Flaky (1)\n  wobbly" in gated.out


def test_a_wording_that_always_fails_is_a_failure_and_not_flaky(gate, chat_server):
    worded = case("a")
    worded["turns"][0]["also_said"] = ["bad wording"]
    gated = gate(chat_server(right_unless_asked), [worded], "--repeats", 2)
    played = [
        (conversation["wording"], conversation["verdict"])
        for conversation in gated.report["cases"][0]["conversations"]
    ]
    assert played == [(0, "pass"), (0, "pass"), (1, "fail"), (1, "fail")]
    assert gated.verdicts == {"a": "fail"}


def test_known_failures_do_not_block_are_shown_and_are_pointed_out_once_they_pass(gate, chat_server):
    cases = [case("good"), case("bad", known_failure="Ticket 7"), case("mended", known_failure="Ticket 8")]
    gated = gate(chat_server(right_unless_asked), cases)
    assert gated.code == 0
    assert "Known failures (1)\n  bad\n    Known failure: Ticket 7" in gated.out
    assert "Known failures that now pass (1)\n  mended" in gated.out


@pytest.mark.parametrize(
    ("cases", "options"),
    [([], []), ([case("a", known_failure="Ticket 7")], []), ([case("a")], ["--tag", "unused"])],
)
def test_a_run_without_a_case_that_could_block_is_incomplete(gate, chat_server, cases, options):
    gated = gate(chat_server(right_unless_asked), cases, *options)
    assert (gated.code, gated.report["verdict"]) == (3, "incomplete")
    assert "There was no case" in gated.out


def test_an_error_page_is_no_reply_and_ends_the_conversation(gate, chat_server):
    server = chat_server(
        lambda body: web.Response(status=500, text="unknown part P-100") if len(said(body)) == 2 else "P-100"
    )
    cases = [case("a", "1", "2", "3", "4", expect=[], always=[{"mentions": "P-100"}])]
    gated = gate(server, cases, "--retries", 0)
    assert (gated.code, gated.verdicts, len(server.requests)) == (3, {"a": "error"}, 2)
    last = gated.conversation()["turns"][-1]
    assert (last["number"], last["reply"], last["checks"]) == (2, None, [])
    assert "HTTP 500" in gated.out


def test_an_empty_reply_does_not_pass_avoids(gate, chat_server):
    server = chat_server(lambda body: completion(None))
    gated = gate(server, [case("a", expect=[{"avoids": "Nova"}])], "--retries", 0)
    assert (gated.code, gated.verdicts) == (3, {"a": "error"})


def test_a_rate_limit_for_ever_is_retried_a_bounded_number_of_times(gate, chat_server):
    server = chat_server(lambda body: web.Response(status=429, headers={"Retry-After": "0"}))
    assert gate(server, [case("a")], "--retries", 1).code == 3
    assert len(server.requests) == 2


def test_a_refused_parameter_is_dropped_and_shown(gate, chat_server):
    refusal = {"error": {"message": "Unsupported parameter: 'temperature'", "param": "temperature"}}
    server = chat_server(
        lambda body: web.json_response(refusal, status=400) if "temperature" in body else "right"
    )
    gated = gate(server, [case("a")], "--param", "temperature=0.2", "--param", "user=ci")
    assert (gated.code, server.requests[0]["temperature"], server.requests[1]["user"]) == (0, 0.2, "ci")
    assert "temperature" in gated.report["notes"][0]["text"]
    assert "Note: On 1 turn: The server refuses the parameter temperature" in gated.out


def test_a_bad_key_ends_the_run_early_with_one_message(gate, chat_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret-key")
    server = chat_server(lambda body: web.Response(status=401, text="Wrong key sk-very-secret-key"))
    gated = gate(server, [case(f"q{number}") for number in range(50)], "--concurrency", 2)
    assert (gated.code, len(gated.verdicts)) == (3, 50)
    assert len(server.requests) <= 5
    assert "HTTP 401" in gated.report["stopped"]
    assert len(gated.out.splitlines()) < 15
    assert "very-secret" not in gated.out + gated.err + json.dumps(gated.report)


def test_concurrency_is_used_and_not_exceeded(gate, chat_server):
    waiting, seen, full = set(), [], asyncio.Event()

    async def answer(body):
        waiting.add(said(body)[0])
        seen.append(len(waiting))
        if len(waiting) == 3:
            full.set()
        await full.wait()
        await asyncio.sleep(0.01)
        waiting.remove(said(body)[0])
        return "right"

    assert (
        gate(chat_server(answer), [case(f"q{number}") for number in range(12)], "--concurrency", 3).code == 0
    )
    assert max(seen) == 3


@pytest.mark.parametrize("cap", [["--token-cap", 30], ["--cost-cap", 20, "--price-in", 1_000_000]])
def test_a_cap_stops_further_turns_and_leaves_the_run_incomplete(gate, chat_server, cap):
    server = chat_server(right_unless_asked)
    gated = gate(server, [case("a"), case("b", "1", "2"), case("c")], "--concurrency", 1, *cap)
    assert (gated.code, len(server.requests)) == (3, 2)
    assert gated.verdicts == {"a": "pass", "b": "error", "c": "error"}
    assert "cap" in gated.report["stopped"]


def test_a_cap_that_the_last_turn_reaches_changes_nothing(gate, chat_server):
    gated = gate(chat_server(right_unless_asked), [case("a", "1", "2")], "--token-cap", 30)
    assert (gated.code, gated.report["stopped"]) == (0, None)


def test_a_cap_that_cannot_work_is_pointed_out(gate, chat_server):
    server = chat_server(lambda body: completion("right") | {"usage": None})
    assert "counts no tokens" in gate(server, [case("a")], "--token-cap", 1).err


def test_filters_choose_cases_and_mark_the_run_partial(gate, chat_server):
    server = chat_server(right_unless_asked)
    cases = [case("a", tags=["seals"]), case("b", tags=["prices"]), case("bad")]
    by_tag = gate(server, cases, "--tag", "seals", "--tag", "prices")
    assert (by_tag.code, list(by_tag.verdicts), by_tag.report["partial"]) == (0, ["a", "b"], True)
    assert "PASS (partial)" in by_tag.out
    assert list(gate(server, cases, "--case", "bad").verdicts) == ["bad"]
    assert gate(server, cases).report["partial"] is False


def test_a_rerun_plays_the_failed_and_erred_cases_from_their_first_turn(gate, chat_server, tmp_path):
    cases = [case("good"), case("failed", "hello", "bad"), case("erred")]
    server = chat_server(lambda body: completion("") if said(body) == ["erred"] else right_unless_asked(body))
    earlier = tmp_path / "earlier.json"
    earlier.write_text(json.dumps(gate(server, cases, "--retries", 0).report))
    mended = chat_server(lambda body: "right")
    gated = gate(mended, cases, "--rerun", earlier)
    assert (gated.code, gated.report["partial"]) == (0, True)
    assert sorted(map(said, mended.requests)) == [["erred"], ["hello"], ["hello", "bad"]]


def test_each_key_goes_only_to_its_own_address(gate, chat_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "assistant-key")
    monkeypatch.delenv("CONVLAB_JUDGE_KEY", raising=False)
    server, judge = chat_server(right_unless_asked), chat_server(lambda body: '{"pass": true}')
    options = ("--judge-url", judge.url, "--judge-model", "j", "--repeats", 3)
    gated = gate(server, [case("a", expect=[{"judge": "It is polite."}])], *options, reference="The manual.")
    assert gated.code == 0
    assert server.headers[0]["Authorization"] == "Bearer assistant-key"
    assert "Authorization" not in judge.headers[0]
    assert "temperature" not in server.requests[0]
    assert "is unmeasured" in " ".join(gated.out.split())
    (asked,) = judge.requests
    assert "The manual." in said(asked)[0]


def test_a_negated_judged_check_does_not_pass_when_the_judge_is_broken(gate, chat_server):
    judge = chat_server(lambda body: web.Response(status=500))
    cases = [case("a", expect=[{"not": {"judge": "It is rude."}}])]
    options = ("--judge-url", judge.url, "--judge-model", "j", "--retries", 0)
    gated = gate(chat_server(right_unless_asked), cases, *options)
    assert (gated.code, gated.conversation()["turns"][0]["checks"][0]["verdict"]) == (3, "error")


def test_diagnosis_names_the_cause_in_every_report(gate, chat_server, tmp_path):
    junit, html = tmp_path / "junit.xml", tmp_path / "report.html"
    gated = gate(chat_server(forgetful), [forgotten()], "--diagnose", "--junit", junit, "--html", html)
    assert (gated.code, gated.conversation()["diagnosis"]["cause"]) == (1, "constraint")
    assert "at most" in gated.err
    assert all("Cause (constraint)" in text for text in (gated.out, junit.read_text(), html.read_text()))


def test_diagnosis_keeps_to_the_token_cap_and_leaves_the_verdict_alone(gate, chat_server):
    server = chat_server(forgetful)
    gated = gate(server, [forgotten()], "--diagnose", "--token-cap", 45, "--concurrency", 1)
    assert (gated.code, gated.report["stopped"], len(server.requests)) == (1, None, 3)
    assert gated.conversation()["diagnosis"]["cause"] == "unknown"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_gate_exits_3_and_reports_what_finished(chat_server, tmp_path, number):
    stuck = threading.Event()

    async def answer(body):
        if said(body)[-1] == "hang":
            stuck.set()
            await asyncio.Event().wait()
        return right_unless_asked(body)

    path = write_cases(
        tmp_path / "c.yaml", case("good"), case("bad"), case("half", "1", "hang"), case("never")
    )
    target = ["--base-url", chat_server(answer).url, "--model", "m", "--concurrency", "1"]
    command = [sys.executable, "-X", "importtime", "-m", "convlab", "gate", path, *target]
    home, log = tmp_path / "home", tmp_path / "imports.txt"
    with (
        log.open("w") as imports,
        subprocess.Popen(
            [*command, "--json", tmp_path / "r.json"],
            cwd=ROOT,
            env=os.environ | {"CONVLAB_HOME": str(home)},
            stderr=imports,
        ) as process,
    ):
        assert stuck.wait(120)
        process.send_signal(number)
    cases = json.loads((tmp_path / "r.json").read_text())["cases"]
    assert process.returncode == 3
    assert [case["verdict"] for case in cases] == ["pass", "fail", "error", "error"]
    assert len(cases[2]["conversations"][0]["turns"]) == 1
    assert "aiohttp" in log.read_text()
    assert "django" not in log.read_text()
    assert "jinja2" not in log.read_text()
    assert not home.exists()


def test_a_log_that_is_closed_or_not_utf_8_does_not_change_the_verdict(gate, chat_server, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w", encoding="ascii") as log, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", log)
        assert gate(chat_server(right_unless_asked), [case("a")], suite="Ersatzteile für Pumpen").code == 0
