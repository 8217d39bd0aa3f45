import pytest

from benchmarks.diagnosis_calls import diagnosed, forgets, reworded, slips_at_the_end, slips_at_the_start


@pytest.mark.parametrize(
    ("answer", "stateless", "calls"),
    [(forgets, True, 27), (reworded(forgets), True, 57), (forgets, False, 72)],
)
async def test_earlier_turns_are_reused_as_far_as_that_is_safe(answer, stateless, calls):
    assert await diagnosed(answer, 1, stateless=stateless) == ({"constraint": 1}, calls)


@pytest.mark.parametrize("answer", [slips_at_the_end, reworded(slips_at_the_start)])
async def test_a_flaky_assistant_is_still_found_out(answer):
    assert (await diagnosed(answer, 40))[0] == {"unstable": 40}


async def test_replays_end_once_one_has_passed():
    assert await diagnosed(lambda history, user, chance: "12 euros.", 1) == ({"unstable": 1}, 12)
