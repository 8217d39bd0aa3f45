"""A provider that answers 429 beyond its allowance, and calls to it on a simulated clock."""

import asyncio
import math
import random
import selectors
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from runs.targets.base import Secrets
from runs.targets.failures import Answer, Failure, refusal
from runs.targets.redaction import Redactor
from runs.targets.retries import persist
from runs.targets.throttle import Throttle

T = TypeVar("T")


@dataclass
class Provider:
    """Allows `limit` calls in `period` seconds: by the clock, in any such span, or from a bucket."""

    kind: str  # "fixed", "sliding" or "bucket".
    limit: int
    period: float = 1
    headers: bool = False
    stray: float = 0  # The share that it refuses for no reason.
    accepted: int = 0
    refused: int = 0
    _times: deque[float] = field(default_factory=deque)
    _full_at: float = 0
    _chance: random.Random = field(default_factory=lambda: random.Random(0))

    async def answer(self) -> Answer:
        await asyncio.sleep(0.01)
        now = asyncio.get_running_loop().time()
        left, free_in, whole_in = self.take(now)
        await asyncio.sleep(0.01)
        if left < 0 or self._chance.random() < self.stray:
            self.refused += 1
            asked = {"Retry-After": str(max(1, math.ceil(free_in)))}
            raise refusal(Answer(429, asked, "Too many requests.", {}), Redactor(Secrets()))
        self.accepted += 1
        await asyncio.sleep(self._chance.uniform(0.13, 0.23))
        return Answer(200, self._said(left, whole_in) if self.headers else {}, "", {})

    def _said(self, left: int, whole_in: float) -> dict[str, str]:
        if self.kind != "bucket":
            return {"x-ratelimit-remaining": str(left), "x-ratelimit-reset": str(math.ceil(whole_in))}
        said = {"limit": str(self.limit), "remaining": str(left), "reset": f"{whole_in:.3f}s"}
        return {f"x-ratelimit-{name}-requests": value for name, value in said.items()}

    def take(self, now: float) -> tuple[int, float, float]:
        """The calls left, -1 if this one is refused; the seconds until it would pass, and until all would."""
        if self.kind == "bucket":
            gap = self.period / self.limit
            debt = max(self._full_at - now, 0) + gap
            if debt > self.period:
                return -1, debt - self.period, 0
            self._full_at = now + debt
            return int((self.period - debt) / gap), 0, debt
        start = now - now % self.period if self.kind == "fixed" else now - self.period
        while self._times and self._times[0] < start:
            self._times.popleft()
        whole_in = start + self.period - now if self.kind == "fixed" else self.period
        if len(self._times) >= self.limit:
            return -1, whole_in if self.kind == "fixed" else self._times[0] - start, 0
        self._times.append(now)
        return self.limit - len(self._times), 0, whole_in


class Figures(NamedTuple):
    seconds: float
    used: float  # Of the allowance in that time.
    refused: float  # Of all requests.
    lost: int  # Calls that ran out of retries.


def measure(provider: Provider, *, workers: int = 1, calls: int = 1200, follow: bool = True) -> Figures:
    """32 conversations at once, shared among the workers, each call with three retries.

    Without `follow`, there is nothing but those retries.
    """
    lost = 0

    async def converse(throttle: Throttle, waiting: Iterator[int]) -> None:
        nonlocal lost
        for _ in waiting:
            try:
                attempt = partial(throttle.watch, provider.answer) if follow else provider.answer
                await persist(attempt, retries=3, pace=throttle.wait if follow else None)
            except Failure:
                lost += 1

    async def play() -> float:
        waiting, throttles = iter(range(calls)), [Throttle() for _ in range(workers)]
        await asyncio.gather(*(converse(throttles[number % workers], waiting) for number in range(32)))
        return asyncio.get_running_loop().time()

    random.seed(0)  # For the pauses between tries.
    seconds = on_a_simulated_clock(play)
    used = provider.accepted / (provider.limit * max(1, seconds / provider.period))
    return Figures(seconds, min(used, 1), provider.refused / (provider.accepted + provider.refused), lost)


class _Clock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[Any]:
        self.now += timeout or 0
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._simulated = _Clock()
        super().__init__(self._simulated)

    def time(self) -> float:
        return self._simulated.now


def on_a_simulated_clock(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """Its event loop jumps ahead wherever it would sleep."""
    with asyncio.Runner(loop_factory=_Loop) as runner:
        return runner.run(work())
