"""Holding calls back, below the limits that were set, to what a provider turns out to allow.

Several refusals stop all calls for a while. Then they go evenly, at the rate at which they had been accepted.
From there each refusal trims the rate and each answer raises it a little, so that few are refused. Workers
need no word with each other: each hears the refusals of its own share.

It only delays. Whether a call is sent again is for `retries` to decide.
"""

import asyncio
import math
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from runs.targets.allowance import Allowance, allowance_in
from runs.targets.failures import LONGEST_WAIT, Answer, Failure

_ANSWERS_A_REFUSAL = 70  # At which the rate stays as it is.
_RECENT = 10  # The calls that show how often it refuses, or those of the last second if they are more.
_FIRST_STOP, _FURTHER_STOP, _DESPITE_REST = 0.07, 0.6, 0.8  # The share of those that is refused.
_SLOWEST = 0.2  # Calls a second. A provider that allows fewer says how long to wait.
_MINUTE = 60  # The longest period over which a limit is worth following.
_REMEMBERED = 2000  # Calls.
# An overloaded server refuses at any rate. After so many refusals in vain, it is left alone for so long.
_PATIENCE, _REST = 30, 5 * _MINUTE


@dataclass(slots=True)
class _Call:
    number: int
    sent: float
    refused: bool = False


class Throttle:
    """It holds nothing back until a provider has refused several calls, or says that it is about to."""

    def __init__(self) -> None:
        self._queue = asyncio.Lock()
        self._calls: deque[_Call] = deque(maxlen=_REMEMBERED)  # Since the last stop.
        self._count = 0
        self._told: tuple[_Call, Allowance] | None = None  # By the headers of the newest answer.
        self._rate: float | None = None  # Calls a second.
        self._floor = 0.0  # Only a stop takes the rate below this.
        self._in_vain = 0.0  # Refusals at that floor or in stops, less one for every twenty answers.
        self._stop: tuple[float, float] | None = None  # When it began, and the pause that was asked for.
        self._futile_pause = 0.0  # The last one, if nothing has been accepted since.
        self._shut_out = False  # Waiting has not helped, so a run must be left to end by its retries.
        self._stopped_at = self._refused_at = self._left_at = self._held_until = self._rest_until = -math.inf

    async def wait(self) -> None:
        """Returns when the next call may go."""
        async with self._queue:
            while (pause := self._free_at() - _now()) > 1e-4 or self._stop:
                if self._stop and self._held_until - _now() <= 1e-4:
                    self._resume(*self._stop)
                else:
                    await asyncio.sleep(min(pause, 1))  # An answer may bring better news meanwhile.
            # A busy loop wakes late, which must not add up to a lower rate.
            self._left_at = _now() + max(pause, -0.5 / self._rate) if self._rate else _now()

    async def watch(self, request: Callable[[], Awaitable[Answer]]) -> Answer:
        """Send a request, and learn from what comes back."""
        self._count += 1
        self._calls.append(call := _Call(self._count, _now()))
        try:
            answer = await request()
        except Failure as failure:
            if failure.passing and failure.answer and failure.answer.status == 429:
                self._slow_down(call, failure.wait)
            raise
        self._speed_up()
        allowance = allowance_in(answer.headers, _now() - call.sent)
        if allowance and not (self._told and self._told[0].number > call.number):
            self._told = (call, allowance) if allowance.seconds <= LONGEST_WAIT else None
        return answer

    def _free_at(self) -> float:
        free_at = max(self._held_until, self._left_at + 1 / self._rate) if self._rate else self._held_until
        if not self._told:
            return free_at
        call, allowance = self._told
        # A rate knows our share of what trickles back. And a window's last seconds are mostly rounding.
        if self._rate if allowance.refills > 1 else allowance.seconds <= 2:
            return free_at
        return max(free_at, call.sent + allowance.seconds_until(self._count + 1 - call.number))

    def _speed_up(self) -> None:
        self._in_vain, self._shut_out = max(self._in_vain - 1 / 20, 0), False
        # A rate that holds no call back must not grow, or it would take many refusals to come down.
        if self._rate and self._queue.locked():
            # The longer nothing is refused, the likelier that there is much more room.
            calm = (_now() - self._refused_at) / min(max(100 / self._rate, 2), 30)
            self._rate += _step(self._rate) * min((1 + calm**2) / _ANSWERS_A_REFUSAL, 1)

    def _slow_down(self, call: _Call, asked: float) -> None:
        call.refused = True
        self._refused_at = now = _now()
        if self._stop or self._shut_out or call.sent < self._stopped_at:
            return
        if self._must_stop():
            self._stop = (now, asked)
            self._held_until = now + max(asked, 1, 2 * self._futile_pause)
            self._in_vain += 3
        elif self._rate:
            self._rate = max(self._rate - _step(self._rate), self._floor)
            self._in_vain += self._rate == self._floor
            if asked > 1:  # One second may be a moment, rounded up.
                self._held_until = max(self._held_until, now + asked)
        if self._in_vain > _PATIENCE:
            self._rate = self._stop = None
            self._in_vain, self._rest_until = 0, now + _REST

    def _must_stop(self) -> bool:
        since, recent, refused = _now() - 1, 0, 0
        for call in reversed(self._calls):
            if recent >= _RECENT and call.sent < since:
                break
            recent, refused = recent + 1, refused + call.refused
        share = _FURTHER_STOP if self._rate else _DESPITE_REST if _now() < self._rest_until else _FIRST_STOP
        return refused >= max(3, recent * share)

    def _resume(self, stopped_at: float, asked: float) -> None:
        """Only after the pause is it known which of the calls that were on their way were refused."""
        accepted = [call for call in self._calls if not call.refused and call.sent > stopped_at - _MINUTE]
        if accepted:
            # From one stop to the next, a provider has given just what it allows in that time.
            unbroken = self._stopped_at > stopped_at - _MINUTE and len(self._calls) < _REMEMBERED
            seconds = stopped_at - (self._stopped_at if unbroken else accepted[0].sent)
            # Other workers may have had more than their share this once.
            self._rate = max(len(accepted) / max(seconds, asked, 1), (self._rate or 0) / 4, _SLOWEST)
            self._floor, self._futile_pause = max(self._rate / 2, _SLOWEST), 0
        elif self._rate and (pause := self._held_until - stopped_at) < _MINUTE / 2:
            self._futile_pause = pause
        else:
            self._rate, self._shut_out = None, True
            self._in_vain = self._futile_pause = 0
        self._stop, self._stopped_at, self._refused_at = None, stopped_at, _now()
        self._calls.clear()


def _step(rate: float) -> float:
    """Half a call a second for each refusal halves the excess every second, whatever the rate."""
    return min(0.5, rate / 10)


def _now() -> float:
    return asyncio.get_running_loop().time()
