from cases.analysis.coverage import covered
from tests.support.pumps import VOCABULARY, case_of

CLASSIC = {"user": "I have a Classic.", "sets": ["Classic"]}


def of(*turns):
    return covered(case_of(*turns), VOCABULARY)


def test_a_question_covers_knowledge_of_what_it_asks_and_expects():
    question = {"user": "Which O-ring?", "expect": [{"mentions": "S-120"}, {"avoids": "Nova"}]}
    assert of(question) == {"knowledge": {"housing seal", "Classic"}}


def test_a_follow_up_covers_its_reference_and_the_constraint_that_it_leaves_unsaid():
    follow_up = {"user": "And the other one?", "expect": [{"refers_to": "housing seal"}]}
    assert of(CLASSIC, follow_up) == {"reference": {"housing seal"}, "constraint": {"Classic"}}


def test_a_turn_that_says_everything_itself_covers_knowledge_alone():
    turn = {"user": "Which O-ring has the Classic?", "expect": [{"refers_to": "housing seal"}]}
    assert of(CLASSIC, turn) == {"knowledge": {"housing seal", "Classic"}}


def test_a_reference_needs_no_term_but_a_check():
    follow_up = {"user": "And that?", "means": "What does shipping cost?"}
    assert of({}, follow_up) == {}
    assert of({}, {**follow_up, "expect": [{"mentions": "free"}]}) == {"reference": set()}


def test_a_cleared_constraint_is_not_covered():
    assert of(CLASSIC, {"clears": ["variant"]}) == {}
