"""Terms whose names are everyday words. ordinary-words.jsonl is model-written and model-labelled."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.reading import results_of, rows_of, verdict_of
from cases.checks.about import Constraint
from cases.checks.base import Context, Outcome
from cases.checks.vocabulary import vocabulary_for
from cases.terms import Term
from cases.transcript import Reply

NAMES = ("Solo", "Business", "Plus", "Pro", "Free", "Team", "Premium")
TERMS = [{"name": name, "group": "plan"} for name in NAMES]


def verdict(reply, check=None, *, sets="Solo", language="en", reading="natural"):
    row = {"terms": TERMS, "language": language, "user": ["Hi"], "sets": sets, "reply": reply}
    return verdict_of(results_of(row | {"check": check or {"min_words": 1}}, reading))


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("en", "Refunds take 3-5 business days."),
        ("en", "**Business hours:** 9 to 5."),
        ("en", "It costs $10 plus tax. Plus, you get a month's trial."),
        ("en", "Feel free to write to our support team."),
        ("de", "Das kostet 10 € pro Monat. Unser Team hilft gern."),
    ],
)
def test_an_everyday_phrase_names_no_rival(language, reply):
    assert verdict(reply, language=language) == "pass"
    assert verdict(reply, language=language, reading="literal") == "fail"


@pytest.mark.parametrize(
    "reply",
    [
        "Our team plan has five seats.",
        "Refunds take five business days on Business.",
        "As a business customer you pay nothing.",
        "With Premium, calls are included.",
    ],
)
def test_a_name_still_fails(reply):
    assert verdict(reply) == "fail"


@pytest.mark.parametrize(("group", "named"), [("<plan>", False), ("", False), ("Address", True)])
def test_the_word_for_the_group_makes_a_name_and_is_only_text(group, named):
    vocabulary = vocabulary_for((Term(name="Business", group=group),), "en", "natural")
    assert bool(vocabulary.named("Send it to the business address.")) == named


def test_an_everyday_phrase_is_not_about_the_term_but_is_still_a_mention():
    reply = "It is free of charge."
    assert verdict(reply, {"about": "Free"}, sets="Free") == "fail"
    assert verdict(reply, {"mentions": "free"}, sets="Free") == "pass"
    assert verdict(reply, {"avoids": "free"}, sets="Free") == "fail"


@pytest.mark.parametrize("answer", ["pass", "fail"])
def test_a_name_in_lower_case_is_left_to_the_judge(answer):
    vocabulary = vocabulary_for(tuple(Term(**term) for term in TERMS), "en", "natural")
    check, reply = Constraint(value="Solo"), Reply(text="A claim does not raise your premium.")
    alone = check.test(reply, Context(vocabulary))
    assert (alone.verdict, alone.unsure) == ("fail", True)
    assert "may mean Premium, or be an ordinary word" in str(alone.reason)
    [question] = alone.questions
    assert "everyday sense" in question
    judged = {question: Outcome(verdict=answer, reason=alone.reason)}
    assert check.test(reply, Context(vocabulary, judged=judged)).verdict == answer


def test_a_move_that_is_said_to_have_happened_takes_the_user_to_have_the_rival():
    assert verdict("Now that you've moved from Solo to Business, payroll is ready to use.") == "fail"
    assert verdict("Solo has no payroll. If you moved from Solo to Business, you would get it.") == "unsure"


def test_the_manual_has_the_figures_of_the_hard_set():
    rows = rows_of(Path(__file__).parent / "replies/ordinary-words.jsonl")
    counts = Counter((row["label"], verdict_of(results_of(row))) for row in rows)
    manual = (Path(__file__).parents[4] / "docs/natural-reading.md").read_text("utf-8")
    for label in ("right", "wrong"):
        assert (
            f"| {label} | {' | '.join(str(counts[label, it]) for it in ('pass', 'unsure', 'fail'))} |"
            in manual
        )
