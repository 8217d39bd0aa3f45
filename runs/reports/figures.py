"""A run's two headline figures, for every page, report and message. A case counts once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from cases.i18n import gettext as _
from cases.i18n import gettext_noop, numeral
from cases.script import Kind
from runs.analytics.statistics import wilson
from runs.engine.verdicts import CaseStanding

PENDING = "pending"  # In place of a standing, while the case is played.

KIND_NAMES = {
    Kind.CONVERSATION: gettext_noop("Conversations"),
    Kind.QUESTION: gettext_noop("Single questions"),
}
# The most urgent first.
STANDING_NAMES = {
    CaseStanding.FAIL: gettext_noop("Failed"),
    CaseStanding.FLAKY: gettext_noop("Flaky"),
    CaseStanding.ERROR: gettext_noop("Could not be tested"),
    CaseStanding.STILL_FAILING: gettext_noop("Still failing"),
    CaseStanding.KNOWN: gettext_noop("Known failures"),
    CaseStanding.MENDED: gettext_noop("Known failures that now pass"),
    CaseStanding.PASS: gettext_noop("Passed"),
    PENDING: gettext_noop("Pending"),
}

Standings = Mapping[str, Mapping[str, int]]  # How many cases, by kind and then by standing.


@dataclass(frozen=True)
class Rate:
    passed: int
    tested: int

    @property
    def share(self) -> float | None:
        return self.passed / self.tested if self.tested else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.passed, self.tested) if self.tested else None


@dataclass(frozen=True)
class Figure:
    kind: str
    counts: Counter[str]

    @property
    def label(self) -> str:
        return _(KIND_NAMES[Kind(self.kind)])

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def untested(self) -> int:
        """It stands beside the rate, wherever that is shown."""
        return self.counts[CaseStanding.ERROR]

    @property
    def rate(self) -> Rate:
        """A failure that does not block is a failure all the same."""
        passed = self.counts[CaseStanding.PASS] + self.counts[CaseStanding.MENDED]
        return Rate(passed, self.total - self.untested - self.counts[PENDING])

    @property
    def parts(self) -> list[tuple[str, str, int]]:
        return [
            (str(key), _(name), self.counts[key]) for key, name in STANDING_NAMES.items() if self.counts[key]
        ]

    @property
    def stretches(self) -> Iterator[tuple[str, int, int]]:
        """Standing, start and length of each part of a bar that fills from the left."""
        start = 0
        tested = [standing for standing in reversed(CaseStanding) if standing != CaseStanding.ERROR]
        for standing in (*tested, CaseStanding.ERROR):
            if length := self.counts[standing]:
                yield standing.value, start, length
                start += length

    @property
    def passed_text(self) -> str:
        counts = {"passed": numeral(self.rate.passed), "tested": numeral(self.rate.tested)}
        return _("%(passed)s of %(tested)s passed") % counts if self.rate.tested else ""

    @property
    def untested_text(self) -> str:
        return _("%(count)s not tested") % {"count": numeral(self.untested)} if self.untested else ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.passed_text, self.untested_text)))

    def data(self) -> dict[str, int]:
        """As JSON reports, the API and notifications give it."""
        return {"passed": self.rate.passed, "tested": self.rate.tested, "errors": self.untested}


def figures(standings: Standings) -> list[Figure]:
    return [Figure(kind.value, Counter(standings.get(kind, {}))) for kind in KIND_NAMES]


def all_counts(both: Iterable[Figure]) -> Counter[str]:
    return sum((figure.counts for figure in both), Counter[str]())
