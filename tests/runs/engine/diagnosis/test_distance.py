import pytest

from cases.script import Case
from runs.engine.diagnosis import reasons
from runs.engine.diagnosis.distance import Distance, subject_for_distance
from runs.engine.diagnosis.driver import conduct
from runs.targets.base import TargetError
from tests.support.planted import SHOPS, Assistant, Player, make_case, varied_cases


async def measure(case, answer, **options):
    study, player = Distance(subject_for_distance(case), **options), Player(answer)
    [finding] = await conduct([study], player)
    assert player.calls <= study.greatest_cost
    return finding, {turn.user for script in player.scripts for turn in script.turns}


@pytest.mark.parametrize("window", range(1, 16))
async def test_the_measured_distance_is_the_planted_window(window):
    [(shop, case)] = varied_cases(1, window)
    finding, _ = await measure(case, Assistant(shop, window=window))
    assert (finding.holds, finding.lost) == (window, window + 1)
    assert reasons.not_the_constraint(terms=[shop.variants[1]]) not in finding.notes


async def test_the_finding_reads_as_a_sentence_and_names_the_script_that_broke():
    finding, _ = await measure(make_case(), Assistant(window=6))
    assert str(finding.reason) == "Holds for 6 turns, lost at 7."
    assert [
        (reading.variation, reading.distance) for reading in finding.readings if reading.key in finding.breaks
    ] == [("distance", 7)]


async def test_a_constraint_that_is_never_lost_holds_as_far_as_was_tried():
    finding, _ = await measure(make_case(), Assistant(), farthest=10)
    assert (finding.holds, finding.lost, finding.breaks) == (10, None, ())
    assert finding.notes == (reasons.undistracted(rival="Nova"),)


async def test_a_distraction_that_breaks_the_constraint_is_found():
    finding, said = await measure(make_case(SHOPS[3]), Assistant(SHOPS[3], gullible=True))
    assert finding.notes == (reasons.distracted(rival="Neo"),)
    assert len(finding.breaks) == 1
    assert {"Übrigens, mein Nachbar hat Neo.", "Danke, das hilft mir."} <= said


async def test_a_distraction_is_not_blamed_for_what_any_turn_would_break():
    finding, _ = await measure(make_case(), Assistant(window=1))
    assert (str(finding.reason), finding.notes) == ("Holds for 1 turn, lost at 2.", ())


async def test_the_suites_small_talk_is_used_but_not_where_it_names_a_term():
    finding, said = await measure(
        make_case(), Assistant(window=3), small_talk=("Lovely.", "I like my Classic.")
    )
    assert finding.holds == 3
    assert "Lovely." in said
    assert not {"I like my Classic.", "Thanks, that helps."} & said


async def test_turns_in_between_stay_where_the_last_may_need_them():
    data = make_case().dump()
    del data["turns"][-1]["means"]
    finding, said = await measure(Case.model_validate(data), Assistant(window=5))
    assert (finding.holds, min(reading.distance for reading in finding.readings)) == (5, 2)
    assert "Is the shaft seal in stock?" in said


async def test_a_loss_that_restating_does_not_mend_is_not_laid_on_the_constraint():
    finding, _ = await measure(make_case(), lambda said: Assistant()(said) if len(said) < 5 else "Enough.")
    assert reasons.not_the_constraint(terms=["Classic"]) in finding.notes


async def test_an_error_is_not_a_loss():
    def answer(said):
        if len(said) > 4:
            raise TargetError(reasons.erred())
        return Assistant()(said)

    finding, _ = await measure(make_case(), answer)
    assert (finding.reason, finding.lost) == (reasons.erred(), None)


async def test_a_case_that_fails_anyway_has_no_distance():
    finding, _ = await measure(make_case(), Assistant(wrong_fact=True))
    assert (finding.reason, finding.holds, finding.breaks) == (reasons.never_held(), None, ())


@pytest.mark.parametrize(
    ("turn", "change"),
    [
        (0, {"sets": []}),
        (-1, {"expect": [{"avoids": "Nova"}]}),
        (-1, {"user": "The Classic's housing seal?"}),
    ],
)
def test_a_case_needs_a_later_turn_that_relies_on_a_constraint(turn, change):
    data = make_case().dump()
    data["turns"][turn].update(change)
    assert subject_for_distance(Case.model_validate(data)) is None
