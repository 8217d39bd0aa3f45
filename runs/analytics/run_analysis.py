"""The charts and tables of a run's analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from cases.script import Kind
from runs.analytics.charts import Chart, Series
from runs.analytics.figures import KINDS
from runs.analytics.grid import slice_url, turn_url
from runs.analytics.summaries import Summary
from runs.analytics.tables import Cell, Table, count_cell, share_cell
from runs.reports.figures import Rate
from runs.services.diagnoses.results import causes_of


@dataclass
class Panels:
    summary: Summary

    def tables(self) -> Iterator[Table]:
        yield from (chart.table for chart in (self.by_turn, self.pass_hat) if chart)
        yield from (self.by_cause, self.by_tag, self.by_term, self.latency, self.spending)

    @cached_property
    def late(self) -> Rate:
        """Of the tested conversations, those that a test of the first answer alone would have passed."""
        conversations = next(figure for figure in self.summary.figures if figure.kind == Kind.CONVERSATION)
        return Rate(self.summary.size("late"), conversations.rate.tested)

    @cached_property
    def failed(self) -> int:
        return sum(self.summary.sizes("turn").values())

    @cached_property
    def naming(self) -> Rate | None:
        replies = self.summary.analysis.replies
        return Rate(replies.naming, replies.constrained) if replies else None

    @cached_property
    def by_turn(self) -> Chart:
        turns = range(1, max([3, *map(int, self.summary.sizes("turn"))]) + 1)
        return Chart(
            name="first-failed-turn",
            title=_("Where conversations first fail"),
            kind="bar",
            x_title=_("Turn"),
            y_title=_("Conversations"),
            labels=[str(turn) for turn in turns],
            series=[Series(_("Conversations"), [self._count(f"turn:{turn}") for turn in turns])],
        )

    @cached_property
    def pass_hat(self) -> Chart | None:
        if not (chances := self.summary.analysis.pass_hat):
            return None
        series = [
            Series(
                str(label), [share_cell(chance, self._url(kind)) for chance in chances[kind]], colour=colour
            )
            for colour, (kind, label) in enumerate(KINDS.items())
            if kind in chances
        ]
        return Chart(
            name="pass-k",
            title=_("Passing every time (pass^k)"),
            kind="line",
            x_title=_("Tries in a row (k)"),
            y_title=_("All of them pass"),
            labels=[str(k + 1) for k in range(len(series[0].cells))],
            series=series,
            percent=True,
        )

    @cached_property
    def by_cause(self) -> Table:
        run = self.summary.run
        url = reverse("diagnoses", args=[run.pk])
        rows = [
            [Cell(cause.label), Cell(count, f"{url}?cause={cause}")]
            for cause, count in causes_of(run).most_common()
        ]
        return Table("causes", _("Failures by cause"), [_("Cause"), _("Failed conversations")], rows)

    @cached_property
    def by_tag(self) -> Table:
        rows = [[*row, self._count(f"tag-error:{row[0].value}")] for row in self._failures("tag")]
        columns = [_("Tag"), _("Failed"), _("Tested"), _("Share"), _("Could not test")]
        return Table("tags", _("Failures by tag"), columns, rows)

    @cached_property
    def by_term(self) -> Table:
        columns = [_("Term"), _("Failed"), _("Tested"), _("Share")]
        return Table("terms", _("Failures by term"), columns, self._failures("term"))

    @cached_property
    def latency(self) -> Table:
        replies = self.summary.analysis.replies
        labels = (_("Half of the replies came within"), _("19 in 20 came within"), _("The slowest took"))
        rows = [
            [
                Cell(label),
                Cell(
                    round(timing.seconds, 3),
                    turn_url(timing.conversation, timing.turn),
                    number_format(timing.seconds, 2),
                ),
            ]
            for label, timing in zip(labels, replies.timings if replies else (), strict=False)
        ]
        return Table("latency", _("Time to reply"), [_("Replies"), _("Seconds")], rows)

    @cached_property
    def spending(self) -> Table:
        spent, replies = self.summary.run.spent, self.summary.analysis.replies
        parts = (
            [(_("The assistant’s replies"), replies.usage)] if replies and self.summary.run.judge_id else []
        )
        rows = [
            [Cell(label), Cell(usage.tokens_in), Cell(usage.tokens_out), _cost(usage.cost)]
            for label, usage in [*parts, (_("The whole run"), spent)]
        ]
        columns = [_("Spent on"), _("Tokens sent"), _("Tokens received"), _("Cost")]
        return Table("spending", _("Tokens and cost"), columns, rows)

    def _failures(self, by: str) -> list[list[Cell]]:
        failed, tested = self.summary.sizes(f"{by}-failed"), self.summary.sizes(by)
        return [
            [
                Cell(name),
                self._count(f"{by}-failed:{name}"),
                self._count(f"{by}:{name}"),
                share_cell(failed[name] / tested[name]),
            ]
            for name in sorted(failed, key=lambda name: (-failed[name], name))
        ]

    def _count(self, key: str) -> Cell:
        return count_cell(self.summary.size(key), self._url(key))

    def _url(self, key: str) -> str:
        return slice_url(self.summary.run.pk, key)


def _cost(cost: float) -> Cell:
    """A target without prices has no cost, which is not to say that it is free."""
    return Cell(cost, text=number_format(round(cost, 4), 4)) if cost else Cell(None)
