"""Telling workers that there is work. A lost message only delays it until their next sweep."""

import logging
from collections.abc import Callable

from django.conf import settings

logger = logging.getLogger(__name__)

listeners: list[Callable[[], None]] = []  # Workers in this process.


def announce() -> None:
    for listener in listeners:
        listener()
    if settings.REDIS_URL:
        from kombu.exceptions import OperationalError

        from convlab.celery import send

        try:
            send("runs.play")
        except OperationalError as error:
            logger.warning("Redis did not take the announcement, so the workers' sweep must: %s", error)
