import json

import pytest
from aiohttp import web

from cases.models import Suite
from runs.models import Run
from tests.support.chat import said
from tests.support.gate import case, right_unless_asked, run_gate, store_cases, write_cases

pytestmark = pytest.mark.django_db(transaction=True)


def answer(body):
    return web.Response(status=400) if said(body)[-1] == "down" else right_unless_asked(body)


def branching(word):
    branch = {"when": [{"mentions": word}], "turns": [{"user": "inside", "expect": [{"min_words": 1}]}]}
    made = case("branching", "first", "last")
    made["turns"][0]["branches"] = [branch]
    return made


@pytest.fixture
def server(chat_server):
    return chat_server(answer)


@pytest.fixture
def gate(tmp_path, capsys, server):
    """`gate(cases, "--replay", gate.earlier)`. The report of the last call with `keep` is the earlier one."""

    def run(cases, *arguments, target=False, stored=False, keep=False):
        what = [write_cases(tmp_path / "cases.yaml", *cases)]
        if stored:
            Suite.objects.filter(name="Pumps").update(name=f"Old {Suite.objects.count()}")
            what = ["--suite", store_cases(*cases).name]
        server.requests.clear()
        where = ["--base-url", server.url, "--model", "m"] if target or keep else []
        gated = run_gate(capsys, tmp_path, *what, *where, *arguments)
        if keep:
            run.earlier.write_text(json.dumps(gated.report))
        return gated

    run.earlier = tmp_path / "earlier.json"
    return run


@pytest.mark.parametrize("stored", [False, True])
def test_a_replay_reuses_what_fits_and_a_target_plays_just_the_rest(gate, server, stored):
    gate([case("bad"), case("reworded"), case("down"), branching("never")], keep=True)
    mended = case("bad", expect=[{"mentions": "wrong"}])
    today = [mended, case("reworded", "anew"), case("down"), branching("right"), case("new")]

    alone = gate([mended], "--replay", gate.earlier, stored=stored)
    assert (alone.code, alone.conversation()["replayed"], alone.report["usage"]["tokens_in"]) == (0, True, 0)
    assert "PASS (replayed)" in alone.out

    without = gate(today, "--replay", gate.earlier, stored=stored)
    assert (without.code, list(without.verdicts.values())) == (3, ["pass", *["error"] * 4])
    assert [entry["conversations"][0]["replayed"] for entry in without.report["cases"]] == [
        True,
        *[False] * 4,
    ]
    assert "Turn 1 was reworded" in without.report["cases"][1]["conversations"][0]["error"]
    assert server.requests == []

    mixed = gate(today, "--replay", gate.earlier, target=True, stored=stored)
    assert list(mixed.verdicts.values()) == ["pass", "pass", "error", "pass", "pass"]
    assert {said(body)[0] for body in server.requests} == {"anew", "down", "first", "new"}
    assert "1 of 5 conversations reuse replies" in " ".join(mixed.out.split())
    assert [run.replayed for run in Run.objects.all()] == [True] * 3 * stored


def test_a_replay_takes_every_try_of_its_report(gate, server):
    server.answer = lambda body: "right" if len(server.requests) < 3 else "wrong"
    gate([case("a")], "--repeats", 3, "--concurrency", 1, keep=True)
    assert gate([case("a")], "--replay", gate.earlier).verdicts == {"a": "flaky"}


def test_tool_calls_and_reply_times_are_replayed_too(gate):
    gate([case("a")], keep=True)
    report = json.loads(gate.earlier.read_text())
    report["cases"][0]["conversations"][0]["turns"][0] |= {"seconds": 9, "tool_calls": [{"name": "stock"}]}
    gate.earlier.write_text(json.dumps(report), encoding="utf-16")  # As PowerShell saves it.
    turn = gate([case("a", expect=[{"calls": "stock"}, {"max_seconds": 5}])], "--replay", gate.earlier)
    assert [check["verdict"] for check in turn.conversation()["turns"][0]["checks"]] == ["pass", "fail"]


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"cases": [{"id": "a"}]}', "[" * 10_000])
def test_what_is_no_report_is_bad_usage(gate, content):
    gate.earlier.write_text(content)
    gated = gate([case("a")], "--replay", gate.earlier)
    assert (gated.code, "is not one" in gated.err) == (2, True)


def test_a_replay_without_a_target_keeps_its_source_and_cannot_diagnose(gate):
    gate([case("a")], keep=True)
    assert "read by this command" in gate([case("a")], "--replay", gate.earlier, "--html", gate.earlier).err
    assert "needs a TARGET" in gate([case("a")], "--replay", gate.earlier, "--diagnose").err
