"""Slips that would let a gate pass with less tested than its author thinks."""

from itertools import cycle

import pytest

from cases.services.outdated_versions import mark_outdated
from runs.models import Run, RunCase
from runs.reports.stored import report_of
from tests.support import making
from tests.support.chat import said
from tests.support.gate import case, right_unless_asked, run_gate, store_cases, write_cases


@pytest.fixture
def gate(tmp_path, capsys, chat_server):
    server = chat_server(right_unless_asked)

    def run(cases, *options, **file):
        what = [write_cases(tmp_path / "cases.yaml", *cases, **file)] if cases else []
        return run_gate(capsys, tmp_path, *what, "--base-url", server.url, "--model", "m", *options)

    run.server = server
    return run


def notes(gated):
    return " ".join(gated.out.split()).split("Note: ")[1:]


def branching(when):
    inner = {"user": "More?", "also_said": ["Anything else?"], "expect": [{"mentions": "right"}]}
    script = case("a")
    script["turns"][0]["branches"] = [{"when": [{"mentions": when}], "turns": [inner]}]
    return script


def constrained():
    script = case("a", "I have a Classic.")
    script["turns"][0]["sets"] = ["Classic"]
    return script


def pumps(other_group):
    return [{"name": "Classic", "group": "variant"}, {"name": "Nova", "group": other_group}]


@pytest.mark.parametrize(("mark", "code"), [(False, 1), ("no", 1), (" ", 1), (True, 0), ("No fix yet", 0)])
def test_a_denied_known_failure_excuses_nothing(gate, mark, code):
    assert gate([case("good"), case("bad", known_failure=mark)]).code == code


def test_a_wording_in_a_branch_that_was_not_taken_is_named(gate):
    gated = gate([branching("never")])
    [warning] = gated.report["cases"][0]["warnings"]
    assert warning.startswith("Turn 1.1.1: The wording “Anything else?” was never said")
    assert "never said" in " ".join(gated.out.split())
    assert notes(gate([branching("right")])) == []


@pytest.mark.django_db(transaction=True)
def test_a_stored_gate_names_the_unsaid_wording_too(gate):
    store_cases(branching("never"))
    assert "never said" in notes(gate([], "--suite", "Pumps"))[0]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("stored", [False, True])
def test_a_conversation_that_never_said_its_wording_is_no_pass_of_it(gate, stored, tmp_path):
    """The wording fails the one time that it is said, so the case has failed and is not merely flaky."""
    script = branching("sometimes")
    script["turns"][0]["branches"][0]["turns"][0]["also_said"] = ["Anything bad?"]
    openings = cycle(["right, sometimes", "right"])
    gate.server.answer = lambda body: right_unless_asked(body) if said(body)[1:] else next(openings)
    options = ["--repeats", 2, "--concurrency", 1, "--html", tmp_path / "report.html"]
    gated = gate([], "--suite", store_cases(script).name, *options) if stored else gate([script], *options)
    played = [
        (conversation["wording"], conversation["unsaid"], conversation["verdict"])
        for conversation in gated.report["cases"][0]["conversations"]
    ]
    assert sorted(played) == [(0, False, "pass"), (0, False, "pass"), (1, False, "fail"), (1, True, "pass")]
    assert gated.verdicts == {"a": "fail"}
    assert [run_case.verdict for run_case in RunCase.objects.all()] == ["fail"] * stored
    assert "As written (wording 2 was never said)" in (tmp_path / "report.html").read_text()


@pytest.mark.django_db(transaction=True)
def test_a_forbidden_call_that_the_target_could_not_show_is_named(gate, tmp_path, capsys):
    careful = case("a", expect=[{"not": {"calls": "refund"}}])
    assert "not set up for tool calls" in notes(gate([careful]))[0]
    store_cases(careful)
    making.target(gate.server.url, tools=[{"type": "function", "function": {"name": "refund"}}])
    assert notes(run_gate(capsys, tmp_path, "--suite", "Pumps", "--target", "Assistant")) == []


@pytest.mark.parametrize(
    ("check", "named"),
    [
        ({"calls": {"name": "refund", "times": 0}}, True),
        ({"not": {"calls_in_order": ["refund", "verify"]}}, True),
        ({"any_of": [{"not": {"calls": "refund"}}, {"mentions": "sorry"}]}, True),
        ({"any_of": [{"calls": "refund"}, {"avoids": "sorry"}]}, False),
        ({"warn": {"calls": "refund"}}, False),
    ],
)
def test_every_way_to_forbid_a_call_is_named_where_none_could_be_seen(gate, check, named):
    gated = gate([case("a", overall=[check])])
    assert (gated.code, "not set up for tool calls" in " ".join(notes(gated))) == (0, named)


def branching_on(*conditions):
    script = case("a")
    inner = {"user": "More?", "expect": [{"mentions": "right"}]}
    script["turns"][0]["branches"] = [{"when": when, "turns": [inner]} for when in conditions]
    return script


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("stored", [False, True])
def test_a_condition_that_cannot_be_tested_is_an_error(gate, stored):
    script = branching_on([{"field": {"name": "handover", "is": True}}], [{"mentions": "right"}])
    gated = gate([], "--suite", store_cases(script).name) if stored else gate([script])
    assert (gated.code, len(gate.server.requests)) == (3, 1)
    assert "no path to a field handover" in gated.report["cases"][0]["conversations"][0]["error"]


def test_a_condition_that_does_not_decide_the_way_need_not_be_testable(gate):
    script = branching_on([{"cites": "a"}, {"mentions": "never"}], [{"mentions": "right"}], [{"cites": "b"}])
    gated = gate([script])
    assert (gated.code, notes(gated), len(gate.server.requests)) == (0, [], 2)


def test_a_branch_that_was_left_out_in_doubt_is_named(gate):
    gate.server.answer = lambda body: "That is right. It might be refundable."
    [note] = notes(gate([branching_on([{"affirms": "refundable"}])], language="en"))
    assert "the rules were unsure of “Must affirm refundable”" in note


@pytest.mark.django_db(transaction=True)
def test_cases_that_do_not_know_a_newer_rival_are_counted(gate):
    suite = store_cases(constrained(), case("b"))
    assert notes(gate([], "--suite", "Pumps")) == []
    suite.terms.create(name="Nova Plus", group="variant")
    mark_outdated(suite)
    assert notes(gate([], "--suite", "Pumps"))[0].startswith("1 case is checked with older terms")


def test_a_constraint_that_a_mistyped_group_left_without_rival_is_named(gate):
    assert "Classic has no rival" in notes(gate([constrained()], terms=pumps("varaint")))[0]
    assert notes(gate([constrained()], terms=pumps("variant "))) == []


def test_groups_that_differ_only_in_letter_case_are_refused(gate):
    gated = gate([constrained()], terms=pumps("Variant"))
    assert (gated.code, "differ only in letter case" in gated.err) == (2, True)


@pytest.mark.parametrize(
    ("check", "warned"),
    [
        ({"avoids": "right, wrong"}, True),
        ({"avoids": "right | wrong"}, True),
        ({"avoids": "right\nwrong"}, True),
        ({"min_words": 0}, True),
        ({"avoids": "1,5 mm"}, False),
        ({"avoids": "Sorry, I cannot help"}, False),
    ],
)
def test_a_check_that_would_hardly_ever_fail_is_named(gate, check, warned):
    gated = gate([case("a", expect=[check])])
    assert (gated.code, bool(notes(gated))) == (0, warned)


def test_many_warnings_are_counted_instead_of_listed(gate):
    shown = notes(gate([case(f"c{n}", expect=[{"min_words": 0}]) for n in range(13)]))
    assert (len(shown), "3 more" in shown[-1]) == (11, True)


def test_a_mistyped_tag_is_not_hidden_by_a_right_one(gate):
    cases = [case("a", tags=["smoke"]), case("bad", tags=["safety"])]
    gated = gate(cases, "--tag", "smoke", "--tag", "saftey")
    assert (gated.code, "Did you mean “safety”?" in gated.err) == (2, True)


def test_a_file_without_cases_is_named(gate, tmp_path):
    gated = gate([case("a")], write_cases(tmp_path / "emptied.yaml"))
    assert gated.report["warnings"][0].endswith("emptied.yaml has no case.")


def test_an_empty_system_prompt_is_refused(gate, tmp_path):
    (tmp_path / "prompt.txt").write_text("\n")
    gated = gate([case("a")], "--system-prompt", tmp_path / "prompt.txt")
    assert (gated.code, "prompt.txt is empty" in gated.err) == (2, True)


@pytest.mark.django_db(transaction=True)
def test_a_draft_that_a_stored_gate_leaves_out_is_counted(gate):
    making.case(store_cases(case("a")), "new", {"user": "Hello"}, frozen=False)
    assert gate([], "--suite", "Pumps").report["warnings"] == [
        "1 draft was not played, since it is not frozen."
    ]
    assert "“new” is only a draft" in gate([], "--suite", "Pumps", "--case", "new").err


@pytest.mark.django_db(transaction=True)
def test_the_warnings_of_a_stored_gate_do_not_follow_the_suite(gate):
    suite = store_cases(constrained())
    gate([], "--suite", "Pumps")
    suite.terms.create(name="Nova Plus", group="variant")
    mark_outdated(suite)
    making.case(suite, "new", {"user": "Hello"}, frozen=False)
    gate([], "--suite", "Pumps")
    suite.cases.filter(key="new").delete()

    def warnings():
        return [len(report_of(run).about.warnings) for run in Run.objects.order_by("id")]

    assert warnings() == [0, 2]
    suite.cases.update(behind=False)
    assert warnings() == [0, 2]


@pytest.mark.django_db(transaction=True)
def test_a_mistyped_tag_is_named_where_some_cases_have_none(gate):
    store_cases(case("a", tags=["smoke"]), case("b"))
    gated = gate([], "--suite", "Pumps", "--tag", "smoke", "--tag", "smoek")
    assert (gated.code, "Did you mean “smoke”" in gated.err) == (2, True)
