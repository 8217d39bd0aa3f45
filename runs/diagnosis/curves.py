"""The share of tries that passed at each distance, as places in a drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cases.models import Case
from runs.diagnosis import shown
from runs.engine.diagnosis.finding import Finding, Mark, Reading, Variation
from runs.models import Conversation, Diagnosis


@dataclass(frozen=True)
class Point:
    reading: Reading
    x: str  # Percentages, so that the drawing takes any width without stretching its labels.
    y: str


@dataclass(frozen=True)
class Curve:
    diagnosis: Diagnosis
    finding: Finding | None
    points: list[Point]
    going: shown.Going | None
    candidates: list[int]  # The conversations that it sent to review.

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        return list(pairwise(self.points))


def curves_of(case: Case) -> list[Curve]:
    """The latest measurement on each target, all on one scale."""
    measured = case.diagnoses.filter(kind=Diagnosis.Kind.DISTANCE)
    latest = dict(measured.order_by("id").values_list("run__target", "id")).values()
    queued = Conversation.objects.filter(experiment__diagnosis__in=latest).exclude(review_reason="")
    candidates = list(queued.order_by("id").values_list("experiment__diagnosis", "id"))
    rows = measured.filter(pk__in=latest).select_related("run__assistant__target")
    readings = {row: _tried(row) for row in rows.order_by("run__assistant__name")}
    farthest = max((it.distance for tried in readings.values() for it in tried), default=1)
    return [
        Curve(
            diagnosis=row,
            finding=row.finding_value(),
            points=[_point(it, farthest) for it in tried],
            going=shown.going(row.run),
            candidates=[pk for owner, pk in candidates if owner == row.pk],
        )
        for row, tried in readings.items()
    ]


def _tried(diagnosis: Diagnosis) -> Sequence[Reading]:
    """A distance at which nothing could be tested is no point of the curve."""
    tested = (it for it in diagnosis.reading_values() if it.worst != Mark.ERRED or Mark.FAILED in it.marks)
    return sorted((it for it in tested if it.variation == Variation.DISTANCE), key=lambda it: it.distance)


def _point(reading: Reading, farthest: int) -> Point:
    failed = reading.marks.count(Mark.FAILED) / len(reading.marks)
    return Point(reading, x=f"{reading.distance / farthest:.1%}", y=f"{failed:.1%}")
