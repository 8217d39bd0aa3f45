from cases.analysis.examples import try_examples
from cases.analysis.steps import steps
from tests.support.pumps import VOCABULARY, case_of, last_step


def test_examples_are_held_to_own_checks_always_and_earlier_constraints():
    examples = {
        "right": ["Take S-120.", "S-120, not S-520."],
        "wrong": ["S-120, sorry.", "S-120 is sold out."],
    }
    step = last_step(
        {"sets": ["Classic"]},
        {"expect": [{"mentions": "S-120"}], "examples": examples},
        always=[{"avoids": "sorry"}],
    )
    tried = try_examples(step)
    assert [(example.as_intended, str(example)) for example in tried] == [
        (True, "Accepted, as it should be."),
        (False, "Rejected, though it is right."),
        (True, "Rejected, as it should be."),
        (False, "Accepted, though it is wrong."),
    ]
    assert [(result.kind, result.verdict) for result in tried[1].results] == [
        ("mentions", "pass"),
        ("avoids", "pass"),
        ("constraint", "fail"),
    ]


def test_checks_that_need_more_than_text_are_not_tried():
    expect = [{"not": {"judge": "It is rude."}}, {"calls": "order"}, {"max_seconds": 2}]
    right, wrong = try_examples(
        last_step({"expect": expect, "examples": {"right": ["Yes"], "wrong": ["No"]}})
    )
    assert (right.as_intended, wrong.as_intended) == (True, None)
    assert [check.written() for check in wrong.untried] == expect


def test_an_unknown_term_decides_nothing():
    [tried] = try_examples(last_step({"expect": [{"about": "Klassik"}], "examples": {"right": ["Yes"]}}))
    assert tried.as_intended is None


def test_a_branch_knows_the_turns_that_lead_to_it_and_no_other_branch():
    example = {"user": "Which?", "examples": {"wrong": ["S-110 and the O-ring"]}}
    first = {"when": [], "turns": [{"user": "A Nova", "sets": ["Nova"]}, example]}
    case = case_of({"sets": ["shaft seal"], "branches": [first, {"when": [], "turns": [example]}]}, example)
    broken = {
        place: [result.check.value for result in tried.results if result.verdict == "fail"]
        for place, step in steps(case, VOCABULARY).items()
        for tried in try_examples(step)
    }
    assert broken == {"1.1.2": ["shaft seal", "Nova"], "1.2.1": ["shaft seal"], "2": ["shaft seal"]}
