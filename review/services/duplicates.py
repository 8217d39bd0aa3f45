"""Grouping near-duplicates under the first of them, so that a reviewer decides once."""

import hashlib
import json
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from review.models import Candidate, Decision
from review.services import claims
from review.services.queue import waiting
from runs.engine.likeness import Likeness, closest, likeness
from runs.models import Conversation

_AT_ONCE = 200
_COMPARED = 50  # The newest leaders of a family; thousands of unlike ones must not cost each other time.


def group_new() -> None:
    """Look at the candidates that have arrived since the last call. Any number of workers may call it."""
    new = waiting().filter(Q(candidate=None) | Q(candidate__family="")).order_by("id")
    known: dict[int, Likeness] = {}
    for conversation in new.prefetch_related("turns")[:_AT_ONCE]:
        own = known[conversation.pk] = _likeness(conversation)
        family = _family(conversation, own)
        others = waiting().filter(candidate__family=family, pk__lt=conversation.pk).order_by("-id")
        leaders = list(others.values_list("pk", flat=True)[:_COMPARED])
        unread = Conversation.objects.filter(pk__in=set(leaders) - set(known)).prefetch_related("turns")
        known |= {leader.pk: _likeness(leader) for leader in unread}
        _place(conversation.pk, family, closest(own, ((pk, known[pk]) for pk in leaders)))


@transaction.atomic
def separate(conversation_id: int) -> None:
    """Let a near-duplicate be reviewed on its own, without the decision that it may have inherited."""
    leader = Candidate.objects.filter(pk=conversation_id).values_list("duplicate_of", flat=True).first()
    if leader:
        claims.lock(leader)
        if Candidate.objects.filter(pk=conversation_id, duplicate_of=leader).update(duplicate_of=None):
            Decision.objects.filter(conversation=conversation_id).delete()
            Conversation.objects.filter(pk=conversation_id).update(dequeued=False)


@transaction.atomic
def disband(leader_ids: Iterable[int]) -> None:
    """Send back to be grouped anew whatever still waits behind these conversations."""
    members = Candidate.objects.filter(duplicate_of__in=leader_ids, conversation__decision=None)
    Conversation.objects.filter(candidate__in=members).update(dequeued=False)
    members.update(duplicate_of=None, family="")


def _likeness(conversation: Conversation) -> Likeness:
    return likeness(conversation.played_turns(), conversation.suspected_turn)


def _family(conversation: Conversation, own: Likeness) -> str:
    shared = [conversation.suite_id, conversation.scenario_id, conversation.review_reason]
    if conversation.source == Conversation.Source.SCRIPTED:
        shared.append((conversation.script or {}).get("id"))  # Probes of different cases are different finds.
    data = [*shared, conversation.suspected_turn, sorted(own.decisive)]
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


@transaction.atomic
def _place(conversation_id: int, family: str, leader_id: int | None) -> None:
    leader = claims.lock(leader_id).conversation if leader_id else None  # The older row first, as everywhere.
    candidate = claims.lock(conversation_id)
    if candidate.family:
        return
    candidate.family = family
    if leader and not leader.dequeued and not _in_hand(candidate):
        candidate.duplicate_of = leader
        Conversation.objects.filter(pk=conversation_id).update(dequeued=True)
    candidate.save(update_fields=["family", "duplicate_of"])


def _in_hand(candidate: Candidate) -> bool:
    """What someone has begun with must not vanish from under them."""
    conversation = candidate.conversation
    return bool(
        conversation.dequeued or candidate.claimed_by or candidate.assignee or conversation.notes.exists()
    )
