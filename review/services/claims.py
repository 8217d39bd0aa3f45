"""Keeping two reviewers apart. Whoever changes a candidate locks its conversation's row first."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from convlab.accounts.models import User
from review.models import Candidate
from review.services.queue import QueueFilters
from runs.models import Conversation

CLAIM_LASTS = timedelta(minutes=5)


def lock(conversation_id: int) -> Candidate:
    """The candidate as it is now, with its conversation, held until the transaction ends."""
    conversation = Conversation.objects.select_for_update(no_key=True).get(pk=conversation_id)
    candidate, _ = Candidate.objects.get_or_create(conversation=conversation)
    candidate.conversation = conversation
    return candidate


def holder(conversation_id: int) -> User | None:
    """Who has a claim on it that has not expired."""
    live = Candidate.objects.filter(pk=conversation_id, claimed_until__gt=Now())
    found = live.select_related("claimed_by").first()
    return found.claimed_by if found else None


def claim(conversation_id: int, by: User) -> bool:
    """Take or renew the claim, unless it is another's or nothing waits. A person holds one at a time."""
    with transaction.atomic():
        candidate = lock(conversation_id)
        if candidate.conversation.dequeued or holder(conversation_id) not in (None, by):
            return False
        Candidate.objects.filter(pk=conversation_id).update(claimed_by=by, claimed_until=Now() + CLAIM_LASTS)
    release(by, but=conversation_id)
    return True


def release(by: User, *, but: int = 0) -> None:
    Candidate.objects.filter(claimed_by=by).exclude(pk=but).update(claimed_by=None, claimed_until=None)


def claim_next(by: User, filters: QueueFilters, *, after: int | None = None) -> int | None:
    """Claim the next free candidate, starting again from the oldest at the end.

    Without `after`, people get back what they already hold. What is assigned to others is left to them.
    """
    rows = filters.waiting().order_by("id")
    if filters.assignee is None:
        rows = rows.filter(Q(candidate__assignee=None) | Q(candidate__assignee=by))
    mine = Q(candidate__claimed_by=by)
    free = rows.filter(mine | Q(candidate__claimed_until=None) | Q(candidate__claimed_until__lte=Now()))
    for part in (mine, Q()) if after is None else (Q(pk__gt=after), Q(pk__lt=after)):
        # A claim fails only where another reviewer was faster, and then the query no longer finds it.
        while pk := free.filter(part).values_list("pk", flat=True).first():
            if claim(pk, by):
                return pk
    release(by)
    return None
