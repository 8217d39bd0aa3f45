"""The statistics of small samples."""

from collections.abc import Iterable
from math import comb, sqrt
from statistics import NormalDist, fmean

CHANCE = 0.05  # A difference that luck gives at least this often "could be chance".
_Z = NormalDist().inv_cdf(1 - CHANCE / 2)


def wilson(passed: float, tested: float) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    centre = passed + _Z**2 / 2
    spread = _Z * sqrt(passed * max(0, tested - passed) / tested + _Z**2 / 4)
    scale = tested + _Z**2
    # Rounding would leave the ends a hair inside, and 8 of 8 would be shown as "at most 99%".
    low, high = max(0, (centre - spread) / scale), min(1, (centre + spread) / scale)
    return low if passed else 0, high if passed < tested else 1


def paired_exact(fixed: int, broken: int) -> float:
    """McNemar's exact test: how often a fair coin splits the changed cases at least this unevenly."""
    changed = fixed + broken
    ways = tail = 1
    for heads in range(min(fixed, broken)):
        ways = ways * (changed - heads) // (heads + 1)
        tail += ways
    return min(1.0, 2 * tail / 2**changed)


def pass_hat(scripts: Iterable[tuple[int, int]], k: int) -> float | None:
    """The chance that k tries of a script all pass, from each script's (passed, tested) tries."""
    chances = [comb(passed, k) / comb(tested, k) for passed, tested in scripts if tested >= k]
    return fmean(chances) if chances else None
