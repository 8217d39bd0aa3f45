"""Conducts studies in memory. The workers do the same with rows: see `runs.services.diagnoses.advance`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from cases.script import Case
from runs.engine.diagnosis.finding import Finding
from runs.engine.diagnosis.lab import Order, Study, key_of
from runs.engine.diagnosis.rounds import DEFAULT_CAP, StudyProgress, next_round
from runs.engine.played import Played, PlayedTurn

Play = Callable[[Case], Awaitable[Played]]
"""Plays a script as a fresh conversation. It is called many times at once, and sets its own limit."""

Resume = Callable[[Case, Sequence[PlayedTurn]], Awaitable[Played]]
"""The same from turns that were already played, for an assistant that keeps nothing between turns."""


def greatest_cost(studies: Sequence[Study]) -> int:
    return sum(study.greatest_cost for study in _distinct(studies).values())


async def conduct(
    studies: Sequence[Study], play: Play, *, resume: Resume | None = None, cap: int = DEFAULT_CAP
) -> list[Finding]:
    """The finding of each study. Equal ones, as from the repeats of a run, are conducted once."""
    going = {name: StudyProgress(study, {}, 0) for name, study in _distinct(studies).items()}
    findings: dict[str, Finding] = {}
    while going:
        orders = {}
        steps = next_round(list(going.values()), cap, resumable=resume is not None)
        for name, progress in zip(list(going), steps, strict=True):
            if isinstance(progress, Finding):
                findings[name] = progress
                del going[name]
            elif progress:
                orders[name] = progress
        cap -= sum(order.cost for order in orders.values())
        advanced = await asyncio.gather(
            *(_carry_out(order, going[name], play, resume) for name, order in orders.items())
        )
        going.update(zip(orders, advanced, strict=True))
    return [findings[repr(study)] for study in studies]


async def _carry_out(
    order: Order, progress: StudyProgress, play: Play, resume: Resume | None
) -> StudyProgress:
    played = await asyncio.gather(
        *(resume(order.script, start) if resume and start else play(order.script) for start in order.starts)
    )
    key = key_of(order.script)
    tries = {**progress.tries, key: [*progress.tries.get(key, ()), *played]}
    return StudyProgress(progress.study, tries, progress.spent + order.cost)


def _distinct(studies: Sequence[Study]) -> dict[str, Study]:
    return {repr(study): study for study in studies}  # A script holds dictionaries, so it has no hash.
