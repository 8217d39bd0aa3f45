"""Declaring a task, and what it can know of the job that it runs for."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Protocol, TypeVar

from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from cases.reasons import Reason
from convlab.jobs.models import Job, JobText
from runs.encryption import encrypt

Function = TypeVar("Function", bound=Callable[..., str | None])
Result = TypeVar("Result")
Item = TypeVar("Item")


@dataclass(frozen=True)
class Policy:
    tries: int = 3
    pause: float = 2  # Seconds before the second try. Each later pause is four times the last.
    at_once: int = 1  # In one worker. Each task has its own places, so a slow one holds up no other.
    in_steps: bool = False  # It commits as it goes, so a failure may leave part of the work done.
    on_give_up: Callable[..., None] | None = None  # Gets the last error, and then the job's ids.
    every: timedelta | None = None  # For a task that each worker repeats by itself, with no job.


def task(name: str, **policy: Any) -> Callable[[Function], Function]:
    """A Celery task for `enqueue`, in an app's tasks.py. It must be safe to run twice."""
    return shared_task(name=name, policy=Policy(**policy))


class TryAgain(Exception):
    """A failure with a known cause, which may pass."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.code)
        self.reason = reason


class JobLost(Exception):
    """The job was cancelled, or has gone to another worker."""


class Track(Protocol):
    """Hands on the items of a long loop, and may tell someone how far it is."""

    def __call__(self, items: Iterable[Item], text: str, total: int) -> Iterable[Item]: ...


def untracked(items: Iterable[Item], text: str, total: int) -> Iterable[Item]:
    return items


@dataclass
class Attempt:
    job: Job
    lost: bool = False

    @property
    def row(self) -> QuerySet[Job]:
        """The job, for as long as it is this attempt's."""
        return Job.objects.filter(pk=self.job.pk, tries=self.job.tries, running=True)

    def report(self, text: str, done: int, total: int) -> None:
        """Tell whoever waits how far it is. Raises `JobLost`."""
        if self.lost:
            raise JobLost
        self.job.progress = {"text": text, "done": done, "total": total}

    def track(self, items: Iterable[Item], text: str, total: int) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.report(text, done, total)
            yield item

    def wait_for(self, work: Coroutine[Any, Any, Result], text: str) -> Result:
        """Run it, and tell whoever waits what for. Once the job is lost it is cancelled, with `JobLost`."""

        async def watched() -> Result:
            running = asyncio.create_task(work)
            try:
                while not running.done():
                    self.report(text, 0, 0)
                    await asyncio.wait([running], timeout=0.2)
                return running.result()
            finally:  # Left to `asyncio.run`, the tasks with which it cleans up would be cancelled too.
                running.cancel()
                await asyncio.wait([running])

        return asyncio.run(watched())

    def finish(self, answer: str | None) -> None:
        """A task whose writes must happen only once calls this itself, in their transaction."""
        with transaction.atomic():
            if self.lost or not self.row.update(running=False, finished_at=Now(), error=None):
                raise JobLost
            JobText.objects.filter(job=self.job).update(sealed_text=encrypt(answer or ""))


current_attempt: ContextVar[Attempt] = ContextVar("current_attempt")

# Those of this process, by job. On SQLite, progress and Cancel cannot be written while a task writes.
attempts: dict[int, Attempt] = {}
