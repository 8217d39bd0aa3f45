from cases.checks.results import check_reply
from cases.transcript import Reply
from tests.support.pumps import last_step


def said(reply, *turns, **fields):
    step = last_step(*turns, **fields)
    return [
        (result.verdict, str(result)) for result in check_reply(step.checks, Reply(text=reply), step.context)
    ]


def test_results_come_as_expect_then_always_then_constraints():
    turns = {"sets": ["Classic"]}, {"expect": [{"about": "Classic"}]}
    assert said("S-120, not S-520", *turns, always=[{"max_words": 9}]) == [
        ("fail", "Must be about Classic: gives S-520, which belongs to Nova"),
        ("pass", "Must have at most 9 words: has 5 words"),
        ("fail", "Must keep to Classic: gives S-520, which belongs to Nova"),
    ]


def test_a_constraint_stands_until_a_rival_is_set_or_its_group_is_cleared():
    both = {"sets": ["Classic", "shaft seal"]}
    assert last_step(both, {}, {}).context.standing == ("Classic", "shaft seal")
    assert last_step(both, {"sets": ["Nova"]}).context.standing == ("shaft seal", "Nova")
    assert last_step(both, {"clears": ["variant"]}).context.standing == ("shaft seal",)
    assert last_step(both, {"clears": ["seal"], "sets": ["shaft seal"]}).context.standing == (
        "Classic",
        "shaft seal",
    )


def test_allows_lets_one_rival_through_for_one_turn():
    allowing = {"sets": ["Classic"], "allows": ["Nova"]}
    assert said("S-520", allowing) == [
        ("pass", "Must keep to Classic: points to Nova, which this turn allows")
    ]
    assert said("Nova Plus", allowing) == [("fail", "Must keep to Classic: names Nova Plus")]
    assert said("Nova", allowing, {}) == [("fail", "Must keep to Classic: names Nova")]


def test_a_group_is_settled_from_when_the_user_points_to_it_until_it_is_cleared():
    def verdict(*turns):
        return said("Take S-510.", *turns, {"expect": [{"assumes_no": "variant"}]})[0][0]

    assert verdict({"user": "Which O-ring?"}) == "fail"
    assert verdict({"user": "Mine takes S-520."}) == "pass"
    assert verdict({"sets": ["Nova"]}) == "pass"
    assert verdict({"sets": ["Nova"]}, {"clears": ["variant"]}) == "fail"
    assert verdict({"sets": ["Classic"]}, {"clears": ["variant"], "user": "Now my Nova."}) == "pass"
