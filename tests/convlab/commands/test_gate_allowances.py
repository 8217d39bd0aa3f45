"""`excuses`, `until`, `--need`, `--baseline` and `--fail-fast`, on files and on a stored suite."""

import json
from collections import Counter
from datetime import UTC, datetime

import pytest
from aiohttp import web

from cases.models import Suite
from tests.support.chat import said
from tests.support.gate import case, run_gate, store_cases, write_cases

pytestmark = pytest.mark.django_db(transaction=True)

TWO = [{"mentions": "red"}, {"mentions": "round"}, {"avoids": "sorry"}]


class Gate:
    """`replies` has, by the user's words, what the assistant says in turn. None is an outage."""

    def __init__(self, folder, capsys, chat_server, stored):
        self.folder, self.capsys, self.stored = folder, capsys, stored
        self.server = chat_server(self._answer)
        self.baseline = folder / "baseline.json"

    def _answer(self, body):
        words = said(body)[-1]
        replies = self.replies.get(words, ["right"])
        reply = replies[self.asked[words] % len(replies)]
        self.asked[words] += 1
        return web.Response(status=400) if reply is None else reply

    def __call__(self, cases, *arguments, keep=False, **replies):
        """With no cases, those of the last call."""
        self.replies, self.asked = replies, Counter()
        if cases and self.stored:
            Suite.objects.filter(name="Pumps").update(name=f"Old {Suite.objects.count()}")
            self.what = ["--suite", store_cases(*cases).name]
        elif cases:
            self.what = [write_cases(self.folder / "cases.yaml", *cases)]
        where = ["--base-url", self.server.url, "--model", "m", "--concurrency", 1]
        gated = run_gate(self.capsys, self.folder, *self.what, *where, *arguments)
        if keep:
            self.baseline.write_text(json.dumps(gated.report))
        return gated


@pytest.fixture(params=["files", "stored"])
def gate(request, tmp_path, capsys, chat_server):
    return Gate(tmp_path, capsys, chat_server, request.param == "stored")


def standings(gated):
    return {entry["id"]: entry["standing"] for entry in gated.report["cases"]}


def test_an_excuse_covers_its_checks_and_no_other(gate):
    def known(id, *excuses, **more):
        return case(id, "hello", id, expect=TWO, known_failure="Later", excuses=list(excuses), **more)

    branching = known("branching", {"turn": "2", "kind": "mentions"})
    branching["turns"][0]["branches"] = [{"when": [{"min_words": 1}], "turns": [{"user": "inside"}]}]
    cases = [
        known("covered", {"turn": "2", "kind": "mentions"}),
        known("kind", {"turn": "2", "kind": "mentions"}),
        known("turn", {"turn": "1", "kind": "mentions"}),
        known("second", {"turn": "2", "kind": "mentions", "nth": 1}),
        known("end", {"turn": "2"}, overall=[{"mentions": "bye"}]),
        known("whole", {"turn": "overall"}, overall=[{"mentions": "bye"}]),
        branching,
    ]
    gated = gate(cases, kind=["sorry"], second=["red"], whole=["red round"])
    blocked = dict.fromkeys(("kind", "turn", "second", "end"), "fail")
    assert standings(gated) == {"covered": "known", "whole": "known", "branching": "known", **blocked}
    assert gated.report["cases"][0]["excuses"] == [{"turn": "2", "kind": "mentions"}]
    assert "x The whole conversation: Must mention bye" in gated.out


def test_an_excuse_holds_on_its_last_day_and_then_blocks_whatever_the_baseline(gate):
    today = datetime.now(UTC).astimezone().date().isoformat()
    cases = [case("a", known_failure="Later", until=today), case("b")]
    assert gate(cases, keep=True, a=["wrong"]).code == 0
    cases[0]["until"] = "2020-01-31"
    ended = gate(cases, "--baseline", gate.baseline, a=["wrong"])
    assert (ended.code, "excused until 2020-01-31, and blocks again" in ended.out) == (1, True)


def test_need_lets_failed_tries_through_and_never_an_error(gate):
    replies = {
        "enough": ["right", "wrong", "right"],
        "few": ["right", "wrong", "wrong"],
        "down": ["right", "right", None],
        "open": ["right", "wrong", None],
    }
    gated = gate([case(id) for id in replies], "--repeats", 3, "--need", 2, **replies)
    assert gated.verdicts == {"enough": "pass", "few": "flaky", "down": "error", "open": "error"}
    assert "Passed with failed tries (1)" in gated.out
    assert "FAIL (need 2 of 3)" in gated.out
    assert gate(None, "--repeats", 2, "--need", 3).code == 2


def test_need_holds_for_each_wording(gate):
    worded = case("a")
    worded["turns"][0]["also_said"] = ["b"]
    assert gate([worded], "--repeats", 3, "--need", 1, b=["wrong"]).verdicts == {"a": "fail"}


def test_a_baseline_excuses_the_same_checks_only(gate):
    cases = [case(id, expect=TWO) for id in ("same", "fewer", "more", "other", "broke", "down", "changed")]
    before = {"fewer": ["no"], "broke": ["red round"]}
    gate(cases, keep=True, **{entry["id"]: ["red"] for entry in cases} | before)
    cases[-1] = case("changed", expect=[TWO[0], {"mentions": "oval"}])
    now = {"more": ["red sorry"], "other": ["round"], "down": [None]}
    gated = gate(cases, "--baseline", gate.baseline, **{entry["id"]: ["red"] for entry in cases} | now)
    new = dict.fromkeys(("more", "other", "broke", "changed"), "fail")
    assert standings(gated) == {"same": "still_failing", "fewer": "still_failing", "down": "error", **new}

    green = gate(cases[:1], "--baseline", gate.baseline, same=["red"])
    assert (green.code, "PASS (against a baseline) 1 case is still failing" in green.out) == (0, True)
    assert "read by this command" in gate(None, "--baseline", gate.baseline, "--json", gate.baseline).err


def test_a_try_that_the_baseline_let_through_does_not_excuse_a_failing_case(gate):
    options = ["--repeats", 2, "--need", 1]
    assert gate([case("a")], *options, keep=True, a=["right", "wrong"]).code == 0
    assert gate(None, *options, "--baseline", gate.baseline, a=["wrong"]).code == 1


def test_a_report_without_digests_serves_as_a_baseline(gate):
    report = gate([case("a", expect=TWO)], a=["red"]).report
    del report["cases"][0]["conversations"][0]["turns"][0]["checks"][1]["digest"]
    gate.baseline.write_text(json.dumps(report))
    codes = [gate(None, "--baseline", gate.baseline, a=[reply]).code for reply in ("red", "round")]
    assert codes == [0, 1]


def test_fail_fast_begins_with_the_last_failure_and_passes_over_what_is_excused(gate):
    cases = [case("known", known_failure="Later"), *(case(f"c{number}") for number in range(40))]
    last = ["--json", gate.folder / "last.json"]
    gate(cases, *last, known=["wrong"], c39=["wrong"])
    assert gate(None, *last, "--fail-fast", known=["wrong"], c39=["wrong"]).code == 1
    assert next(iter(gate.asked)) == "c39"
    assert len(gate.asked) < 41
    assert "first case that blocks" in json.loads(last[1].read_text())["stopped"]
    assert gate(None, "--fail-fast", known=["wrong"]).code == 0


def test_every_gate_goes_by_last_time_for_its_order_and_its_cost(gate):
    options = ["--json", gate.folder / "last.json", "--price-in", 1000, "--price-out", 2000]
    first = gate([case("a"), case("b"), case("c")], *options, c=["wrong"])
    assert "Calls to expect: 3 for the assistant." in first.err and "rough guess" in first.err
    second = gate(None, *options)
    assert list(gate.asked) == ["c", "a", "b"]
    assert "Cost to expect: 0.045 to 0.075, going by" in second.err and "cost 0.0600" in second.out


def test_warnings_and_checks_on_the_whole_conversation_stand_in_every_report(gate):
    cases = [
        case("warned", expect=[{"min_words": 1}, {"warn": {"mentions": "please"}}]),
        case("whole", overall=[{"mentions": "goodbye"}, {"warn": {"mentions": "thanks"}}]),
    ]
    paths = {name: gate.folder / name for name in ("junit", "html", "markdown")}
    gated = gate(cases, *(part for name, path in paths.items() for part in (f"--{name}", path)))
    for text in (gated.out, *(path.read_text() for path in paths.values())):
        assert "Warning in case warned. Turn 1: Must mention please" in text
        assert "Warning in case whole. The whole conversation: Must mention thanks" in text
        assert "The whole conversation: Must mention goodbye" in text
        assert "not all of it tested something" not in text
