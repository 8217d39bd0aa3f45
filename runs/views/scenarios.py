from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases.models import Case, Scenario
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web.form_base import locking
from convlab.web.paging import page_of
from runs.forms.scenarios import ScenarioForm
from runs.models import Conversation
from runs.services.campaigns import obstacles
from runs.services.scenarios import (
    NothingToExplore,
    explore_around,
    save_scenario,
    scenario_from,
    set_archived,
)


def scenarios(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    if not suite:
        return redirect("explore")
    archived = "archived" in request.GET
    page = page_of(request, suite.scenarios.filter(archived_at__isnull=not archived).order_by("-id"))
    terms = suite.term_values()
    context = {
        "suite": suite,
        "page": page,
        "listed": [(row, row.value(), obstacles(row.value(), suite, terms)) for row in page],
        "archived": archived,
        "any_archived": suite.scenarios.exclude(archived_at=None).exists(),
    }
    return render(request, "runs/simulations/scenarios.html", context)


@requires(Role.AUTHOR, Role.REVIEWER)
def scenario_new(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    return _edit(request, Scenario(suite=suite)) if suite else redirect("explore")


@locking(Scenario.objects.filter)
def scenario(request: Request, pk: int) -> HttpResponse:
    if request.method == "POST" and not request.user.may_run:
        raise PermissionDenied
    return _edit(request, get_object_or_404(Scenario, pk=pk))


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def from_case(request: Request, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    made = save_scenario(Scenario(suite=case.suite), scenario_from(case), request.user)
    messages.success(request, _("A scenario was made from the case. See that it gives no answer away."))
    return redirect("scenario", made.pk)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def from_conversation(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Conversation, pk=pk, source=Conversation.Source.IMPORTED)
    try:
        made = explore_around(pk, request.user)
    except NothingToExplore as error:
        messages.error(request, str(error))
        return redirect("conversation", pk)
    messages.success(
        request, _("This scenario asks what the real user asked. Add a check for the right answer.")
    )
    return redirect("scenario", made.pk)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def scenario_archive(request: Request, pk: int) -> HttpResponse:
    set_archived(get_object_or_404(Scenario, pk=pk), "archived" in request.POST, request.user)
    return redirect("scenario", pk)


def _edit(request: Request, row: Scenario) -> HttpResponse:
    form = ScenarioForm(row, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        if request.method == "POST" and not form.is_bound:
            form.new_check.fields["kind"].widget.attrs["autofocus"] = True  # Back to where the person was.
        return render(
            request, "runs/simulations/scenario.html", {"suite": row.suite, "scenario": row, "form": form}
        )
    save_scenario(row, form.value(), request.user)
    messages.success(request, _("The scenario is saved."))
    if "simulate" in request.POST:
        return redirect(reverse("campaign_new", query={"suite": row.suite_id, "scenario": row.pk}))
    return redirect(reverse("scenarios", query={"suite": row.suite_id}))
