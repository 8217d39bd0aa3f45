"""What the start forms and the rerun button show of the calls and the cost to expect."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from cases.models import Suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from runs.engine.forecast import Forecast
from runs.forms.campaigns import CampaignForm
from runs.forms.runs import StartRunForm
from runs.models import Run
from runs.reports.costs import expected_calls, expected_cost
from runs.services.forecasts import of_campaign, of_rerun


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def gate(request: Request, pk: int) -> HttpResponse:
    form = StartRunForm(get_object_or_404(Suite, pk=pk), request.POST)
    return _shown(request, form.forecast() if form.is_valid() else None)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def campaign(request: Request, pk: int) -> HttpResponse:
    form = CampaignForm(get_object_or_404(Suite, pk=pk), request.POST, scenario=None, assistant=None)
    if not form.is_valid():
        return _shown(request, None)
    plan = form.plan()
    return _shown(request, of_campaign(plan), repetitive=plan.repetitive)


@requires(Role.AUTHOR, Role.REVIEWER)
def rerun(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    return _shown(request, of_rerun(run, run.target) if run.target else None, part="brief")


def _shown(
    request: Request, forecast: Forecast | None, *, part: str = "forecast", **more: object
) -> HttpResponse:
    context = {"calls": expected_calls(forecast), "cost": expected_cost(forecast)} if forecast else {}
    return render(request, f"runs/forecast.html#{part}", context | more)
