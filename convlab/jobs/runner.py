"""Running jobs under a lease, and trying again those that fail or whose worker dies."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import translation
from django.utils.module_loading import autodiscover_modules

from cases.reasons import Reason
from convlab.celery import app
from convlab.database import OUTAGES, limit_idle_transactions, log_outage
from convlab.full_disk import DISK_FULL, is_disk_full
from convlab.jobs.models import CRASHED, WORKER_DIED, Job, JobText
from convlab.jobs.task import Attempt, JobLost, TryAgain, attempts, current_attempt

logger = logging.getLogger(__name__)


@cache
def known_tasks() -> dict[str, Any]:
    autodiscover_modules("tasks")
    return {name: task for name, task in app.tasks.items() if hasattr(task, "policy")}


class JobRunner:
    """Runs each job in a thread of its own."""

    def __init__(self) -> None:
        self._threads: dict[threading.Thread, Attempt] = {}
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._timers: list[threading.Thread] = []

    def start(self) -> None:
        self.repeat(self._step, woken=self._woken)
        for task in known_tasks().values():
            if task.policy.every:
                self.repeat(task, task.policy.every)

    def wake(self) -> None:
        self._woken.set()

    def repeat(
        self, tick: Callable[[], None], every: timedelta | None = None, woken: threading.Event | None = None
    ) -> None:
        """Call something again and again until the stop; by default, often enough to keep a lease."""
        pause = every.total_seconds() if every else min(1, settings.LEASE.total_seconds() / 4)

        def loop() -> None:
            limit_idle_transactions(settings.LEASE / 2)
            while not self._stopping.is_set():
                _survive(tick)
                if pause > 1:
                    connection.close()  # It may not last that long.
                (woken or self._stopping).wait(pause)
            connection.close()

        self._timers.append(threading.Thread(target=loop, daemon=True))
        self._timers[-1].start()

    def stop(self) -> None:
        """A job that is cut short is taken up again when its lease ends."""
        self._stopping.set()
        self.wake()
        for thread in [*self._timers, *self._threads]:
            thread.join(5)

    def _step(self) -> None:
        self._woken.clear()
        self._threads = {thread: held for thread, held in self._threads.items() if held.job.pk in attempts}
        for held in self._threads.values():
            if not held.row.update(due_at=Now() + settings.LEASE, progress=held.job.progress):
                held.lost = True
        busy = Counter(held.job.task for held in self._threads.values())
        for name in set(due_jobs().values_list("task", flat=True)) & set(known_tasks()):
            for job in due_jobs().filter(task=name)[: known_tasks()[name].policy.at_once - busy[name]]:
                if attempt := _claim(job):
                    thread = threading.Thread(target=self._run, args=[attempt], name=name, daemon=True)
                    thread.start()
                    self._threads = self._threads | {thread: attempt}

    def _run(self, attempt: Attempt) -> None:
        limit_idle_transactions(settings.LEASE * 20)  # An import may think long between two statements.
        _survive(_try, attempt)
        connection.close()
        self.wake()


def due_jobs() -> QuerySet[Job]:
    return Job.objects.filter(finished_at=None, due_at__lte=Now()).order_by("id")


def run_now(jobs: QuerySet[Job]) -> None:
    """Give each of these due jobs a try in this thread, and those that they add. For where no worker is."""
    while job := jobs.first():
        if attempt := _claim(job):
            _try(attempt)


def _claim(job: Job) -> Attempt | None:
    """Whoever changes the row has the job."""
    row = due_jobs().filter(pk=job.pk, tries=job.tries)
    if job.running:
        _fail(job, row, WORKER_DIED(), pause=0)
    elif row.update(running=True, tries=job.tries + 1, due_at=Now() + settings.LEASE, progress=None):
        job.tries, job.progress = job.tries + 1, None
        attempts[job.pk] = Attempt(job)
        return attempts[job.pk]
    return None


def _try(attempt: Attempt) -> None:
    job = attempt.job
    task = known_tasks()[job.task]
    pause = task.policy.pause * 4 ** (job.tries - 1)
    current_attempt.set(attempt)
    try:
        with translation.override(job.language or settings.LANGUAGE_CODE):
            attempt.finish(task(*job.args))
    except JobLost:
        pass  # Or the task has finished the job itself.
    except TryAgain as failure:
        _fail(job, attempt.row, failure.reason, pause)
    except Exception as error:
        logger.exception("The task %s failed", job.task)
        if isinstance(error, OUTAGES):
            connection.close()
        reason = DISK_FULL() if is_disk_full(error) else CRASHED(error=type(error).__name__)
        _fail(job, attempt.row, reason, pause)
    finally:
        attempts.pop(job.pk, None)


@transaction.atomic
def _fail(job: Job, row: QuerySet[Job], reason: Reason, pause: float) -> None:
    policy = known_tasks()[job.task].policy
    if job.tries < policy.tries:
        # SQLite compares times as text, and writes a sum with more digits than now: it would count as later.
        due_at = Now() + timedelta(seconds=pause) if pause else Now()
        row.update(running=False, error=reason.dump(), due_at=due_at)
    elif row.update(running=False, error=reason.dump(), finished_at=Now()):
        logger.error("The task %s was given up: %s", job, reason)
        JobText.objects.filter(job=job).delete()
        if policy.on_give_up:
            policy.on_give_up(reason, *job.args)


def _survive(work: Callable[..., None], *args: object) -> None:
    try:
        work(*args)
    except OUTAGES as error:
        log_outage(error)
        connection.close()
    except Exception:
        logger.exception("Background work failed")
