"""A target's requests a minute, across all workers."""

import asyncio
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Now

from runs.models import Target
from runs.targets.base import Pace
from runs.worker.database import Database


def shared_pace(database: Database, target: Target | None) -> Pace | None:
    if target is None or target.requests_per_minute is None:
        return None
    target_id, gap = target.pk, timedelta(minutes=1) / target.requests_per_minute
    # One booking at a time, so that a cancelled run leaves no long queue of unused slots behind.
    turn = asyncio.Lock()

    async def pace() -> None:
        async with turn:
            await asyncio.sleep(await database(book_request, target_id, gap))

    return pace


@transaction.atomic
def book_request(target_id: int, gap: timedelta) -> float:
    """Take the target's next free moment, and return the seconds until then."""
    target = Target.objects.filter(pk=target_id)
    free, now = target.select_for_update(no_key=True).values_list("next_request_at", Now()).get()
    moment = max(free or now, now)
    target.update(next_request_at=moment + gap)
    return (moment - now).total_seconds()
