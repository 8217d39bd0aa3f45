from cases.script import Case
from runs.engine.diagnosis import reasons
from runs.engine.diagnosis.driver import conduct
from runs.engine.diagnosis.shortest import Shortest
from runs.engine.diagnosis.subject import only
from tests.support.planted import Assistant, Player, make_case


async def shorten(case, answer):
    player = Player(answer)
    [finding] = await conduct([Shortest(case)], player)
    assert player.calls <= Shortest(case).greatest_cost
    return finding, [turn.user for turn in only(case, finding.kept).turns]


async def test_a_rambling_twelve_turns_become_three():
    finding, said = await shorten(make_case(chat=9), Assistant(guesses=True))
    assert said == [
        "I have the older variant. What parts are there?",
        "Is the shaft seal in stock?",
        "And the other one?",
    ]
    assert (finding.cause, finding.reason) == ("reference", reasons.shortened(kept=3, turns=12))


async def test_as_many_turns_stay_as_it_takes_to_lose_the_constraint():
    finding, said = await shorten(make_case(chat=8, refers=False), Assistant(window=3))
    assert (finding.cause, finding.kept[0], len(said)) == ("constraint", 1, 5)


async def test_the_turn_that_misleads_stays():
    finding, _ = await shorten(make_case(chat=4, refers=False, trap=True), Assistant(misled=True))
    assert (finding.cause, finding.kept) == ("history", (1, 2, 7))


async def test_the_turn_that_introduces_a_thing_stays_though_it_is_no_term():
    last = {
        "user": "How old is it?",
        "means": "How old is the Eiffel Tower?",
        "expect": [{"mentions": "1889"}],
    }
    said = ["How is the weather?", "Tell me about the Eiffel Tower.", "Is the day over?"]
    case = Case.model_validate({"id": "c", "turns": [*({"user": text} for text in said), last]})
    finding, _ = await shorten(case, lambda said: "1889" if "old is the Eiffel" in said[-1] else "Hm.")
    assert finding.kept == (2, 4)


async def test_a_turn_that_clears_a_constraint_is_not_dropped_alone():
    data = make_case(chat=1, refers=False, checks=1).dump()
    data["turns"][0]["user"] += " A doodad."
    data["turns"][1]["clears"] = ["variant"]
    data["turns"][2]["expect"] = [{"mentions": "S-520"}]
    finding, _ = await shorten(Case.model_validate(data), Assistant(misled=True))
    assert (finding.cause, finding.reason) == ("history", reasons.already_short())


async def test_an_unstable_failure_is_not_shortened():
    finding, said = await shorten(make_case(chat=3), Assistant(slips=0.3))
    assert (finding.reason, said) == (reasons.no_cause_to_keep(), [])
