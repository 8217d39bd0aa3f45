"""Diagnoses and their trials, arranged for the templates."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from runs.engine.diagnosis.finding import Cause, Mark, Reading, Variation
from runs.engine.played import PlayedTurn
from runs.models import Conversation, Diagnosis, Run
from runs.worker.presence import is_unattended

_LOOKS = {
    Cause.CONSTRAINT: ("pin-off", "fail"),
    Cause.REFERENCE: ("unlink", "fail"),
    Cause.BOTH: ("layers", "fail"),
    Cause.HISTORY: ("history", "fail"),
    Cause.KNOWLEDGE: ("book-x", "accent"),
    Cause.UNSTABLE: ("circle-dot-dashed", "flaky"),
    Cause.UNKNOWN: ("circle-help", "pending"),
}


@dataclass(frozen=True)
class Badge:
    cause: Cause
    count: int = 0

    @property
    def icon(self) -> str:
        return _LOOKS[self.cause][0]

    @property
    def tone(self) -> str:
        return _LOOKS[self.cause][1]


def badge_of(diagnosis: Diagnosis) -> Badge | None:
    named = diagnosis.cause and diagnosis.kind != Diagnosis.Kind.DISTANCE
    return Badge(Cause(diagnosis.cause)) if named else None


@dataclass(frozen=True)
class Exhibit:
    """An experiment with the try that shows its outcome best."""

    reading: Reading
    tries: list[tuple[int, Mark]]  # The conversation's id, and its mark.
    mark: Mark  # Of the try that is shown.
    earlier: list[PlayedTurn]
    last: list[PlayedTurn]


def exhibits(diagnosis: Diagnosis) -> list[Exhibit]:
    ids = defaultdict(list)
    for pk, key in diagnosis.experiments.order_by("pk").values_list("pk", "key"):
        ids[key].append(pk)
    chosen = []
    for reading in _telling(diagnosis):
        tries = list(zip(ids[reading.key], reading.marks, strict=False))
        # Where the tries differ, one of each kind stands side by side.
        firsts = {mark: pk for pk, mark in reversed(tries)}
        chosen += [(reading, tries, pk) for pk in sorted(firsts.values())]
    rows = Conversation.objects.prefetch_related("turns").in_bulk([pk for _, _, pk in chosen])
    played = [(reading, tries, dict(tries)[pk], rows[pk].played_turns()) for reading, tries, pk in chosen]
    return [Exhibit(reading, tries, mark, turns[:-1], turns[-1:]) for reading, tries, mark, turns in played]


def _telling(diagnosis: Diagnosis) -> list[Reading]:
    """Of the distances that were tried, only the two between which the constraint is lost."""
    finding, readings = diagnosis.finding_value(), diagnosis.reading_values()
    if not (finding and finding.holds):
        return list(readings)
    edge = (finding.holds, finding.lost)
    distances = [
        reading
        for reading in readings
        if reading.variation == Variation.DISTANCE and reading.distance in edge
    ]
    others = [reading for reading in readings if reading.variation != Variation.DISTANCE]
    return sorted(distances, key=lambda reading: reading.distance) + others


@dataclass(frozen=True)
class Going:
    """How far an unfinished trial has come."""

    run: Run
    diagnoses: int
    concluded: int
    calls: int
    most_calls: int
    unattended: bool


def going(run: Run) -> Going | None:
    if run.finished_at:
        return None
    rows = run.diagnoses.aggregate(
        count=Count("id"),
        done=Count("id", filter=~Q(cause="")),
        calls=Sum("spent"),
        most=Sum("greatest_cost"),
    )
    most = min(rows["most"], run.diagnoses.values_list("cap", flat=True)[0])
    return Going(run, rows["count"], rows["done"], rows["calls"], most, is_unattended(run))
