from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cases.models import Suite
from cases.views.current_suite import chosen_suite, remember_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from convlab.web.paging import page_of
from runs.analytics import simulations
from runs.forms.campaigns import CampaignForm
from runs.models import Campaign, Conversation, Run, Target
from runs.services.campaigns import cancel_campaign, start_campaign
from runs.services.forecasts import cost_of
from runs.services.start_run import CannotStart
from runs.worker.presence import is_unattended

_RUNS = Prefetch(
    "runs",
    Run.objects.select_related("assistant__target", "simulator__target", "judge")
    .defer("reference")
    .order_by("id"),
)


def campaigns(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    if not suite:
        return render(request, "runs/simulations/base.html")
    rows = suite.campaigns.select_related("started_by").prefetch_related(_RUNS).order_by("-id")
    page = page_of(request, rows, 25)
    counted = simulations.tallies(page.rows, "run__campaign")
    listed = [{"campaign": campaign, "tally": counted[campaign.pk], **_cast(campaign)} for campaign in page]
    live = any(counts.done < counts.total for counts in counted.values())
    context = {"suite": suite, "page": page, "listed": listed, "live": live, **_readiness(suite)}
    return render(request, "runs/simulations/campaigns.html" + ("#list" if request.htmx else ""), context)


@requires(Role.AUTHOR, Role.REVIEWER)
def campaign_new(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    if not suite:
        return redirect("explore")
    form = CampaignForm(
        suite,
        request.POST if request.method == "POST" else None,
        scenario=params.number(request.GET, "scenario"),
        assistant=params.number(request.GET, "assistant"),
    )
    if form.is_valid():
        try:
            return redirect("campaign", start_campaign(form.plan(), request.user).pk)
        except CannotStart as error:
            form.add_error(None, str(error))
    return render(
        request, "runs/simulations/campaign_new.html", {"suite": suite, "form": form, **_readiness(suite)}
    )


def campaign(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(
        Campaign.objects.select_related("suite", "started_by").prefetch_related(_RUNS), pk=pk
    )
    runs = list(found.runs.all())
    unfinished = [run for run in runs if not run.finished_at]
    run = next((run for run in runs if run.pk == params.number(request.GET, "run")), None)
    outcome = params.text(request.GET, "outcome")
    outcome = outcome if outcome in simulations.SimulationOutcome.values else ""
    grid, counted = simulations.grid_of(found, runs), simulations.tally_of(found)
    listed = simulations.tallies([found], "run")[run.pk] if run else counted
    context = {
        "campaign": found,
        "runs": runs,
        "live": bool(unfinished),
        "unattended": unfinished and is_unattended(unfinished[0]),
        "stopped": dict.fromkeys(str(run.stop_reason) for run in runs if run.stopped),
        "cost": cost_of(*runs),
        "tokens": sum(run.tokens_in + run.tokens_out for run in runs),
        "tally": counted,
        "grid": grid,
        "faults": simulations.simulator_faults(found),
        "run": run,
        "outcome": outcome,
        "outcomes": [
            (choice, listed.outcomes[choice])
            for choice in simulations.SimulationOutcome
            if listed.outcomes[choice] or choice == outcome
        ],
        "listed": listed,
        "page": page_of(request, _conversations([run] if run else runs, outcome), 25),
    }
    if request.htmx:
        return render(request, "runs/simulations/campaign.html#live", context)
    remember_suite(request, found.suite)
    return render(request, "runs/simulations/campaign.html", context)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def campaign_cancel(request: Request, pk: int) -> HttpResponse:
    cancel_campaign(get_object_or_404(Campaign, pk=pk), request.user)
    return redirect("campaign", pk)


def _conversations(runs: list[Run], outcome: str) -> QuerySet[Conversation]:
    rows = simulations.with_outcome(Conversation.objects.filter(run__in=runs))
    if outcome:
        rows = rows.filter(outcome=outcome)  # type: ignore[misc]
    rows = rows.select_related("persona", "run__assistant", "run__simulator")
    return rows.defer("script", "simulator_prompt", "goal_results", "run__reference").order_by("id")


def _cast(campaign: Campaign) -> dict[str, Any]:
    runs = campaign.runs.all()
    return {
        "assistants": dict.fromkeys(run.assistant for run in runs),
        "simulators": dict.fromkeys(run.simulator for run in runs),
        "stopped": any(run.stopped for run in runs),
    }


def _readiness(suite: Suite) -> dict[str, bool]:
    """What a simulation needs, so that an empty page can say what to do next."""
    uses = set(Target.objects.active().values_list("use", flat=True))
    needs = {
        "has_scenario": suite.scenarios.filter(archived_at=None).exists(),
        "has_assistant": Target.Use.ASSISTANT in uses,
        "has_simulator": Target.Use.MODEL in uses,
    }
    return needs | {"ready": all(needs.values())}
