"""The panels that other pages load: on a conversation, on a run, and on a reviewer's draft."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from cases.models import Case
from cases.values import Verdict
from convlab.accounts.access import Request
from convlab.web import params
from runs.engine.diagnosis.distance import subject_for_distance
from runs.engine.diagnosis.subject import subject_of
from runs.engine.diagnosis.variations import lacks_context
from runs.forms.diagnoses import StartDiagnosisForm
from runs.models import Conversation, Diagnosis, Run
from runs.services.diagnoses import offered_drafts, plans, results
from runs.services.start_run import CannotStart
from runs.views import diagnosis_presenters
from runs.views.diagnoses import may_run, summary


def of_conversation(request: Request, pk: int, form: StartDiagnosisForm | None = None) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    context: dict[str, Any] = {
        "conversation": conversation,
        "experiment_of": Diagnosis.objects.filter(experiments__conversation=conversation).first(),
        "stretchable": _is_stretchable(conversation),
    }
    latest = conversation.diagnoses.filter(kind=Diagnosis.Kind.WHY).order_by("id").last()
    if latest:
        context |= summary(request, latest)
    settled = latest and (not context["finding"] or context["finding"].is_final)
    wanted = conversation.review_reason or not context["experiment_of"]
    if wanted and not settled and request.user.may_run and plans.can_explain(conversation):
        context["form"] = form or StartDiagnosisForm(plans.for_conversation(conversation))
    return render(request, "runs/diagnoses/panels.html#conversation", context)


@require_POST
@may_run
def start_for_conversation(request: Request, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    if not plans.can_explain(conversation):
        return of_conversation(request, pk)
    form = StartDiagnosisForm(plans.for_conversation(conversation), request.POST)
    if trial := form.start(request.user):
        return HttpResponseClientRedirect(trial.diagnoses.get().get_absolute_url())
    return of_conversation(request, pk, form)


def _is_stretchable(conversation: Conversation) -> bool:
    if conversation.verdict != Verdict.PASS or not conversation.run_case_id or conversation.purged_at:
        return False
    return bool(subject_for_distance(subject_of(conversation.case_value(), 0, conversation.played())))


def of_run(request: Request, pk: int, form: StartDiagnosisForm | None = None) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    trial = results.going_for(run)
    context: dict[str, Any] = {
        "run": run,
        "going": trial and diagnosis_presenters.going(trial),
        "counts": [
            diagnosis_presenters.Badge(cause, count) for cause, count in results.causes_of(run).most_common()
        ],
    }
    if run.finished_at and not trial and request.user.may_run:
        form = form or StartDiagnosisForm(plans.for_run(run))
        context |= {"form": form} if form.plan.items else {}
    return render(request, "runs/diagnoses/panels.html#run", context)


@require_POST
@may_run
def start_for_run(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    form = StartDiagnosisForm(plans.for_run(run), request.POST)
    if form.plan.items and not results.going_for(run):
        form.start(request.user)
    return of_run(request, pk, form if form.errors else None)


def of_draft(request: Request, pk: int, form: StartDiagnosisForm | None = None) -> HttpResponse:
    """The draft changes while this is shown, so its cost is worked out only when a study is `asked` for."""
    case, candidate, asked = _draft(request, pk)
    context: dict[str, Any] = {"case": case, "candidate": candidate, "asked": asked}
    if latest := candidate.diagnoses.filter(case=case, of_draft=True).order_by("id").last():
        context |= summary(request, latest)
        context["outdated"] = not latest.saved_as_id and not offered_drafts.is_current(latest, case)
    if asked and request.user.may_run:
        try:
            plan = plans.for_draft(case, candidate, asked)
        except CannotStart as error:
            context["problem"] = str(error)
        else:
            tried = Run.objects.filter(cases__case=case, target__isnull=False).order_by("id").last()
            meant = latest.run if latest else tried
            context["form"] = form or StartDiagnosisForm(plan, target=meant and meant.target_id)
            context["lacks_context"] = lacks_context(plan.items[0].diagnosis.subject_value())
    return render(request, "runs/diagnoses/panels.html#draft", context)


@require_POST
@may_run
def start_for_draft(request: Request, pk: int) -> HttpResponse:
    case, candidate, asked = _draft(request, pk)
    try:
        form = StartDiagnosisForm(plans.for_draft(case, candidate, asked or Diagnosis.Kind.WHY), request.POST)
    except CannotStart:
        return of_draft(request, pk)
    return of_draft(request, pk, None if form.start(request.user) else form)


def _draft(request: Request, pk: int) -> tuple[Case, Conversation, str]:
    case = get_object_or_404(Case.objects.select_related("suite"), pk=pk)
    candidates = case.suite.conversations.exclude(run__kind=Run.Kind.GATE)
    candidate = get_object_or_404(candidates, pk=params.number(request.GET, "conversation"))
    asked = request.GET.get("asked", "")
    return case, candidate, asked if asked in (Diagnosis.Kind.WHY, Diagnosis.Kind.SHORTEST) else ""
