"""Purging a conversation's text from reviews, notes and labels."""

from collections.abc import Collection

from review.models import Note, Opinion
from review.services.duplicates import disband


def purge_reviews(conversation_ids: Collection[int]) -> None:
    """Remove what may quote these conversations. Decisions, labels and verdicts stay."""
    Note.objects.filter(conversation__in=conversation_ids).delete()
    opinions = Opinion.objects.filter(reply__conversation__in=conversation_ids)
    opinions.filter(verdict="").delete()
    opinions.update(reason=None)
    disband(conversation_ids)
