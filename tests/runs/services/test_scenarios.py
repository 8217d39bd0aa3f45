import pytest

from runs.services.scenarios import scenario_from
from tests.support import making

pytestmark = pytest.mark.django_db


def test_a_case_gives_its_wishes_constraint_and_lasting_checks_but_no_answer():
    case = making.case(
        making.suite(),
        "seals",
        {"user": "Shaft seal for my Classic?", "sets": ["Classic"], "expect": [{"mentions": "S-110"}]},
        {
            "user": "And the other one?",
            "means": "Which housing seal?",
            "expect": [{"refers_to": "housing seal"}, {"mentions": "S-120"}, {"avoids": "S-110"}],
        },
        goal="Order both seals",
        always=[{"avoids": "rebate"}],
    )
    made = scenario_from(case)
    assert (made.goal, made.sets, made.habits) == (
        "Order both seals",
        ("Classic",),
        ("says_once", "refers_back"),
    )
    assert made.dump()["reached_when"] == [{"mentions": "S-110"}, {"mentions": "S-120"}, {"avoids": "rebate"}]
    assert "Which housing seal?" in made.facts
    assert "S-1" not in made.facts


def test_what_was_asked_under_a_replaced_constraint_is_left_out():
    case = making.case(
        making.suite(),
        "switch",
        {"user": "Classic seal?", "sets": ["Classic"], "expect": [{"mentions": "S-110"}]},
        {"user": "No, Nova.", "sets": ["Nova"], "expect": [{"mentions": "S-510"}]},
        goal="Get a seal",
    )
    made = scenario_from(case)
    assert (made.sets, made.dump()["reached_when"]) == (("Nova",), [{"mentions": "S-510"}])


def test_an_empty_draft_still_makes_a_scenario():
    assert scenario_from(making.case(making.suite(), "blank", {"user": ""}, frozen=False)).goal == "blank"
