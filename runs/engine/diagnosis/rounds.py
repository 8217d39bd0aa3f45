"""Many studies advance together in rounds, under one cap on calls."""

from collections.abc import Sequence
from dataclasses import dataclass

from runs.engine.diagnosis import reasons
from runs.engine.diagnosis.finding import Finding
from runs.engine.diagnosis.lab import Order, Study, Tries, step

DEFAULT_CAP = 5000


@dataclass(frozen=True, slots=True)
class StudyProgress:
    study: Study
    tries: Tries
    spent: int  # The calls of all that was ordered for it.


def next_round(
    studies: Sequence[StudyProgress], calls_left: int, *, resumable: bool
) -> list[Order | Finding | None]:
    """For each study: what to play now, its finding, or None where it has to wait for a later round.

    Earlier studies reserve all that they may still need, so that a tight cap gives some findings rather than
    many beginnings. If no order is given, every study has its finding.
    """
    steps = [step(study.study, study.tries, resumable=resumable) for study in studies]
    granted: list[Order | Finding | None] = []
    for progress, wanted in zip(studies, steps, strict=True):
        if isinstance(wanted, Finding):
            granted.append(wanted)
        elif wanted.cost <= calls_left:
            granted.append(wanted)
            calls_left -= max(wanted.cost, progress.study.greatest_cost - progress.spent)
        else:
            granted.append(None)
    if any(isinstance(wanted, Order) for wanted in granted):
        return granted
    return [
        step if isinstance(step, Finding) else Finding(reason=reasons.capped(), readings=step.readings)
        for step in steps
    ]
