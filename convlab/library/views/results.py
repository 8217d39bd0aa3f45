"""How cases did in recent gate runs. Trials and replayed runs are left out."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _

from cases.models import Case
from convlab.accounts.access import Request
from convlab.web.dates import moment
from convlab.web.templatetags.ui import verdict_mark
from runs.models import Conversation, Run, RunCase

_RECENT = 8


def gate_results(target: int | None = None) -> QuerySet[Any]:
    """Newest first."""
    results = (
        RunCase.objects.filter(run__kind=Run.Kind.GATE, run__replies_from=None)
        .exclude(verdict="")
        .with_standing()
        .order_by("-id")
    )
    return results.filter(run__target=target) if target else results


class GateResult(NamedTuple):
    verdict: str
    shape: str
    url: str
    run: str


def recent_results(case_ids: Sequence[int], target: int | None = None) -> dict[int, list[GateResult]]:
    """For each case its last few results, oldest first."""
    results = gate_results(target)
    # Each case's oldest result is found by index, since ranking them would read its whole history.
    oldest = Subquery(results.filter(case=OuterRef("pk")).values("id")[_RECENT - 1 : _RECENT])
    since = Case.objects.filter(pk__in=case_ids).annotate(oldest=oldest).values_list("pk", "oldest")
    recent = reduce(or_, (Q(case=pk, id__gte=first or 0) for pk, first in since), Q())
    rows = list(results.filter(recent, case__in=case_ids).order_by("id"))
    # A page holds hundreds of results, of a few runs and verdicts: each of those is worded once.
    runs = Run.objects.filter(pk__in={row.run_id for row in rows}).select_related("assistant__target")
    names = {run.pk: _named(run) for run in runs.defer("reference")}
    shapes = {verdict: verdict_mark(verdict) for verdict in {row.result for row in rows}}
    strips: dict[int, list[GateResult]] = {pk: [] for pk in case_ids}
    for row in rows:
        strips[row.case_id].append(GateResult(row.result, shapes[row.result], _url(row), names[row.run_id]))
    return strips


def case_results(request: Request, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    rows = gate_results().filter(case=case).select_related("run__assistant__target", "version")
    results = [(row, _url(row)) for row in rows.defer("run__reference")[:_RECENT]]
    return render(request, "library/results.html", {"case": case, "results": results})


def _url(row: RunCase) -> str:
    if not row.shown_id:
        return reverse("run", args=[row.run_id])
    return Conversation(pk=row.shown_id, first_failed_turn=row.first_failed_turn).get_absolute_url()


def _named(run: Run) -> str:
    stand_in = run.assistant.target and run.assistant.target.stand_in
    when = moment(run.created_at)
    return " · ".join([run.assistant.name, *([_("Rule-based stand-in")] if stand_in else []), when])
