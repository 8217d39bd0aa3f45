"""The share of tries that passed at each distance."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from cases.models import Case
from runs.analytics.charts import Chart, Series
from runs.analytics.tables import Cell
from runs.engine.diagnosis.finding import Finding, Mark, Reading, Variation
from runs.models import Conversation, Diagnosis
from runs.views import diagnosis_presenters


@dataclass(frozen=True)
class Curve:
    diagnosis: Diagnosis
    finding: Finding | None
    readings: Sequence[Reading]
    going: diagnosis_presenters.Going | None
    candidates: list[int]  # The conversations that it sent to review.


def curves_of(case: Case) -> list[Curve]:
    """The latest measurement on each target."""
    measured = case.diagnoses.filter(kind=Diagnosis.Kind.DISTANCE)
    latest = dict(measured.order_by("id").values_list("run__target", "id")).values()
    queued = Conversation.objects.filter(experiment__diagnosis__in=latest).exclude(review_reason="")
    candidates = list(queued.order_by("id").values_list("experiment__diagnosis", "id"))
    rows = measured.filter(pk__in=latest).select_related("run__assistant__target")
    readings = {row: _tried(row) for row in rows.order_by("run__assistant__name")}
    return [
        Curve(
            diagnosis=row,
            finding=row.finding_value(),
            readings=tried,
            going=diagnosis_presenters.going(row.run),
            candidates=[pk for owner, pk in candidates if owner == row.pk],
        )
        for row, tried in readings.items()
    ]


def _tried(diagnosis: Diagnosis) -> Sequence[Reading]:
    """A distance at which nothing could be tested is no point of the curve."""
    tested = (
        reading
        for reading in diagnosis.reading_values()
        if reading.worst != Mark.ERRED or Mark.FAILED in reading.marks
    )
    return sorted(
        (reading for reading in tested if reading.variation == Variation.DISTANCE),
        key=lambda reading: reading.distance,
    )


def chart_of(curves: Sequence[Curve]) -> Chart | None:
    """A line for each target."""
    drawn = [curve for curve in curves if curve.readings]
    if not drawn:
        return None
    distances = range(1, max(curve.readings[-1].distance for curve in drawn) + 1)
    series = []
    for curve in drawn:
        points = {reading.distance: _point(reading, curve.diagnosis) for reading in curve.readings}
        series.append(
            Series(
                curve.diagnosis.run.assistant.name,
                [points.get(distance, Cell(None)) for distance in distances],
            )
        )
    return Chart(
        name="distance",
        title=_("Tries that passed, by distance"),
        kind="line",
        x_title=_("Turns after the constraint"),
        y_title=_("Passed"),
        labels=[str(distance) for distance in distances],
        series=series,
        percent=True,
    )


def _point(reading: Reading, diagnosis: Diagnosis) -> Cell:
    share = reading.passes / (reading.passes + reading.marks.count(Mark.FAILED))
    return Cell(round(100 * share, 2), diagnosis.get_absolute_url(), reading.tally)
