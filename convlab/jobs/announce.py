"""Telling workers that there is work. A lost message only delays it until their next sweep."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.db import connection, transaction

logger = logging.getLogger(__name__)

# By task, what a worker in this process does on hearing it. Then nothing goes through Redis.
listeners: dict[str, Callable[[], None]] = {}


def announce(task: str) -> None:
    """After the commit, and once however much work the transaction adds."""
    announcement = _Announcement(task)
    if all(waiting[1] != announcement for waiting in connection.run_on_commit):
        transaction.on_commit(announcement)


@dataclass(frozen=True)
class _Announcement:
    task: str

    def __call__(self) -> None:
        if listener := listeners.get(self.task):
            listener()
        elif settings.REDIS_URL:
            from kombu.exceptions import OperationalError

            from convlab.celery import send

            try:
                send(self.task)
            except OperationalError as error:
                logger.warning("Redis did not take the announcement, so the workers' sweep must: %s", error)
