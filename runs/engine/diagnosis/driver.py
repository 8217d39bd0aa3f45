"""Conducts studies in memory. The workers do the same with rows: see `runs.services.diagnoses.advance`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from cases.script import Case
from runs.engine.diagnosis.finding import Finding
from runs.engine.diagnosis.lab import Order, Study, key_of
from runs.engine.diagnosis.rounds import DEFAULT_CAP, StudyProgress, next_round
from runs.engine.played import Played

Play = Callable[[Case], Awaitable[Played]]
"""Plays a script as a fresh conversation. It is called many times at once, and sets its own limit."""


def greatest_cost(studies: Sequence[Study]) -> int:
    return sum(study.greatest_cost for study in _distinct(studies).values())


async def conduct(studies: Sequence[Study], play: Play, *, cap: int = DEFAULT_CAP) -> list[Finding]:
    """The finding of each study. Equal ones, as from the repeats of a run, are conducted once."""
    going = {name: StudyProgress(study, {}, 0) for name, study in _distinct(studies).items()}
    findings: dict[str, Finding] = {}
    while going:
        orders = {}
        for name, progress in zip(list(going), next_round(list(going.values()), cap), strict=True):
            if isinstance(progress, Finding):
                findings[name] = progress
                del going[name]
            elif progress:
                orders[name] = progress
        cap -= sum(order.cost for order in orders.values())
        advanced = await asyncio.gather(
            *(_carry_out(order, going[name], play) for name, order in orders.items())
        )
        going.update(zip(orders, advanced, strict=True))
    return [findings[repr(study)] for study in studies]


async def _carry_out(order: Order, progress: StudyProgress, play: Play) -> StudyProgress:
    played = await asyncio.gather(*(play(order.script) for _ in range(order.times)))
    key = key_of(order.script)
    tries = {**progress.tries, key: [*progress.tries.get(key, ()), *played]}
    return StudyProgress(progress.study, tries, progress.spent + order.cost)


def _distinct(studies: Sequence[Study]) -> dict[str, Study]:
    return {repr(study): study for study in studies}  # A script holds dictionaries, so it has no hash.
