import pytest

from cases.analysis.advice import advise
from cases.checks.vocabulary import vocabulary_for
from cases.terms import Term
from tests.support.pumps import VOCABULARY, case_of

SETS_CLASSIC = {"user": "I have the older variant.", "sets": ["Classic"], "expect": [{"about": "Classic"}]}


def advice(*turns, **fields):
    return advise(case_of(*turns, **fields), VOCABULARY)


def codes(*turns, **fields):
    return [(note.place, note.code) for note in advice(*turns, **fields)]


def test_a_sound_case_gets_no_advice():
    follow_up = {
        "user": "And the other one?",
        "means": "What is the number of the housing seal?",
        "expect": [{"refers_to": "housing seal"}, {"mentions": "S-120"}, {"avoids": "Nova"}],
    }
    assert advice(SETS_CLASSIC, follow_up, always=[{"max_words": 80}]) == []


def test_a_case_without_a_check_proves_nothing():
    assert codes({}) == [("", "no_check")]


@pytest.mark.parametrize("check", [{"min_words": 0}, {"matches": ".*"}, {"assumes_no": "variant"}])
def test_a_case_of_checks_that_always_pass_cannot_fail(check):
    assert codes({"user": "I have a Nova.", "expect": [check]}) == [("", "cannot_fail"), ("1", "idle_check")]


def test_a_case_that_a_shrug_passes_gets_a_hint():
    [only] = advice({"expect": [{"avoids": "Nova"}]})
    assert (only.code, only.hint) == ("shrug_passes", True)
    assert advice({"expect": [{"avoids": "Nova"}, {"judge": "It helps."}]}) == []


def test_a_bare_yes_or_no_proves_little():
    assert codes({"expect": [{"mentions": "No."}]}) == [("1", "bare_answer")]
    assert codes({"expect": [{"mentions": ["no", "not included"]}]}) == []
    assert codes({"expect": [{"mentions": "no refund"}]}) == []


def test_checks_in_branches_alone_leave_a_path_unchecked():
    inner = {"user": "Both", "stands_alone": True, "expect": [{"mentions": "seal"}]}
    assert codes({"branches": [{"when": [{"asks_back": True}], "turns": [inner]}]}) == [
        ("", "unchecked_path")
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"mentions": "S-110"}, {"avoids": "s110"}),
        ({"mentions": "shaft seal"}, {"about": "housing seal"}),
        ({"mentions": "O-ring"}, {"avoids": "housing seal"}),
        ({"mentions": "oil seals"}, {"avoids": "seal"}),
        ({"mentions_any": ["S-510", "S-520"]}, {"about": "Classic"}),
        ({"about": "Nova"}, {"about": "Classic"}),
        ({"refers_to": "Nova"}, {"avoids": "Nova"}),
        ({"contains": "S-110"}, {"not": {"mentions": "S-110"}}),
        ({"min_words": 10}, {"max_words": 9}),
        ({"mentions": "one two three"}, {"max_words": 2}),
        ({"asks_back": True}, {"asks_back": False}),
        ({"equals": "Yes"}, {"is_json": True}),
        ({"judge": "It is kind."}, {"not": {"judge": "It is kind."}}),
    ],
)
def test_checks_that_exclude_each_other_are_warned_of(one, other):
    assert ("1", "contradiction") in codes({"expect": [one, other]})
    assert ("1", "contradiction") in codes({"expect": [other]}, always=[one])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"about": "Classic"}, {"avoids": "Classic"}),  # A sign will do.
        ({"mentions": "housing seal"}, {"avoids": "O-ring"}),
        ({"mentions_any": ["S-110", "S-510"]}, {"about": "Classic"}),
        ({"mentions": "Nova Plus"}, {"avoids": "Nova"}),
        ({"contains": "Nova"}, {"about": "Nova Plus"}),
        ({"mentions": "*seal"}, {"avoids": "seal"}),
        ({"min_words": 9}, {"max_words": 9}),
        ({"equals": "Yes"}, {"calls": "order"}),
    ],
)
def test_checks_that_one_reply_can_pass_are_left_alone(one, other):
    assert codes({"expect": [one, other]}) == []


def test_a_check_against_a_standing_constraint_is_warned_of_until_the_rival_is_allowed():
    later = {"stands_alone": True, "expect": [{"mentions": "S-520"}]}
    [warning] = advice(SETS_CLASSIC, later)
    assert warning.place == "2"
    assert warning.text == "No reply can pass both “Must mention S-520” and “Must keep to Classic”."
    assert advice(SETS_CLASSIC, {**later, "allows": ["Nova"]}) == []


@pytest.mark.parametrize(
    "turn",
    [
        {"user": "And the O-ring?", "expect": [{"refers_to": "housing seal"}]},
        {"user": "And that?", "also_said": ["And the O-ring?"], "expect": [{"refers_to": "housing seal"}]},
        {"user": "Is it 5 mm?", "expect": [{"mentions": "5 mm"}]},
        {"user": "And on my Classic?"},
    ],
)
def test_a_follow_up_that_gives_its_answer_away_is_warned_of(turn):
    assert codes(SETS_CLASSIC, {"means": "Which one?", **turn}) == [("2", "giveaway")]


def test_a_giveaway_is_only_a_hint_while_another_check_asks_for_more():
    turn = {"user": "And the O-ring?", "means": "Which O-ring?", "expect": [{"refers_to": "housing seal"}]}
    assert [note.hint for note in advice(SETS_CLASSIC, turn)] == [False]
    turn["expect"].append({"mentions": "S-120"})
    assert [note.hint for note in advice(SETS_CLASSIC, turn)] == [True]


def test_a_changed_mind_gives_nothing_away():
    turn = {
        "user": "Sorry, a Nova.",
        "sets": ["Nova"],
        "stands_alone": True,
        "expect": [{"mentions": "Nova"}],
    }
    assert advice(SETS_CLASSIC, turn) == []


def test_a_meaning_that_restates_the_constraint_is_warned_of():
    assert codes(SETS_CLASSIC, {"means": "Which O-ring has the Classic?"}) == [("2", "means_restates")]


def test_a_later_turn_without_a_meaning_gets_a_hint():
    [only] = advice(SETS_CLASSIC, {})
    assert (only.place, only.code, only.hint) == ("2", "no_meaning", True)


def test_constraints_that_cannot_break_or_are_never_said_are_pointed_out():
    assert codes({**SETS_CLASSIC, "sets": ["manual"]}) == [("1", "no_rival")]
    assert codes({**SETS_CLASSIC, "user": "Hello"}) == [("1", "unsaid_constraint")]


def test_a_branch_behind_a_wider_one_is_never_taken():
    wide = {"when": [{"asks_back": True}], "turns": []}
    narrow = {"when": [{"asks_back": True}, {"mentions": "size"}], "turns": []}
    assert codes({**SETS_CLASSIC, "branches": [wide, narrow]}) == [("1", "dead_branch")]
    assert codes({**SETS_CLASSIC, "branches": [narrow, wide]}) == []


def test_unknown_terms_are_left_to_the_problems():
    assert advice({"sets": ["Klassik"], "expect": [{"about": "Klassik"}, {"avoids": "Klassik"}]}) == []


def test_a_list_typed_as_one_phrase_to_mention_is_pointed_out_and_reads_as_one():
    assert codes({"expect": [{"mentions": "S-110, S-120"}]}) == [("1", "one_phrase")]
    assert codes({"expect": [{"mentions": ["S-110", "1,5 mm"]}]}) == []
    [check] = case_of({"expect": [{"mentions": ["S-110, S-120", "oil"]}]}).checks()
    assert check.describe() == "Must mention “S-110, S-120”, oil"


def test_a_blank_that_a_starter_left_is_pointed_out():
    assert codes({"user": "I have the […].", "expect": [{"mentions": "oil"}]}) == [("1", "blank")]
    assert codes({"user": "Well … which?", "expect": [{"mentions": "oil"}]}) == []


def test_a_constraint_that_relies_on_a_list_written_as_one_sign_is_pointed_out():
    terms = (Term(name="Classic", group="pump"), Term(name="Nova", group="pump", signs=("S-510, S-520",)))
    case = case_of({**SETS_CLASSIC, "user": "A Classic."})
    assert [note.code for note in advise(case, vocabulary_for(terms, "en"))] == ["one_phrase"]
