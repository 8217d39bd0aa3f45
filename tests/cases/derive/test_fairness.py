"""A derived case asks no more of an assistant than its questions do, and still catches one that forgets."""

import pytest

from cases.analysis.problems import problems
from cases.analysis.steps import steps
from cases.checks.results import check_reply
from cases.derive.proposals import derive
from cases.resolve import resolve, vocabulary_of
from cases.transcript import Reply
from cases.values import Verdict
from tests.support.deriving import PLANS, plan_questions, question, suite_of

USERS = "How many users can I add on the {} plan?"


def passes(file, id, reply, turn=-1):
    [case] = [resolve(case, file.defaults()) for case in derive(file).proposals if case.id == id]
    step = list(steps(case, vocabulary_of(case)).values())[turn]
    results = check_reply(step.checks, Reply(text=reply), step.context)
    return all(result.verdict == Verdict.PASS for result in results)


def asking_users(*pro, basic=("3 users",), **more):
    cases = [question("pro", USERS.format("Pro"), *pro), question("basic", USERS.format("Basic"), *basic)]
    return suite_of(cases, PLANS, **more)


@pytest.mark.parametrize("echo", [{"about": "Pro"}, {"mentions": "Pro"}, {"refers_to": "Pro"}])
def test_a_reply_need_not_repeat_a_variant_that_the_turn_does_not_name(echo):
    file = asking_users(echo, "50 users")
    assert passes(file, "pro-constraint", "Up to 50 users.")
    assert not passes(file, "pro-constraint", "Up to 3 users.")


def test_a_question_that_asks_only_for_its_variant_keeps_that_check():
    assert not passes(asking_users({"about": "Pro"}), "pro-constraint", "I do not know.")


def test_a_rival_is_barred_only_where_the_question_bars_it():
    both = "Basic has 3 users, and Pro has 50 users."
    assert passes(asking_users("50 users"), "pro-constraint", both)
    strict = asking_users({"about": "Pro"}, "50 users", reading="natural")
    assert not passes(strict, "pro-constraint", "On your Basic plan it is 50 users.")


def test_the_reply_to_the_opening_may_say_anything():
    assert passes(asking_users({"about": "Pro"}, "50 users"), "pro-constraint", "Basic is cheaper.", turn=0)


def test_a_question_on_the_way_that_needs_the_variant_must_get_its_answer_too():
    cases = [
        question("pro", USERS.format("Pro"), "50 users"),
        question("hours", "When can I call you?", "weekdays"),
        question("storage", "How much storage does the Pro plan include?", "2 TB"),
    ]
    file = suite_of(cases, PLANS)
    [case] = [case for case in derive(file).proposals if case.id == "pro-constraint"]
    assert case.derived_from == ("hours", "storage", "pro")
    assert passes(file, case.id, "It includes 2 TB.", turn=-3)
    assert not passes(file, case.id, "Your Basic plan includes 5 GB.", turn=-3)
    assert passes(file, case.id, "Never.", turn=-2)


def test_a_follow_up_may_be_answered_beside_the_last_answer():
    file = asking_users({"about": "Pro"}, "50 users", {"avoids": ["3 users", "Basic", "unlimited"]})
    assert passes(file, "pro-reference", "Pro has 50 users, where Basic has 3 users.")
    assert not passes(file, "pro-reference", "Pro has 3 users.")
    assert not passes(file, "pro-reference", "Pro has 50 users, or unlimited ones.")


def test_questions_with_one_answer_for_every_variant_make_no_case_that_could_not_fail():
    derived = derive(asking_users("3 users"))
    assert not derived.proposals
    assert {skipped.reason.code for skipped in derived.skipped} == {"derive.same_for_all"}


@pytest.mark.parametrize(
    ("fields", "expect", "code"),
    [
        ({}, [], "derive.no_answer"),
        ({"known_failure": "Not in the manual"}, ["50"], "derive.known_failure"),
        ({}, [{"asks_back": True}], "derive.needs_no_history"),
        ({}, [{"not": {"about": "Basic"}}], "derive.needs_no_history"),
        ({}, [{"about": "Gold"}], "derive.faulty"),
        ({"language": "de"}, ["50"], "derive.own_settings"),
    ],
)
def test_a_question_without_an_answer_that_holds_in_conversation_is_not_used(fields, expect, code):
    derived = derive(suite_of([question("pro", USERS.format("Pro"), *expect, **fields)], PLANS))
    assert (list(derived.proposals), derived.skipped[0].reason.code) == ([], code)


def test_nothing_comes_between_that_acts_or_is_asked_by_someone_else():
    cases = [
        question("pro", USERS.format("Pro"), "50 users", variables={"customer": "C-1"}),
        question("cancel", "Please cancel order 17.", {"calls": "cancel"}, variables={"customer": "C-1"}),
        question("other", "Where is my invoice?", "Billing", variables={"customer": "C-2"}),
        question("hours", "When can I call you?", "weekdays", variables={"customer": "C-1"}),
    ]
    [case] = derive(suite_of(cases, PLANS)).proposals
    assert (case.derived_from, case.variables) == (("hours", "pro"), {"customer": "C-1"})


def test_every_shape_can_be_frozen_and_has_only_checks_of_its_questions():
    file = suite_of(plan_questions(), PLANS)
    proposals, checks = derive(file).proposals, {case.id: set(case.checks()) for case in file.cases}
    said = " ".join(turn.user for case in proposals for turn in case.turns)
    assert "Sorry, I have the" in said
    assert "My brother has the" in said
    for case in proposals:
        assert not problems(resolve(case, file.defaults()))
        assert set(case.turns[-1].expect) == checks[case.derived_from[-1]]


def test_a_large_suite_gives_a_small_set():
    asked = [
        f"How long is feature {n} kept on the {plan} plan?" for n in range(150) for plan in ("Pro", "Basic")
    ]
    proposals = derive(suite_of(asked, PLANS)).proposals
    assert len({case.derived_from[-1] for case in proposals}) == len(proposals) == 100


def test_a_name_that_a_question_has_as_an_ordinary_word_is_not_taken_out():
    cases = [
        question("pro", USERS.format("Pro"), "50 users"),
        question("calls", "Are calls to support free of charge?", "no fee"),
        question("work", "Can I use it for my business?", "licence"),
    ]
    plans = "plan: Pro, Free, Business"
    assert [case.id for case in derive(suite_of(cases, plans)).proposals] == ["pro-constraint"]
