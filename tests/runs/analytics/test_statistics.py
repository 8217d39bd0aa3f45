import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, hypergeom

from runs.analytics.statistics import paired_exact, pass_hat, wilson
from runs.analytics.tables import percent

counts = st.integers(0, 3000) | st.integers(0, 12)


@given(counts, counts)
def test_the_interval_is_scipys_wilson_interval(passed, failed):
    if tested := passed + failed:
        expected = binomtest(passed, tested).proportion_ci(method="wilson")
        assert wilson(passed, tested) == pytest.approx(tuple(expected), abs=1e-12)


@given(counts, counts)
def test_the_paired_test_is_scipys_exact_binomial_test(fixed, broken):
    expected = binomtest(fixed, fixed + broken).pvalue if fixed + broken else 1
    assert paired_exact(fixed, broken) == pytest.approx(expected, rel=1e-6, abs=1e-200)


@given(st.integers(0, 10), st.integers(0, 10), st.integers(1, 10))
def test_pass_hat_k_is_the_chance_of_drawing_only_passes(passed, failed, k):
    tested = passed + failed
    expected = pytest.approx(hypergeom.pmf(k, tested, passed, k)) if tested >= k else None
    assert pass_hat([(passed, tested)], k) == expected


def test_rounding_hides_neither_one_failure_nor_one_pass():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1, None)] == [
        "0%",
        "1%",
        "50%",
        "99%",
        "100%",
        "–",
    ]


def test_the_interval_reaches_the_end_when_all_or_none_passed():
    assert {(wilson(0, tested)[0], wilson(tested, tested)[1]) for tested in range(1, 200)} == {(0, 1)}
