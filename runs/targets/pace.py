"""Requests a minute, for a target that one process has to itself."""

import asyncio
import time

from runs.targets.base import Pace


def local_pace(per_minute: float) -> Pace:
    """Spaces requests evenly, first come first served. An idle spell saves up no burst."""
    gap = 60 / per_minute
    free_at = 0.0

    async def wait() -> None:
        nonlocal free_at
        now = time.monotonic()
        slot = max(now, free_at)
        free_at = slot + gap
        await asyncio.sleep(slot - now)

    return wait
