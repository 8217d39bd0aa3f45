"""How cases did in recent gate runs. Trials say nothing about a frozen case, so they are left out."""

from collections.abc import Sequence

from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from cases.models import Case
from convlab.accounts.access import Request
from runs.models import Run, RunCase

_RECENT = 8


def gate_results(target: int | None = None) -> QuerySet[RunCase]:
    """Newest first."""
    results = RunCase.objects.filter(run__kind=Run.Kind.GATE).exclude(verdict="").order_by("-id")
    return results.filter(run__target=target) if target else results


def recent_results(case_ids: Sequence[int], target: int | None = None) -> dict[int, list[RunCase]]:
    """For each case its last few results, oldest first."""
    age = Window(RowNumber(), partition_by="case", order_by=F("id").desc())
    ids = gate_results(target).filter(case__in=case_ids).annotate(age=age).filter(age__lte=_RECENT)
    strips: dict[int, list[RunCase]] = {pk: [] for pk in case_ids}
    for result in _described(RunCase.objects.filter(pk__in=ids.values("id")).order_by("id")):
        strips[result.case_id].append(result)
    return strips


def case_results(request: Request, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    results = _described(gate_results().filter(case=case))[:_RECENT]
    return render(request, "library/results.html", {"case": case, "results": results})


def _described(results: QuerySet[RunCase]) -> QuerySet[RunCase]:
    return results.annotate(
        assistant=F("run__assistant__name"),
        stand_in=F("run__target__stand_in"),
        when=F("run__created_at"),
        number=F("version__number"),
    )
