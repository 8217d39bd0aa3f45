from cases.analysis.suggestions import for_reply, for_user, to_allow
from tests.support.pumps import last_step

CLASSIC = {"user": "I have the older variant.", "sets": ["Classic"]}


def labels(offers):
    return [str(offer) for offer in offers]


def test_a_term_in_the_users_text_is_offered_as_constraint_and_as_reference():
    offers = for_user(last_step({"user": "I have the older variant."}))
    assert labels(offers) == ["Keep to Classic from here on", "Must refer to Classic"]
    assert (offers[0].field, offers[0].value) == ("sets", "Classic")


def test_a_turn_that_sets_a_term_is_not_offered_its_rival():
    assert for_user(last_step({"user": "A Classic, no Nova.", "sets": ["Classic"]})) == []


def test_a_changed_mind_is_offered_as_the_new_constraint():
    assert labels(for_user(last_step(CLASSIC, {"user": "Sorry, a Nova."}))) == ["Keep to Nova from here on"]


def test_a_follow_up_without_a_term_is_offered_what_came_up_before():
    step = last_step(CLASSIC, {"user": "Which shaft seal?"}, {"user": "And the other one?"})
    assert labels(for_user(step, ["See the handbook."])) == [
        "Must refer to manual",
        "Must refer to shaft seal",
        "Must refer to housing seal",
    ]


def test_a_follow_up_with_a_meaning_is_offered_just_that():
    step = last_step({"user": "Which shaft seal?"}, {"user": "And the other?", "means": "Which O-ring?"})
    assert labels(for_user(step)) == ["Must refer to housing seal"]


def test_a_replys_terms_and_signs_are_offered_as_checks_that_it_passes():
    assert labels(for_reply(last_step(CLASSIC, {}), "The O-ring is **S 120**.")) == [
        "Must be about housing seal",
        "Must refer to housing seal",
        "Must mention housing seal",
        "Must be about Classic",
        "Must mention S-120",
    ]


def test_what_the_turn_already_checks_is_not_offered_again():
    step = last_step({"expect": [{"mentions": ["shaft seal", "oil"]}]})
    assert labels(for_reply(step, "A shaft seal and an O-ring.")) == ["Must mention housing seal"]


def test_a_rival_in_the_reply_is_offered_to_avoid_or_to_allow():
    step = last_step(CLASSIC, {})
    assert labels(for_reply(step, "Take S-520.")) == ["Must avoid S-520"]
    assert labels(to_allow(step, "Take S-520.")) == ["Allow Nova in this reply"]


def test_a_rival_in_the_turn_or_a_right_example_is_offered_until_it_is_allowed():
    turn = {
        "user": "Would the Nova's fit?",
        "expect": [{"refers_to": "shaft seal"}],
        "examples": {"right": ["The shaft seal, not the O-ring."], "wrong": ["Nova Plus"]},
    }
    assert [offer.value for offer in to_allow(last_step(CLASSIC, turn))] == ["Nova", "housing seal"]
    assert to_allow(last_step(CLASSIC, {**turn, "allows": ["Nova", "housing seal"]})) == []


def test_the_other_one_is_first_taken_for_the_rival_of_what_was_just_asked():
    step = last_step({"user": "Which seals?"}, {"user": "Which shaft seal?"}, {"user": "And the other one?"})
    offers = for_user(step, ["The Classic has a shaft seal and a housing seal."])
    assert labels(offers)[0] == "Must refer to housing seal"
