"""How far a case's constraint holds, on each assistant."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from cases.models import Case
from convlab.accounts.access import Request
from convlab.web import params
from runs.analytics.distance_curves import chart_of, curves_of
from runs.analytics.tables import asked_csv, csv_of
from runs.engine.diagnosis.distance import FARTHEST
from runs.forms.diagnoses import StartDiagnosisForm
from runs.services.diagnoses import plans
from runs.services.start_run import CannotStart
from runs.views.diagnoses import may_run

_REACHES = (8, FARTHEST, 32)


def distance(request: Request, pk: int, form: StartDiagnosisForm | None = None) -> HttpResponse:
    case, farthest = _asked(request, pk)
    curves = curves_of(case)
    chart = chart_of(curves)
    if asked_csv(request):
        return csv_of(request, [chart.table] if chart else [])
    context: dict[str, Any] = {"case": case, "farthest": farthest, "reaches": _REACHES, "curves": curves}
    context |= {"chart": chart, "polling": any(curve.going for curve in curves)}
    try:
        plan = plans.for_distance(case, farthest)
    except CannotStart as error:
        context["problem"] = str(error)
    else:
        context["form"] = form or StartDiagnosisForm(plan, target=params.number(request.GET, "target"))
        context["subject"] = plan.items[0].diagnosis
    return render(request, "runs/diagnoses/distance.html", context)


@require_POST
@may_run
def measure(request: Request, pk: int) -> HttpResponse:
    case, farthest = _asked(request, pk)
    try:
        form = StartDiagnosisForm(plans.for_distance(case, farthest), request.POST)
    except CannotStart:
        return redirect("distance", pk)
    if trial := form.start(request.user):
        return redirect(
            reverse("distance", args=[pk], query={"farthest": farthest, "target": trial.target_id})
        )
    return distance(request, pk, form)


def _asked(request: Request, pk: int) -> tuple[Case, int]:
    case = get_object_or_404(Case.objects.select_related("suite", "current"), pk=pk)
    farthest = params.number(request.POST or request.GET, "farthest")
    return case, farthest if farthest in _REACHES else FARTHEST
