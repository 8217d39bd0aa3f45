"""How a suite has done on one target, gate after gate."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from convlab.web import dates
from runs.analytics.charts import Chart, Series
from runs.analytics.comparison import same_target
from runs.analytics.figures import KINDS, figures_of
from runs.analytics.gate_history import gates_like
from runs.analytics.grid import slice_url
from runs.analytics.summaries import versions_digest
from runs.analytics.tables import Cell, Table, count_cell, share_cell
from runs.models import Run, RunSummary
from runs.reports.figures import Figure

_GATES = 30


def trends(latest: Run) -> list[Chart]:
    """One chart for each kind of case."""
    gates = gates_like(latest).select_related("assistant", "judge")
    runs = list(gates.only("assistant", "judge", "created_at", "stopped", "need", "repeats")[:_GATES])[::-1]
    figures, marks = figures_of(runs), ["", *map(" ".join, changes(runs))]
    return [_chart(runs, [figures[run.pk][at] for run in runs], marks, at) for at in range(len(KINDS))]


def changes(runs: Sequence[Run]) -> Iterator[list[str]]:
    """What differs from each gate to the next, in sentences."""
    stored = dict(RunSummary.objects.filter(run__in=runs).values_list("run", "versions"))
    versions = {
        run.pk: stored.get(run.pk) or versions_digest(run.cases.values_list("version", flat=True))
        for run in runs
    }
    for before, run in pairwise(runs):
        possible = (
            (versions[before.pk] != versions[run.pk], _("The suite changed.")),
            (not same_target(before.assistant, run.assistant), _("The target’s settings changed.")),
            (not same_target(before.judge, run.judge), _("The judge changed.")),
            (
                bool(before.need or run.need) and (before.need, before.repeats) != (run.need, run.repeats),
                _("The repeats that must pass changed."),
            ),
        )
        yield [sentence for happened, sentence in possible if happened]


def _chart(runs: Sequence[Run], figures: Sequence[Figure], marks: Sequence[str], colour: int) -> Chart:
    kind, label = figures[0].kind, figures[0].label
    points, rows = [], []
    for run, figure, mark in zip(runs, figures, marks, strict=True):
        rate, url, started = figure.rate, slice_url(run.pk, kind), localtime(run.created_at)
        share, errors = share_cell(rate.share, url), figure.untested
        day = dates.day(started)
        point = Cell(share.value, url, f"{day}: {share}, {figure}")
        # What a stopped run happened to reach is no fair sample, and would look like a rise or a fall.
        points.append(Cell(None) if run.stopped else point)
        rows.append(
            [
                Cell(run.pk, url, f"#{run.pk}"),
                Cell(started.isoformat(timespec="seconds"), text=day),
                share,
                Cell(rate.passed),
                Cell(rate.tested),
                count_cell(errors, slice_url(run.pk, f"{kind}:error")),
                Cell(f"{mark} {run.stop_reason}".strip() if run.stopped else mark),
            ]
        )
    name, title = f"trend-{kind}", _("%(kind)s: passed, gate after gate") % {"kind": label}
    columns = [_("Run"), _("Started"), _("Share"), _("Passed"), _("Tested"), _("Could not test"), _("Change")]
    return Chart(
        name=name,
        title=title,
        kind="line",
        x_title=_("Gate"),
        y_title=_("Passed"),
        labels=[f"#{run.pk}" for run in runs],
        series=[Series(_("Passed"), points, colour=colour)],
        percent=True,
        marks=marks,
        details=Table(name, title, columns, rows[::-1]),
    )
