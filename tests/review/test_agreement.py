import pytest
from hypothesis import given
from hypothesis import strategies as st

from review.services.judge_agreement import Agreement


def test_kappa_of_a_worked_example():
    """Of 50, they agree on 35: 0.7. By chance 0.5 × 0.6 + 0.5 × 0.4 = 0.5. So (0.7 − 0.5) / (1 − 0.5)."""
    assert Agreement(both_yes=20, false_passes=5, false_fails=10, both_no=15).kappa == pytest.approx(0.4)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=30))
def test_kappa_compares_real_disagreement_with_that_of_all_possible_pairings(pairs):
    cells = [(True, True), (False, False), (True, False), (False, True)]
    kappa = Agreement(*map(pairs.count, cells)).kappa

    observed = sum(judge != person for judge, person in pairs)
    by_chance = sum(judge != person for judge, _ in pairs for _, person in pairs)
    assert kappa == (pytest.approx(1 - observed * len(pairs) / by_chance) if by_chance else None)


@pytest.mark.parametrize(
    ("counts", "standing"),
    [
        ({"both_yes": 10, "both_no": 9}, "unmeasured"),
        ({"both_yes": 100, "both_no": 4}, "unmeasured"),
        ({"both_yes": 15, "both_no": 5}, "trusted"),
        ({"both_yes": 95, "false_passes": 5}, "failing"),
        ({"both_yes": 90, "both_no": 7, "false_passes": 3}, "failing"),
        ({"both_yes": 5, "false_fails": 10, "both_no": 10}, "failing"),
        ({"both_yes": 10, "both_no": 10, "unclear": 6}, "failing"),
        ({"unclear": 20}, "failing"),
    ],
)
def test_a_judge_is_good_only_on_enough_of_both_answers(counts, standing):
    assert Agreement(**counts).standing == standing
