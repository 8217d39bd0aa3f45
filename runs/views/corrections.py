"""“This reply was fine”, “This reply was wrong”, and making a check of a tool call."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.queue import enqueue
from convlab.jobs.views import job_state
from convlab.web import params
from runs.forms.corrections import CorrectionForm
from runs.models import Conversation
from runs.services.check_again import check_again
from runs.services.corrections.kept import drop
from runs.services.corrections.plan import Plan, correct
from runs.services.corrections.subject import WHOLE, CannotCorrect, subject_of
from runs.services.start_run import CannotStart


@requires(Role.AUTHOR)
def correction(request: Request, pk: int, number: int, intent: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation.objects.exclude(run_case=None), pk=pk)
    data = request.POST or None
    if data and "seen" in data:
        try:
            plan = correct(
                conversation,
                number,
                lambda subject: CorrectionForm(subject, intent, data).correction(),
                params.text(data, "seen"),
                request.user,
            )
        except CannotCorrect as refusal:
            messages.warning(request, str(refusal))
        else:
            return _go_on(request, plan)
    try:
        form = CorrectionForm(subject_of(conversation, number), intent, data)
    except CannotCorrect as refusal:
        messages.warning(request, str(refusal))
        return redirect("conversation", pk)
    turns = conversation.played_turns()
    context = {
        "form": form,
        "subject": form.subject,
        "conversation": conversation,
        "earlier": turns[: number - 1] if number != WHOLE else (),
        "turns": turns[number - 1 : number] if number != WHOLE else turns,
        "overall": conversation.overall_results() if number == WHOLE else (),
    }
    return render(request, "runs/corrections/correction.html", context)


@require_POST
@requires(Role.AUTHOR)
def preview(request: Request, pk: int, number: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    return job_state(request, enqueue("runs.try_correction", conversation.pk, number, request=request).pk)


@require_POST
@requires(Role.AUTHOR)
def drop_example(request: Request, pk: int, number: int) -> HttpResponse:
    drop(get_object_or_404(Conversation, pk=pk), number, request.user)
    return redirect("conversation", pk)


def _go_on(request: Request, plan: Plan) -> HttpResponse:
    row, run = plan.subject.row, plan.subject.conversation.run
    if not (plan.subject.frozen and run):
        messages.success(request, _("The change is saved in the draft."))
        return redirect(row)
    messages.success(request, _("The change to “%(case)s” is saved and frozen.") % {"case": row})
    if "check_again" in request.POST:
        try:
            return redirect(check_again(run, request.user))
        except CannotStart as error:
            messages.error(request, str(error))
    return redirect(run)
