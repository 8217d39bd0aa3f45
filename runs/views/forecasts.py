"""What the start forms show of the calls and the cost to expect, as they are filled in."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from cases.models import Suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from runs.engine.forecast import Forecast
from runs.forms.campaigns import CampaignForm
from runs.forms.runs import StartRunForm
from runs.reports.costs import expected_calls, expected_cost
from runs.services.forecasts import of_campaign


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


def _shown(request: Request, forecast: Forecast | None, **more: object) -> HttpResponse:
    context = {"calls": expected_calls(forecast), "cost": expected_cost(forecast)} if forecast else {}
    return render(request, "runs/forecast.html#forecast", context | more)
