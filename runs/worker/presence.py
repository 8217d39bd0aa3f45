"""Which workers are alive."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from runs.models import Run, WorkerSeen


def report(name: str, playing: int) -> None:
    if not WorkerSeen.objects.filter(name=name).update(seen_at=Now(), playing=playing):
        WorkerSeen.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        WorkerSeen.objects.create(name=name, seen_at=Now(), playing=playing)


def leave(name: str) -> None:
    WorkerSeen.objects.filter(name=name).delete()


def live_workers() -> QuerySet[WorkerSeen]:
    return WorkerSeen.objects.filter(seen_at__gt=Now() - settings.LEASE)


def is_unattended(run: Run) -> bool:
    """Whether the run is waiting with nobody there to play it."""
    return run.finished_at is None and run.held_until is None and not live_workers().exists()
