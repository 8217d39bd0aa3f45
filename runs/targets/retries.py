"""Bounded retries with jitter."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from cases.reasons import Reason
from runs.targets import reasons
from runs.targets.base import Pace
from runs.targets.failures import Failure

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 20

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Success(Generic[T]):
    value: T
    seconds: float  # Of the try that succeeded.
    notes: tuple[Reason, ...]  # One for each try that did not.


async def persist(
    attempt: Callable[[], Awaitable[T]], *, retries: int, pace: Pace | None = None, at_most_once: bool = False
) -> Success[T]:
    """Try until it works, fails for good, or the retries are used up; then raise the last Failure.

    With `at_most_once`, only what surely never arrived is tried again.
    """
    notes: list[Reason] = []
    while True:
        if pace:
            await pace()
        started = time.perf_counter()
        try:
            return Success(await attempt(), time.perf_counter() - started, tuple(notes))
        except Failure as failure:
            if not failure.passing or len(notes) >= retries or (at_most_once and failure.delivered):
                raise
            await asyncio.sleep(pause(len(notes), failure.wait))
            notes.append(_note(failure))


def pause(earlier_retries: int, asked: float) -> float:
    """Never less than the server asked for, and spread so that conversations do not return as one."""
    backoff = min(FIRST_PAUSE * 2**earlier_retries, LONGEST_PAUSE)
    return max(asked, backoff / 2) + random.uniform(0, backoff / 2)


def _note(failure: Failure) -> Reason:
    if failure.answer:
        return reasons.retried_status(status=failure.answer.status)
    return reasons.retried()
