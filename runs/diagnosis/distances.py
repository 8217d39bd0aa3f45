"""How far a case's constraint holds, on each assistant."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cases.models import Case
from convlab.accounts.access import Request
from convlab.web import params
from runs.diagnosis import plans, shown
from runs.diagnosis.forms import StartForm
from runs.diagnosis.pages import may_run
from runs.engine.diagnosis.distance import FARTHEST
from runs.engine.diagnosis.finding import Finding, Reading, Variation
from runs.models import Conversation, Diagnosis
from runs.starting import CannotStart

_REACHES = (8, FARTHEST, 32)


@dataclass(frozen=True)
class Curve:
    diagnosis: Diagnosis
    finding: Finding | None
    points: list[Reading]
    going: shown.Going | None
    candidates: list[int]


def distance(request: Request, pk: int, form: StartForm | None = None) -> HttpResponse:
    case, farthest = _asked(request, pk)
    curves = _curves(case)
    context: dict[str, Any] = {"case": case, "farthest": farthest, "reaches": _REACHES, "curves": curves}
    context["polling"] = any(curve.going for curve in curves)
    try:
        plan = plans.for_distance(case, farthest)
    except CannotStart as error:
        context["problem"] = str(error)
    else:
        context["form"] = form or StartForm(plan, target=params.number(request.GET, "target"))
        context["subject"] = plan.items[0].diagnosis
    return render(request, "diagnosis/distance.html", context)


@require_POST
@may_run
def measure(request: Request, pk: int) -> HttpResponse:
    try:
        form = StartForm(plans.for_distance(*_asked(request, pk)), request.POST)
    except CannotStart:
        return redirect("distance", pk)
    return redirect("distance", pk) if form.start(request.user) else distance(request, pk, form)


def _asked(request: Request, pk: int) -> tuple[Case, int]:
    case = get_object_or_404(Case.objects.select_related("suite", "current"), pk=pk)
    farthest = params.number(request.POST or request.GET, "farthest")
    return case, farthest if farthest in _REACHES else FARTHEST


def _curves(case: Case) -> list[Curve]:
    """The latest measurement on each target."""
    measured = case.diagnoses.filter(kind=Diagnosis.Kind.DISTANCE)
    latest = dict(measured.order_by("id").values_list("run__target", "id")).values()
    queued = Conversation.objects.filter(experiment__diagnosis__in=latest).exclude(review_reason="")
    candidates = list(queued.order_by("id").values_list("experiment__diagnosis", "id"))
    rows = measured.filter(pk__in=latest).select_related("run__assistant__target")
    return [
        Curve(
            diagnosis=row,
            finding=row.finding_value(),
            points=sorted(
                (it for it in row.reading_values() if it.variation == Variation.DISTANCE),
                key=lambda it: it.distance,
            ),
            going=shown.going(row.run),
            candidates=[pk for owner, pk in candidates if owner == row.pk],
        )
        for row in rows.order_by("run__assistant__name")
    ]
