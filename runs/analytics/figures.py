"""A run's two headline figures. A case counts once, however often it was repeated."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from cases.script import Kind
from cases.values import Verdict
from runs.analytics.statistics import wilson
from runs.models import Run, RunCase, RunSummary
from runs.reports import words
from runs.reports.values import CaseStanding

KINDS = {
    Kind.CONVERSATION.value: gettext_lazy("Conversations"),
    Kind.QUESTION.value: gettext_lazy("Single questions"),
}
# The most urgent first.
STANDINGS = {
    "fail": gettext_lazy("Failed"),
    "flaky": gettext_lazy("Flaky"),
    "error": gettext_lazy("Could not test"),
    "known": gettext_lazy("Known failures"),
    "mended": gettext_lazy("Known failures that now pass"),
    "pass": gettext_lazy("Passed"),
    "pending": gettext_lazy("Pending"),
}
FAILING = (Verdict.FAIL, Verdict.FLAKY)

Standings = Mapping[str, Mapping[str, int]]  # By kind, then by standing.


def standing_of(verdict: str, known_failure: object) -> str:
    if known_failure and verdict in (*FAILING, Verdict.PASS):
        return "mended" if verdict == Verdict.PASS else "known"
    return verdict or "pending"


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
        return str(KINDS[self.kind])

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def rate(self) -> Rate:
        """What could not be tested stands beside it. A known failure is a failure all the same."""
        counts = self.counts
        return Rate(counts["pass"] + counts["mended"], self.total - counts["error"] - counts["pending"])

    @property
    def parts(self) -> list[tuple[str, str, int]]:
        return [(key, str(label), self.counts[key]) for key, label in STANDINGS.items() if self.counts[key]]

    @property
    def stretches(self) -> Iterator[tuple[str, int, int]]:
        """Standing, start and length of each part of a bar that fills from the left."""
        start = 0
        for standing in ("pass", "mended", "known", "flaky", "fail", "error"):
            yield standing, start, self.counts[standing]
            start += self.counts[standing]


def figures(standings: Standings) -> list[Figure]:
    return [Figure(kind, Counter(standings.get(kind, {}))) for kind in KINDS]


def figures_of(runs: Collection[Run]) -> dict[int, list[Figure]]:
    """By the run's id. Runs that have no summary yet are counted now."""
    ids = {run.pk for run in runs}
    stored = dict(RunSummary.objects.filter(run__in=ids).values_list("run", "standings"))
    counted: dict[int, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    rows = RunCase.objects.filter(run__in=ids.difference(stored)).annotate(known=~Q(known_failure=""))
    groups = rows.values_list("run", "kind", "verdict", "known").annotate(count=Count("*"))
    for run_id, kind, verdict, known, count in groups:
        counted[run_id][kind][standing_of(verdict, known)] += count
    return {pk: figures(stored.get(pk, counted[pk])) for pk in ids}


def headline(run: Run) -> str:
    if run.partial or run.kind != Run.Kind.GATE:
        passed, failed = _("These cases passed"), _("Some of these cases failed")
    else:
        passed, failed = _("Ready to ship"), _("Not ready to ship")
    return {"pass": passed, "fail": failed}.get(run.verdict) or _("No verdict: not everything was tested")


def conclusion(run: Run, both: Collection[Figure]) -> str:
    """Why a finished run has its verdict."""
    counts = sum((figure.counts for figure in both), Counter[str]())
    if run.verdict == Verdict.INCOMPLETE and counts["pass"] and not counts["error"]:
        return _("A conversation of a known failure could not be tested.")
    why = words.conclusion(
        Counter({standing: counts[standing] for standing in CaseStanding if counts[standing]})
    )
    if not (known := counts["known"]):
        return why
    still = ngettext("%(count)d known failure still fails.", "%(count)d known failures still fail.", known)
    return f"{why} {still % {'count': known}}"
