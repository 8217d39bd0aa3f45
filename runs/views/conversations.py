"""One conversation: played from a script, simulated or imported."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from cases.forms.known_failure import KnownFailureForm
from cases.script import unless_denied
from cases.services.drafts import lock_case
from cases.services.metadata import set_known_failure
from cases.values import Verdict
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from runs.engine.played import Ended
from runs.models import Conversation, Run, RunCase
from runs.services.allowances import failure_at_hand
from runs.services.corrections.subject import may_correct


def conversation_page(request: Request, pk: int) -> HttpResponse:
    related = ("suite", "run__assistant", "run__target", "run_case__case", "run_case__version")
    conversation = get_object_or_404(Conversation.objects.select_related(*related), pk=pk)
    done = conversation.state == Conversation.State.DONE
    if request.htmx.trigger == "live" and done:
        return HttpResponseClientRefresh()
    turns, held = conversation.played_turns(), conversation.run_case
    others = held.conversations.order_by("wording", "repeat").defer("script") if held else ()
    context = {
        "conversation": conversation,
        "run": conversation.run,
        "held": held,
        "done": done,
        "turns": turns,
        "correcting": pk if request.user.may_author and may_correct(conversation) else None,
        "focus": conversation.first_failed_turn or conversation.suspected_turn,
        "stopped": conversation.ending.reason if conversation.ending else None,
        "unchecked": conversation.ended == Ended.SCRIPT_END
        and conversation.verdict == "error"
        and "e" not in conversation.marks
        and not any(result.check.decides for result in conversation.overall_results()),
        "others": list(others),
        "has_wordings": any(other.wording for other in others),
        "branches": _branches([turn.place for turn in turns]),
    }
    if held and held.verdict and conversation.run and conversation.run.kind == Run.Kind.GATE:
        context |= _marking(conversation, held)
    return render(request, "runs/conversation.html", context)


def _marking(conversation: Conversation, held: RunCase) -> dict[str, Any]:
    """The form for a known failure, with the checks that failed ticked."""
    if conversation.verdict != Verdict.FAIL:
        return {}
    failed, excuses = dict(failure_at_hand(held)), held.case.excuse_values()
    form = KnownFailureForm(None, held.case, failed)
    form.initial["excuses"] += [excuse.cell for excuse in failed]
    form.fields["why"].required, form.fields["why"].help_text = True, ""
    beyond = excuses and not all(any(excuse.covers(check) for excuse in excuses) for check in failed)
    return {"known_form": form, "beyond_excuse": beyond}


def _branches(places: list[str]) -> list[tuple[int, str]]:
    """For each branch that was taken: after which turn, and which of that turn's branches."""
    return [(at, place.split(".")[-2]) for at, place in enumerate(places) if place.endswith(".1")]


@require_POST
@requires(Role.AUTHOR)
@transaction.atomic
def mark_known(request: Request, pk: int) -> HttpResponse:
    held = get_object_or_404(RunCase, conversations=pk)
    case = lock_case(held.case)
    failed = dict(failure_at_hand(held))
    form = KnownFailureForm(request.POST, case, failed)
    if request.POST.get("seen", case.mark_text).split() != case.mark_text.split():
        messages.warning(request, _("Someone has changed this mark meanwhile, so nothing was saved."))
    elif "remove" in request.POST:
        set_known_failure(case, "", request.user)
        messages.success(request, _("The case guards the release again, from the next run on."))
    elif not form.is_valid():
        messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
    elif why := unless_denied(form.cleaned_data["why"]):
        set_known_failure(case, why, request.user, **form.limits())
        messages.success(request, _("Marked as a known failure. It will not block the next run."))
    else:
        messages.error(request, _("Say why this failure is accepted for now."))
    return redirect("conversation", pk)
