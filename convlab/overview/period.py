"""The gates that a printed report covers: one suite's on one assistant, in a month or up to a release."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from runs.analytics.gate_history import gates_like, speaking_gate
from runs.models import Run


@dataclass(frozen=True)
class Period:
    like: Run  # Any gate of the suite on the assistant.
    gates: list[Run]  # The oldest first.
    start: datetime
    end: datetime
    month: date | None = None
    since: Run | None = None  # The release before.

    @property
    def last(self) -> Run | None:
        """The gate whose verdict the report gives."""
        if not self.month:
            return self.like
        return speaking_gate(self.gates[-1], among=self.runs()) if self.gates else None

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(run.verdict for run in self.gates)

    @property
    def scheduled(self) -> int:
        return sum(bool(run.schedule_id) for run in self.gates)

    def runs(self) -> QuerySet[Run]:
        """Those of any kind."""
        runs = self.like.suite.runs.filter(target=self.like.target_id)
        runs = runs if self.like.target_id else runs.filter(assistant__name=self.like.assistant.name)
        return runs.filter(created_at__gte=self.start, created_at__lte=self.end)


def month_of(like: Run, first_day: date) -> Period:
    """By the clock of the installation's time zone."""
    days = (first_day, (first_day + timedelta(days=31)).replace(day=1))
    start, after = (timezone.make_aware(datetime.combine(day, time.min)) for day in days)
    end = min(after - timedelta(microseconds=1), timezone.now())
    return Period(
        like, _listed(gates_like(like).filter(created_at__range=(start, end))), start, end, first_day
    )


def release_of(run: Run, since: Run | None) -> Period:
    """The gates after that of an earlier release, up to this one. With none before, this one alone."""
    gates = gates_like(run).filter(pk__range=(since.pk + 1 if since else run.pk, run.pk))
    assert run.finished_at
    return Period(run, _listed(gates), (since or run).created_at, run.finished_at, since=since)


def months_with_gates(like: Run) -> list[date]:
    """The latest first."""
    return [month.date() for month in gates_like(like).datetimes("created_at", "month", order="DESC")]


def _listed(gates: QuerySet[Run]) -> list[Run]:
    return list(gates.select_related("target").prefetch_related("assistant", "judge").order_by("id"))
