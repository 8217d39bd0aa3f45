"""Work that follows a run or a clock, and that must not hold up conversations."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now

from runs.models import Run
from runs.services.after_run import after_run
from runs.worker.database import OUTAGES

logger = logging.getLogger(__name__)

# Apps above this one add theirs when they load.
hourly: list[Callable[[], None]] = []
steady: list[Callable[[], None]] = []  # Each is repeated in a thread of its own.


def wrap_up(only: int | None = None) -> None:
    """Do what follows each finished run. A worker that dies at it leaves the run to another."""
    due = Run.objects.filter(wrapped_up=False, finished_at__isnull=False)
    due = due.filter(pk=only) if only else due.filter(Q(held_until=None) | Q(held_until__lt=Now()))
    for run in due.order_by("id"):
        # Whoever changes the row has the job.
        if due.filter(pk=run.pk).update(held_until=Now() + 4 * settings.LEASE):
            attempt(after_run, run)
            Run.objects.filter(pk=run.pk).update(wrapped_up=True)


def attempt(chore: Callable[..., None], *args: object) -> None:
    """A chore with a bug is logged, and does not stop the worker or come back for ever."""
    try:
        chore(*args)
    except OUTAGES:
        raise
    except Exception:
        logger.exception("%s failed", chore.__name__)
