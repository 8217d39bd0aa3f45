"""What live traffic shows: faults per 1,000 conversations by week and kind, and what screening misses."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from django.db.models import Count
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases.models import Suite
from convlab.web import dates
from review.models import Decision, Fault, Screened, TrafficCount
from review.services.screening import SAMPLE
from runs.analytics.charts import Chart, Series
from runs.analytics.statistics import wilson
from runs.analytics.tables import Cell, Table
from runs.engine.screening.screener import Trouble

KINDS = {
    Trouble.CONSTRAINT_BROKEN: gettext_lazy("Broken constraint"),
    Trouble.RULE_BROKEN: gettext_lazy("Broken rule"),
    Trouble.USER_CORRECTED: gettext_lazy("Corrected by the user"),
    Trouble.USER_REPEATED: gettext_lazy("Question repeated"),
    Trouble.CONSTRAINT_UNSURE: gettext_lazy("Unsure constraint"),
}

_WEEKS = 26
_ENOUGH_REVIEWS = 10


@dataclass(frozen=True)
class Misses:
    """An estimate of the faults among the conversations that looked fine."""

    looked_fine: int
    reviewed: int
    wrong: int
    share: float
    interval: tuple[float, float]
    found: int  # By screening, in the same weeks.

    @property
    def is_rough(self) -> bool:
        """A single figure would then mislead."""
        return self.reviewed < _ENOUGH_REVIEWS

    @property
    def count(self) -> int:
        return round(self.share * self.looked_fine)

    @property
    def bounds(self) -> tuple[int, int]:
        low, high = (round(share * self.looked_fine) for share in self.interval)
        return max(low, self.wrong), min(high, self.looked_fine - self.reviewed + self.wrong)

    @property
    def share_found(self) -> float | None:
        return self.found / (self.found + self.count) if self.found + self.count else None


class Traffic:
    """The latest weeks in which a suite had traffic."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        counts = TrafficCount.objects.filter(suite=suite, count__gt=0)
        rows = list(counts.values_list("day", "reason", "count"))
        self.weeks = sorted({dates.monday(day) for day, _reason, _count in rows})[-_WEEKS:]
        self._days = Counter({(day, reason): count for day, reason, count in rows if day >= self.weeks[0]})
        self._totals = Counter[date]()
        for (day, _reason), count in self._days.items():
            self._totals[dates.monday(day)] += count

    @property
    def total(self) -> int:
        return self._totals.total()

    @property
    def sampled(self) -> int:
        return sum(count for (_day, reason), count in self._days.items() if reason == SAMPLE)

    @cached_property
    def chart(self) -> Chart:
        title, series = _("Faults per 1,000 real conversations"), []
        for colour, (kind, label) in enumerate(KINDS.items()):
            if any(self._faults[week, kind] for week in self.weeks) or kind != Trouble.CONSTRAINT_UNSURE:
                url = f"{reverse('review')}?suite={self._suite.pk}&source=imported&reason={kind}"
                cells = [self._rate(self._faults[week, kind], week, url) for week in self.weeks]
                series.append(Series(str(label), cells, colour=colour))
        columns = [_("Week of"), _("Conversations"), _("All kinds"), *(one.label for one in series)]
        rows = [
            [
                *(Cell(week.isoformat(), text=dates.day(week)), Cell(self._totals[week])),
                self._rate(sum(self._faults[week, kind] for kind in KINDS), week),
                *(one.cells[at] for one in series),
            ]
            for at, week in enumerate(self.weeks)
        ]
        labels, table = list(map(dates.day, self.weeks)), Table("traffic", title, columns, rows)
        shape: Literal["line", "bar"] = "line" if len(labels) > 2 else "bar"
        return Chart("traffic", title, shape, _("Week of"), _("Per 1,000"), labels, series, details=table)

    @cached_property
    def confirmed(self) -> Table:
        """By the kind of fault that a reviewer named. It grows as the queue is worked through."""
        counts = Counter[tuple[date, str]]()
        for day, _reason, outcome, fault, count in self._decisions:
            if outcome in Decision.REAL_FAULTS:
                counts[dates.monday(day), fault or Fault.Usual.OTHER] += count
        faults = sorted({fault for _week, fault in counts})
        rows = [
            [
                Cell(week.isoformat(), text=dates.day(week)),
                *(self._rate(counts[week, fault], week) for fault in faults),
            ]
            for week in (self.weeks if faults else ())
        ]
        title = _("Confirmed by reviewers, per 1,000 conversations")
        return Table("confirmed", title, [_("Week of"), *map(Fault.label, faults)], rows)

    @cached_property
    def misses(self) -> Misses | None:
        """None until one of the sample has been reviewed."""
        verdicts: dict[bool, list[tuple[float, int]]] = defaultdict(list)
        for day, reason, outcome, _fault, count in self._decisions:
            if reason == SAMPLE and outcome != Decision.Outcome.UNREALISTIC_USER:
                # A day that was sampled thinly weighs more, for each of its draws stands for more.
                weight = 1 + self._days[day, ""] / self._days[day, SAMPLE]
                verdicts[outcome in Decision.REAL_FAULTS].append((weight, count))
        if not (drawn := verdicts[True] + verdicts[False]):
            return None
        weights = sum(weight * count for weight, count in drawn)
        share = sum(weight * count for weight, count in verdicts[True]) / weights
        effective = weights**2 / sum(weight**2 * count for weight, count in drawn)  # Kish's sample size.
        return Misses(
            looked_fine=sum(count for (_day, reason), count in self._days.items() if reason in ("", SAMPLE)),
            reviewed=sum(count for _weight, count in drawn),
            wrong=sum(count for _weight, count in verdicts[True]),
            share=share,
            interval=wilson(share * effective, effective),
            found=self._faults.total(),
        )

    @cached_property
    def _faults(self) -> Counter[tuple[date, str]]:
        """What screening found, less what a reviewer has dismissed."""
        faults = Counter[tuple[date, str]]()
        for (day, reason), count in self._days.items():
            faults[dates.monday(day), reason] += count if reason in KINDS else 0
        for day, reason, outcome, _fault, count in self._decisions:
            if reason in KINDS and outcome not in Decision.REAL_FAULTS:
                faults[dates.monday(day), reason] -= count
        return faults

    @cached_property
    def _decisions(self) -> list[tuple[date, str, str, str, int]]:
        decided = Decision.objects.filter(conversation__suite=self._suite).values("conversation")
        rows = Screened.objects.filter(conversation__in=decided, day__gte=min(self.weeks, default=date.max))
        fields = ("day", "reason", "conversation__decision__outcome", "conversation__decision__fault")
        return list(rows.values_list(*fields).annotate(Count("id")))

    def _rate(self, count: int, week: date, url: str = "") -> Cell:
        rate = 1000 * count / self._totals[week]
        text = number_format(rate, 2 if 0 < rate < 0.1 else 1, force_grouping=True)
        return Cell(round(rate, 3), url if count else "", text)
