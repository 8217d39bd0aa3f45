"""One conversation at a time."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from review import events
from review.models import Decision, Fault, Note
from review.services import claims, decisions, duplicates
from review.services.promotion import goal_of, promote, promote_shortest
from review.services.queue import QueueFilters
from review.services.similar_cases import similar_cases
from review.views.common import go_on, go_to, reviewers, undoable
from runs.models import Conversation, Diagnosis
from runs.reports.simulation import goal_results

_DUPLICATES_SHOWN = 20
_ABOUT_A_CONSTRAINT = (Conversation.ReviewReason.CONSTRAINT_BROKEN, Conversation.ReviewReason.PROBE)


def candidate(request: Request, pk: int) -> HttpResponse:
    conversation = _queued(pk)
    broke = conversation.review_reason in _ABOUT_A_CONSTRAINT
    return _page(request, conversation, conversation.suspected_turn, Fault.Usual.CONSTRAINT if broke else "")


@require_POST
@requires(Role.REVIEWER)
def next_one(request: Request) -> HttpResponse:
    after = params.number(request.POST, "after")
    if pk := claims.claim_next(request.user, QueueFilters.read(request.GET), after=after):
        return go_to(request, "candidate", pk)
    messages.warning(request, _("No other conversation is free for you right now."))
    return go_to(request, "review")


@require_POST
@requires(Role.REVIEWER)
def claim(request: Request, pk: int) -> HttpResponse:
    """The open page calls this to take its claim, and again while someone is at work on it."""
    lost = not claims.claim(_queued(pk).pk, request.user)
    decision = Decision.objects.filter(conversation=pk).first() if lost else None
    context = {"holder": claims.holder(pk) if lost else None, "overtaken": decision}
    return render(request, "review/candidate.html#claim", context)


@require_POST
@requires(Role.REVIEWER)
def decide(request: Request, pk: int) -> HttpResponse:
    conversation = _queued(pk)
    outcome, fault = params.text(request.POST, "outcome"), params.text(request.POST, "fault")
    turn = params.number(request.POST, "turn")
    try:
        if outcome == Decision.Outcome.PROMOTED:
            promote(pk, request.user, turn, fault)
        else:
            decisions.decide(pk, request.user, outcome, turn, fault)
    except decisions.AlreadyDecided as late:
        if (late.decision.by, late.decision.outcome) != (request.user, outcome):  # Not just a double press.
            messages.warning(request, str(late))
            return go_to(request, "candidate", pk)
    except decisions.DecisionRefused as refusal:
        return _page(request, conversation, turn, fault, refusal=str(refusal))
    return go_to(request, "promotion", pk) if outcome == Decision.Outcome.PROMOTED else go_on(request, pk)


@require_POST
@requires(Role.REVIEWER)
def promote_short(request: Request, pk: int) -> HttpResponse:
    shortest = get_object_or_404(Diagnosis, pk=pk)
    try:
        promotion = promote_shortest(shortest, request.user)
    except decisions.DecisionRefused as refusal:
        messages.warning(request, str(refusal))
        return redirect(shortest)
    return go_to(request, "promotion", promotion.conversation_id)


@require_POST
@requires(Role.REVIEWER)
def undo(request: Request, pk: int) -> HttpResponse:
    try:
        kept = decisions.undo(_queued(pk).pk, request.user, params.number(request.POST, "decision"))
    except decisions.DecisionRefused as refusal:
        messages.error(request, str(refusal))
    else:
        claims.claim(pk, request.user)
        messages.success(request, _("The decision is undone. This conversation is waiting again."))
        if kept:
            note = _("Someone has worked on its draft, so that stays among the cases:")
            link = format_html('{} <a href="{}">{}</a>', note, kept.get_absolute_url(), kept)
            messages.info(request, link)
    return go_to(request, "candidate", pk)


@require_POST
@requires(Role.REVIEWER)
def assign(request: Request, pk: int) -> HttpResponse:
    chosen = params.number(request.POST, "assignee")
    decisions.assign(
        _queued(pk).pk, get_object_or_404(reviewers(), pk=chosen) if chosen else None, request.user
    )
    return render(request, "review/team.html", _team(_queued(pk)))


@require_POST
@requires(Role.REVIEWER, Role.AUTHOR)
def note(request: Request, pk: int) -> HttpResponse:
    conversation = _queued(pk)
    if text := params.text(request.POST, "text"):
        Note.objects.create(conversation=conversation, author=request.user, text=text)
        audit.record(request.user, events.NOTED(number=pk), conversation)
    return render(request, "review/team.html", _team(conversation))


@require_POST
@requires(Role.REVIEWER)
def separate(request: Request, pk: int) -> HttpResponse:
    conversation = _queued(pk)
    duplicates.separate(pk)
    audit.record(request.user, events.SEPARATED(number=pk), conversation)
    return go_to(request, "candidate", pk)


def similar(request: Request, pk: int) -> HttpResponse:
    conversation = _queued(pk)
    promotion = getattr(conversation, "promotion", None)
    turns = conversation.played_turns()[: promotion.turn if promotion else conversation.suspected_turn]
    own = promotion.case_id if promotion else 0
    cases = similar_cases(conversation.suite, [turn.user for turn in turns], but=own)
    return render(request, "review/similar.html", {"cases": cases, "promotion": promotion})


def _queued(pk: int) -> Conversation:
    related = ("suite", "persona", "candidate__assignee", "decision__by", "promotion__case")
    runs = ("run__assistant__target", "run__simulator__target")
    return get_object_or_404(
        Conversation.objects.exclude(review_reason="").select_related(*related, *runs), pk=pk
    )


def _can_be_masked(conversation: Conversation) -> bool:
    real = conversation.source == Conversation.Source.IMPORTED
    return real and not (conversation.purged_at or hasattr(conversation, "promotion"))


def _team(conversation: Conversation) -> dict[str, Any]:
    notes = conversation.notes.select_related("author")
    return {"conversation": conversation, "notes": notes, "reviewers": reviewers()}


def _page(
    request: Request, conversation: Conversation, turn: int | None, fault: str, refusal: str = ""
) -> HttpResponse:
    filters = QueueFilters.read(request.GET)
    decision = getattr(conversation, "decision", None)
    holder = claims.holder(conversation.pk)
    waits = not (conversation.dequeued or conversation.purged_at)
    duplicates = conversation.duplicates.order_by("pk").values_list("pk", flat=True)
    context = {
        "turns": [] if conversation.purged_at else conversation.played_turns(),
        "goal": goal_of(conversation),
        "shown_in": conversation.screenings.values_list("shown_in", flat=True).first(),
        "goal_results": goal_results(conversation),
        "decision": decision,
        "may_decide": waits and request.user.may_review,
        "may_mask": request.user.may_review and _can_be_masked(conversation),
        "holder": None if holder == request.user else holder,
        "wrong_turn": decision.turn if decision else turn,
        "fault": fault,
        "faults": decisions.faults(),
        "refusal": refusal,
        "duplicates": duplicates[:_DUPLICATES_SHOWN],
        "duplicate_count": duplicates.count(),
        "filters": filters,
        "left": filters.waiting().count(),
        "undoable": None if decision else undoable(request.user),
    }
    return render(request, "review/candidate.html", context | _team(conversation))
