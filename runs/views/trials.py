"""Fragments that the editor loads."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases.editor.permissions import may_edit
from cases.editor.presenters import panel_of
from cases.editor.session import EditorSession
from cases.models import Case
from cases.services.versions import in_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.queue import enqueue
from convlab.jobs.views import job_state
from convlab.web import params
from runs import reasons
from runs.models import Conversation
from runs.services.finish_run import stop_run
from runs.services.start_run import CannotStart
from runs.services.trial_results import (
    assistants,
    is_awaited,
    judge_of,
    latest_conversation,
    replies_of,
    wordings_beside,
)
from runs.services.trials import chat_on, try_draft
from runs.worker.presence import is_unattended

_STATE = "runs/trials/state.html"


def _case(pk: int) -> Case:
    return get_object_or_404(Case.objects.select_related("suite"), pk=pk)


def _own_case(request: Request, pk: int) -> Case:
    case = _case(pk)
    if not may_edit(request.user, case):
        raise PermissionDenied
    return case


def bar(request: Request, pk: int) -> HttpResponse:
    context = _state(request, _case(pk))
    run = context["run"]
    chosen = request.session.get("trial_target") if not run or not run.target_id else run.target_id
    return render(request, "runs/trials/bar.html", context | {"assistants": assistants(), "chosen": chosen})


def replies(request: Request, pk: int) -> HttpResponse:
    """The case with its latest replies, for someone who only reads it."""
    session = EditorSession.open(request.user, _case(pk))
    session.trial_replies = replies_of(session.case, latest_conversation(session.case, request.user))
    return render(request, "cases/editor/panel.html", {"editor": panel_of(session)})


def state(request: Request, pk: int) -> HttpResponse:
    context = _state(request, _case(pk))
    if "progress" in context and context["progress"] == request.GET.get("seen"):
        return HttpResponse(status=204)  # Swapping in the same again could swallow a click on Stop.
    return render(request, _STATE, context)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def start(request: Request, pk: int) -> HttpResponse:
    case, refusal = _own_case(request, pk), ""
    earlier = latest_conversation(case, request.user)
    try:
        target = assistants().filter(pk=params.number(request.POST, "target") or 0).first()
        if not target:
            raise CannotStart(_("That assistant is no longer there. Reload the page to choose another."))
        request.session["trial_target"] = target.pk
        if "chat" in request.POST:
            chat_on(case, target, request.user, earlier)
        else:
            try_draft(case, target, request.user)
        _stop(earlier)
    except CannotStart as error:
        refusal = str(error)
    return render(request, _STATE, _state(request, case) | {"refusal": refusal})


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def stop(request: Request, pk: int) -> HttpResponse:
    _stop(latest_conversation(_case(pk), request.user))
    return state(request, pk)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def suggestions(request: Request, pk: int) -> HttpResponse:
    return job_state(request, enqueue("runs.suggest_checks", _own_case(request, pk).pk, request=request).pk)


def _stop(conversation: Conversation | None) -> None:
    if conversation and conversation.run and is_awaited(conversation):
        stop_run(conversation.run.pk, reasons.CANCELLED())


def _state(request: Request, case: Case) -> dict[str, Any]:
    conversation = latest_conversation(case, request.user)
    run = conversation.run if conversation else None
    trial_replies = replies_of(case, conversation)
    context: dict[str, Any] = {"case": case, "run": run, "conversation": conversation}
    context["trial_replies"] = trial_replies.model_dump_json()
    context["lacks_judge"] = case.draft_value().needs_judge and not judge_of(case.suite)
    if run and trial_replies.waiting:
        unattended = is_unattended(run)
        progress = f"{run.pk}-{len(trial_replies.turns)}-{unattended}"
        context |= {"waiting": True, "unattended": unattended, "progress": progress}
    elif conversation and conversation.run_case:
        # A verdict is worth showing only while it is the verdict on this very draft.
        draft = in_suite(case.suite, case.draft_value())
        if any(draft.checks()) and conversation.case_value().model_copy(update={"id": draft.id}) == draft:
            context |= {"verdict": conversation.run_case.verdict, "wordings": wordings_beside(conversation)}
    return context
