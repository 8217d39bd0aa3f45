"""The figures and the headline of stored runs."""

from collections import Counter, defaultdict
from collections.abc import Collection

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases.values import Verdict
from runs.models import Run, RunCase, RunSummary
from runs.reports import words
from runs.reports.figures import KIND_NAMES, STANDING_NAMES, Figure, all_counts, figures

KINDS = {kind.value: gettext_lazy(name) for kind, name in KIND_NAMES.items()}
STANDINGS = {str(standing): gettext_lazy(name) for standing, name in STANDING_NAMES.items()}
FAILING = (Verdict.FAIL, Verdict.FLAKY)


def figures_of(runs: Collection[Run]) -> dict[int, list[Figure]]:
    """By the run's id. Runs that have no summary yet are counted now."""
    ids = {run.pk for run in runs}
    stored = dict(RunSummary.objects.filter(run__in=ids).values_list("run", "standings"))
    counted: dict[int, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    rows = RunCase.objects.filter(run__in=ids.difference(stored)).with_standing()
    for run_id, kind, standing, count in rows.values_list("run", "kind", "standing").annotate(Count("id")):
        counted[run_id][kind][standing] += count
    return {pk: figures(stored.get(pk, counted[pk])) for pk in ids}


def headline(run: Run) -> str:
    if run.replayed:
        passed, failed = (
            _("The earlier replies pass these checks"),
            _("The earlier replies fail these checks"),
        )
    elif run.partial or run.kind != Run.Kind.GATE:
        passed, failed = _("These cases passed"), _("Some of these cases failed")
    elif run.baseline_from:
        passed, failed = _("No new failures"), _("Not ready to ship")
    else:
        passed, failed = _("Ready to ship"), _("Not ready to ship")
    return {"pass": passed, "fail": failed}.get(run.verdict) or _("No verdict: not everything was tested")


def conclusion(run: Run, both: Collection[Figure]) -> str:
    """Why a finished run has its verdict, and in what it was lenient."""
    baseline_from = run.baseline_from and timezone.localtime(run.baseline_from)
    lenient = words.allowances(run.repeats, run.need, baseline_from)
    return " ".join([words.conclusion(all_counts(both), run.unmatched_paths), *lenient])
