"""Purging transcripts once they have been kept for long enough. Cases stay: a person chose to make them."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.privacy import events, purge, scripts
from convlab.privacy.models import Retention
from runs.models import Conversation, JudgeVerdict

_REAL = Q(source=Conversation.Source.IMPORTED)


@transaction.atomic
def save(retention: Retention, by: User) -> None:
    retention.save()
    days = {"real": retention.real_days or "∞", "played": retention.played_days or "∞"}
    audit.record(by, events.RETENTION(**days), retention)


def overdue(retention: Retention) -> QuerySet[Conversation]:
    old = Q(pk=None)
    for kind, days in ((_REAL, retention.real_days), (~_REAL, retention.played_days)):
        if days:
            old |= kind & Q(created_at__lt=timezone.now() - timedelta(days=days))
    return Conversation.objects.filter(old, purged_at=None, state=Conversation.State.DONE)


def enforce() -> None:
    while _purge_some():
        pass
    # A judge that was still thinking during a purge has stored its answer since.
    JudgeVerdict.objects.filter(conversations__purged_at__isnull=False).delete()


@transaction.atomic
def _purge_some() -> bool:
    retention = Retention.objects.select_for_update().first()  # One worker at a time.
    if not retention:
        return False
    ids = list(overdue(retention).order_by("id").values_list("pk", flat=True)[: purge.BATCH])
    if ids:
        # An author's example that a test run happened to repeat is not that run's text.
        real = Conversation.objects.filter(_REAL, pk__in=ids)
        scripts.drop_words(list(real.values_list("pk", flat=True)), None)
        purge.blank(ids)
        audit.record(None, events.EXPIRED(count=len(ids)), retention)
    return bool(ids)
