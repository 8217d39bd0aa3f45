"""Noticing that a target is plainly down, so that a run ends early with one message."""

from cases.reasons import Reason
from runs.targets.base import TargetError

_IN_A_ROW = 3  # One lost connection among many replies is bad luck, and no cause to end a run.


class Breaker:
    """Hears how one target fares in one run. Once `reason` is set, it stays."""

    def __init__(self) -> None:
        self.reason: Reason | None = None
        self._downs = 0

    def down(self, error: TargetError) -> None:
        self._downs += 1
        if self._downs >= _IN_A_ROW and not self.reason:
            self.reason = error.reason

    def replied(self) -> None:
        self._downs = 0
