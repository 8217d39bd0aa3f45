"""Deciding on a candidate, and taking that back."""

from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from cases.models import Case
from cases.services.archived_suites import require_active
from cases.services.metadata import set_archived
from convlab.accounts import audit
from convlab.accounts.models import User
from review import events
from review.models import Candidate, Decision, Fault, Promotion
from review.services import claims
from runs.models import Conversation

Outcome = Decision.Outcome


class DecisionRefused(Exception):
    """Nothing was changed. The message is for the reviewer."""


class AlreadyDecided(DecisionRefused):
    def __init__(self, decision: Decision) -> None:
        message = _("%(person)s has already decided on this conversation: %(outcome)s.")
        super().__init__(message % {"person": decision.by, "outcome": decision})
        self.decision = decision


def faults() -> dict[str, str]:
    """The kinds of fault to choose from, with their labels. The usual ones keep their places and keys."""
    added = Fault.objects.active().order_by("id").values_list("name", flat=True)
    return {key: Fault.label(key) for key in (*Fault.Usual.values, *added)}


@transaction.atomic
def decide(
    conversation_id: int, by: User, outcome: str, turn: int | None = None, fault: str = ""
) -> Decision:
    """Dismiss a candidate or confirm its fault."""
    if outcome not in Outcome.values or outcome == Outcome.PROMOTED:
        raise DecisionRefused(_("Choose what to do with this conversation."))
    decision = record(conversation_id, by, outcome, turn, fault)
    event = events.CONFIRMED if outcome == Outcome.CONFIRMED else events.DISMISSED
    audit.record(by, event(number=conversation_id), decision.conversation)
    return decision


def record(conversation_id: int, by: User, outcome: str, turn: int | None, fault: str) -> Decision:
    """Store the decision for a candidate and its near-duplicates. Call it in a transaction."""
    conversation = _take(conversation_id, by)
    if outcome not in Decision.REAL_FAULTS:
        turn, fault = None, ""
    elif outcome != Outcome.ALREADY_COVERED and (turn is None or not fault):
        raise DecisionRefused(_("Pick the first wrong turn and the kind of fault first."))
    if turn is not None and not 1 <= turn <= len(conversation.marks):
        raise DecisionRefused(_("This conversation has no turn %(turn)s.") % {"turn": turn})
    if fault and fault not in faults():
        raise DecisionRefused(_("There is no kind of fault called “%(fault)s”.") % {"fault": fault})

    decision = Decision.objects.create(
        conversation=conversation, outcome=outcome, turn=turn, fault=fault, by=by
    )
    Decision.objects.bulk_create(
        Decision(
            conversation_id=pk,
            outcome=Outcome.ALREADY_COVERED if outcome == Outcome.PROMOTED else outcome,
            turn=turn and min(turn, len(marks)),
            fault=fault,
            inherited=True,
            by=by,
        )
        for pk, marks in conversation.duplicates.values_list("pk", "conversation__marks")
    )
    Conversation.objects.filter(pk=conversation_id).update(dequeued=True)
    Candidate.objects.filter(pk=conversation_id).update(claimed_by=None, claimed_until=None)
    return decision


@transaction.atomic
def undo(conversation_id: int, by: User, seen: int | None = None) -> Case | None:
    """Put a decided conversation back into the queue, with its near-duplicates.

    `seen` is the id of the decision that the person was shown; without it they can undo only their own.
    Returns the promoted draft if it stays, because someone has worked on it.
    """
    conversation = claims.lock(conversation_id).conversation
    require_active(conversation.suite_id)
    if conversation.purged_at:
        raise DecisionRefused(_("The text of this conversation was purged, so it cannot be reviewed again."))
    if not (decision := Decision.objects.filter(conversation=conversation, inherited=False).first()):
        raise DecisionRefused(_("There is no decision on this conversation to undo."))
    if decision.pk != seen if seen else decision.by != by:
        message = _("Nothing was undone: %(person)s has decided on this conversation since: %(outcome)s.")
        raise DecisionRefused(message % {"person": decision.by, "outcome": decision})
    decision.delete()
    promotion = Promotion.objects.filter(conversation=conversation).first()
    kept = _withdraw(promotion, by) if promotion else None
    Decision.objects.filter(conversation__candidate__duplicate_of=conversation).delete()
    Conversation.objects.filter(pk=conversation_id).update(dequeued=False)
    audit.record(by, events.UNDID(number=conversation_id), conversation)
    return kept


@transaction.atomic
def assign(conversation_id: int, to: User | None, by: User) -> None:
    candidate = claims.lock(conversation_id)
    require_active(candidate.conversation.suite_id)
    if candidate.assignee != to:
        candidate.assignee = to
        candidate.save(update_fields=["assignee"])
        number = conversation_id
        what = events.ASSIGNED(number=number, person=str(to)) if to else events.UNASSIGNED(number=number)
        audit.record(by, what, candidate.conversation)


def _take(conversation_id: int, by: User) -> Conversation:
    """Lock a conversation on which this person may decide now."""
    candidate = claims.lock(conversation_id)
    require_active(candidate.conversation.suite_id)
    if earlier := Decision.objects.filter(conversation=conversation_id).first():
        raise AlreadyDecided(earlier)
    if candidate.duplicate_of:
        message = _("This is a near-duplicate of conversation %(number)s, and is decided with it.")
        raise DecisionRefused(message % {"number": candidate.duplicate_of.pk})
    if candidate.conversation.purged_at or not candidate.conversation.review_reason:
        raise DecisionRefused(_("This conversation is not in the queue."))
    if (other := claims.holder(conversation_id)) not in (None, by):
        raise DecisionRefused(_("%(person)s is reviewing this conversation right now.") % {"person": other})
    return candidate.conversation


def _withdraw(promotion: Promotion, by: User) -> Case | None:
    case = Case.objects.select_for_update(no_key=True).get(pk=promotion.case_id)
    if case.current_id:
        raise DecisionRefused(
            _("The case is frozen, so the promotion stays. You can archive the case instead.")
        )
    promotion.delete()
    if _was_worked_on(case, promotion):
        return case
    try:
        with transaction.atomic():
            # Its id may be made from the user's words, and no purge can find a case that is gone.
            audit.overwrite(case, "case", f"[deleted]-{case.pk}")
            case.delete()
    except ProtectedError:  # A run has tried it.
        set_archived(case, True, by)
    return None


def _was_worked_on(case: Case, promotion: Promotion) -> bool:
    made_with = (promotion.conversation.script or {}).get("tags", ())
    marked = case.known_failure or case.tags.exclude(name__in=made_with).exists()
    return bool(case.revision > 1 or marked or case.comments.exists())
