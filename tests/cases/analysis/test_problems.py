import pytest

from cases.analysis.problems import problems, term_problems
from cases.resolve import resolve
from cases.script import Scenario, SuiteDefaults
from cases.terms import Term
from tests.support.pumps import TERMS, case_of


def texts(script):
    return [
        str(problem)
        for problem in problems(resolve(script, SuiteDefaults(language="en", terms=TERMS)), TERMS)
    ]


def test_a_case_needs_turns_and_a_check():
    assert texts(case_of()) == ["The case has no turns."]
    assert "no check" in texts(case_of({"sets": ["Nova"]}))[0]
    assert texts(case_of({}, always=[{"about": "Nova"}])) == []


@pytest.mark.parametrize(
    ("turn", "text"),
    [
        ({"user": " "}, "Turn 1: The user says nothing."),
        ({"sets": ["classic"]}, "Turn 1: There is no term “classic”. Did you mean “Classic”?"),
        ({"allows": ["Zephyr"]}, "Turn 1: There is no term “Zephyr”."),
        (
            {"expect": [{"about": "O-ring"}]},
            "Turn 1: There is no term “O-ring”. Did you mean “housing seal”?",
        ),
        ({"clears": ["Nova"]}, "Turn 1: There is no group of terms “Nova”. Did you mean “variant”?"),
        (
            {"sets": ["Nova", "Classic"]},
            "Turn 1: Nova and Classic are rivals, so only one of them can be set.",
        ),
        ({"branches": [{"when": [], "turns": [{"user": ""}]}]}, "Turn 1.1.1: The user says nothing."),
        (
            {"branches": [{"when": [{"not": {"judge": "It asks."}}], "turns": []}]},
            "Turn 1: Branch 1 depends on the judge. Only rules may choose a branch.",
        ),
    ],
)
def test_a_turns_problem_is_named_with_its_place(turn, text):
    assert texts(case_of(turn, always=[{"min_words": 1}])) == [text]


def test_a_scenario_needs_no_check_but_known_names():
    assert texts(Scenario(id="s", goal="Order")) == []
    assert texts(Scenario(id="s", goal="Order", reached_when=[{"assumes_no": "seals"}])) == [
        "There is no group of terms “seals”. Did you mean “seal”?"
    ]


def test_terms_must_be_distinct_and_findable():
    assert term_problems(TERMS) == []
    assert term_problems(
        [*TERMS, Term(name="Nova"), Term(name="Mini", group="variant", signs=["s110", "-"])]
    ) == [
        "There is more than one term “Nova”.",
        "“s110” points to both Classic and its rival Mini.",
        "“-” holds nothing to look for.",
    ]
