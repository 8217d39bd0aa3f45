"""The page of one diagnosis, and the list of a trial's diagnoses."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web.paging import page_of
from runs.engine.diagnosis.finding import Cause
from runs.forms.diagnoses import StartDiagnosisForm
from runs.models import Diagnosis, Run
from runs.services.diagnoses import offered_drafts, plans, results
from runs.services.finish_run import cancel_run
from runs.services.forecasts import cost_of
from runs.views import diagnosis_presenters

_SHORT = 2  # With more earlier turns than this, the turns under study would be out of sight.

may_run = requires(Role.AUTHOR, Role.REVIEWER)


def diagnosis(request: Request, pk: int) -> HttpResponse:
    return _page(request, _diagnosis(pk))


@require_POST
@may_run
def shorten(request: Request, pk: int) -> HttpResponse:
    why = _diagnosis(pk)
    if not _can_shorten(why):
        raise Http404
    form = StartDiagnosisForm(plans.for_shortest(why), request.POST)
    if trial := form.start(request.user):
        return redirect(trial.diagnoses.get())
    return _page(request, why, form)


@require_POST
@may_run
def save(request: Request, pk: int) -> HttpResponse:
    found = _diagnosis(pk)
    if not offered_drafts.may_save(found, request.user):
        raise PermissionDenied
    try:
        case = offered_drafts.save_offer(found, request.user)
    except offered_drafts.CannotSave as error:
        messages.error(request, str(error))
        return HttpResponseClientRefresh() if request.htmx else redirect(found)
    if case == found.case:
        messages.success(request, _("The draft now holds the shortest version."))
    else:
        messages.success(request, _("Saved as a draft. Read it over, then freeze it."))
    if request.htmx:
        return HttpResponseClientRefresh()
    return (
        redirect("promotion", case.promotion.conversation_id)
        if hasattr(case, "promotion")
        else redirect(case)
    )


def diagnoses(request: Request, pk: int) -> HttpResponse:
    """Of a trial, those that it conducts; of any other run, those of its failures."""
    run = get_object_or_404(Run.objects.select_related("suite", "assistant"), pk=pk)
    rows = list(run.diagnoses.select_related("case").order_by("id"))
    if len(rows) == 1:
        return redirect(rows[0])
    trial = run if rows else results.going_for(run)
    rows = rows or results.latest_of(run)
    trials = Run.objects.select_related("assistant", "judge").defer("reference")
    counts = [diagnosis_presenters.Badge(cause, sum(row.cause == cause for row in rows)) for cause in Cause]
    cause = request.GET.get("cause", "")
    page = page_of(request, [row for row in rows if row.cause == cause] if cause in list(Cause) else rows)
    context = {
        "run": run,
        "going": trial and diagnosis_presenters.going(trial),
        "counts": [count for count in counts if count.count],
        "cause": cause,
        "calls": sum(row.spent for row in rows),
        "cost": rows and cost_of(*trials.filter(pk__in={row.run_id for row in rows})),
        "page": page,
        "rows": [
            (diagnosis, diagnosis_presenters.badge_of(diagnosis), diagnosis.finding_value())
            for diagnosis in page
        ],
    }
    return render(request, "runs/diagnoses/list.html", context)


@require_POST
@may_run
def cancel(request: Request, pk: int) -> HttpResponse:
    trial = get_object_or_404(Run.objects.filter(diagnoses__isnull=False).distinct(), pk=pk)
    cancel_run(trial, request.user)
    # The progress that held the button is polling, and shows the end by itself.
    return HttpResponse(status=204) if request.htmx else redirect("diagnoses", trial.pk)


def _diagnosis(pk: int) -> Diagnosis:
    return get_object_or_404(Diagnosis.objects.select_related("run__assistant__target", "case__suite"), pk=pk)


def _can_shorten(why: Diagnosis) -> bool:
    steady = why.cause not in ("", Cause.UNKNOWN, Cause.UNSTABLE)
    return why.kind == Diagnosis.Kind.WHY and steady and len((why.subject or {}).get("turns", ())) > 2


def _page(request: Request, found: Diagnosis, form: StartDiagnosisForm | None = None) -> HttpResponse:
    context: dict[str, Any] = {**summary(request, found), "run": found.run}
    context["origin"] = found.conversations.order_by("id").first()
    if found.cause and found.run.diagnoses.count() == 1:  # Several share the trial's cost.
        context["cost"] = cost_of(found.run)
    if found.cause and found.subject:
        context["exhibits"] = diagnosis_presenters.exhibits(found)
        context["unfolded"] = all(len(exhibit.earlier) <= _SHORT for exhibit in context["exhibits"])
    if _can_shorten(found):
        later = Diagnosis.objects.filter(
            kind=Diagnosis.Kind.SHORTEST, case=found.case, key=found.key, run__assistant=found.run.assistant
        )
        context["shortest"] = later.exclude(cause=Cause.UNKNOWN).last()
        context["form"] = form or StartDiagnosisForm(plans.for_shortest(found))
    return render(request, "runs/diagnoses/diagnosis.html", context)


def summary(request: Request, found: Diagnosis) -> dict[str, Any]:
    """What both the page and the panels say about a diagnosis."""
    return {
        "diagnosis": found,
        "finding": found.finding_value(),
        "badge": diagnosis_presenters.badge_of(found),
        "going": None if found.cause else diagnosis_presenters.going(found.run),
        "offer": offered_drafts.offered(found),
        "offered_turns": offered_drafts.offered_turns(found),
        "candidate_under_review": request.user.may_review and offered_drafts.candidate_under_review(found),
        "in_place": offered_drafts.replaces_the_draft(found),
        "may_save": offered_drafts.may_save(found, request.user),
    }
