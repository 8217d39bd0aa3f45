"""The editor beside the transcript, until the case is frozen or handed over."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from cases.editor.presenters import panel
from cases.script import unless_denied
from cases.services.drafts import DraftConflict
from cases.services.versions import CannotFreeze, in_suite
from cases.values import Verdict
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from review.models import Promotion
from review.services import rejection, replays
from review.services.promotion import freeze_promoted, hand_over
from review.services.queue import QueueFilters
from review.views.common import authors, go_on, go_to
from review.views.judges import judge_notice
from runs.models import Target
from runs.reports.simulation import goal_results
from runs.services.start_run import CannotStart
from runs.worker.presence import is_unattended

_PROMOTIONS = Promotion.objects.select_related(
    "case__suite", "case__current__author", "conversation__decision", "by", "handed_to", "replay__assistant"
)


class _FinishForm(forms.Form):
    way = forms.ChoiceField(choices=[(way, way) for way in ("blocks", "known", "hand")], initial="blocks")
    why = forms.CharField(label=gettext_lazy("Why may it fail for now?"), required=False)
    expert = forms.ModelChoiceField(
        authors(), label=gettext_lazy("Expert"), empty_label=gettext_lazy("Choose someone"), required=False
    )
    note = forms.CharField(label=gettext_lazy("Note for the expert"), required=False)
    revision = forms.IntegerField()

    def clean(self) -> None:
        way = self.cleaned_data.get("way")
        if way == "known" and not unless_denied(self.cleaned_data.get("why", "")):
            self.add_error("why", _("Say why this is a known failure."))
        if way == "hand" and not self.cleaned_data.get("expert"):
            self.add_error("expert", _("Choose who should finish the draft."))


def promotion(request: Request, pk: int) -> HttpResponse:
    found = _PROMOTIONS.filter(conversation=pk).first()
    if found is None:
        return go_to(request, "candidate", pk)
    if found.case.current or not request.user.may_run:
        return redirect(found.case)
    return _page(request, found, _FinishForm())


def proof(request: Request, pk: int) -> HttpResponse:
    return render(request, "review/proof.html", _proof(get_object_or_404(_PROMOTIONS, conversation=pk)))


@require_POST
@requires(Role.REVIEWER, Role.AUTHOR)
def prove(request: Request, pk: int) -> HttpResponse:
    """Ask the judge about the recorded reply or, with a target, replay the draft."""
    found = get_object_or_404(_PROMOTIONS, conversation=pk)
    _ask_judge(found)
    refusal = ""
    if chosen := params.number(request.POST, "target"):
        try:
            replays.start_replay(found, get_object_or_404(Target, pk=chosen), request.user)
        except CannotStart as error:
            refusal = str(error)
    return render(request, "review/proof.html", _proof(found) | {"refusal": refusal})


@require_POST
@requires(Role.REVIEWER, Role.AUTHOR)
def finish(request: Request, pk: int) -> HttpResponse:
    found = _PROMOTIONS.filter(conversation=pk).first()
    if found is None or found.case.current:
        messages.warning(request, _("Someone has already finished or undone this promotion."))
        return go_to(request, "candidate", pk)
    form = _FinishForm(request.POST)
    if not form.is_valid():
        return _page(request, found, form)
    try:
        _finish(request, found, form.cleaned_data)
    except CannotFreeze as error:
        _ask_judge(found)
        return _page(request, found, form, error.problems)
    except DraftConflict:
        return _page(request, found, form, [_("Someone has just changed this draft. Read it again first.")])
    return go_on(request, pk) if request.user.may_review else redirect(found.case)


def origin(request: Request, pk: int) -> HttpResponse:
    found = _PROMOTIONS.filter(case=pk).first()
    if found is None:
        return HttpResponse()
    first = found.case.versions.select_related("author").filter(number=1).first()
    return render(request, "review/origin.html", _proof(found) | {"first_version": first})


def _finish(request: Request, found: Promotion, chosen: dict[str, Any]) -> None:
    names = {"case": found.case, "person": chosen["expert"]}
    if chosen["way"] == "hand":
        hand_over(found, chosen["expert"], request.user, chosen["note"])
        messages.success(request, _("The draft “%(case)s” is now with %(person)s.") % names)
        return
    why = chosen["why"] if chosen["way"] == "known" else ""
    freeze_promoted(found, request.user, known_failure=why, revision=chosen["revision"])
    if why:
        messages.success(request, _("“%(case)s” is frozen as a known failure.") % names)
    else:
        messages.success(request, _("“%(case)s” is frozen, and gates from the next run on.") % names)
    replays.replay_if_missing(found, request.user)
    replay = replays.replay_of(found)
    if replay and replay.run.finished_at and replay.tested and not (replay.failed or replay.outdated):
        messages.warning(request, _("The fault did not come back in the replay, so the case may miss it."))


def _rejection(found: Promotion) -> rejection.Rejection | None:
    return rejection.rejection(found, in_suite(found.case.suite, found.case.draft_value()))


def _ask_judge(found: Promotion) -> None:
    if state := _rejection(found):
        rejection.ask_judge(found, state)


def _proof(found: Promotion) -> dict[str, Any]:
    state, replay = _rejection(found), replays.replay_of(found)
    judge = state.judge if state else None
    playing = bool(replay and not replay.run.finished_at)
    targets = Target.assistants().order_by("name")
    return {
        "promotion": found,
        "rejection": state,
        "trust": judge and judge_notice(judge),
        "replay": replay,
        "repeats": replays.REPEATS,
        "unattended": replay and playing and is_unattended(replay.run),
        "busy": playing or (state and state.state == rejection.State.ASKING),
        "targets": targets,
        "usual_target": replays.usual_target(found),
    }


def _page(
    request: Request, found: Promotion, form: _FinishForm, problems: Sequence[object] = ()
) -> HttpResponse:
    conversation = found.conversation
    turns = [] if conversation.purged_at else conversation.played_turns()
    told = {name for turn in turns[: found.turn] for name in turn.sets}
    editor = panel(request, found.case, embedded=True)
    if found.handed_to:
        editor.session.focus = ""  # It would scroll the note out of sight.
    context = {
        "conversation": conversation,
        "turns": turns[: found.turn],
        "unmet": [result for result in goal_results(conversation) if result.verdict == Verdict.FAIL],
        "later": turns[found.turn :],
        "untold": [name for name in (conversation.script or {}).get("sets", ()) if name not in told],
        "editor": editor,
        "form": form,
        "problems": problems,
        "filters": QueueFilters.read(request.GET),
    }
    return render(request, "review/promotion.html", context | _proof(found))
