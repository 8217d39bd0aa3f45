"""Letting one piece of work go on beside its caller."""

import asyncio
from collections.abc import Coroutine
from typing import Any, Self


class Beside:
    """Holds one task at most, which does not outlive the block. Unless `enabled`, work is done at once."""

    def __init__(self, *, enabled: bool) -> None:
        self._enabled = enabled
        self._task: asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._task:
            self._task.cancel()

    async def start(self, work: Coroutine[Any, Any, None]) -> None:
        assert self._task is None
        if self._enabled:
            self._task = asyncio.create_task(work)
        else:
            await work

    async def finish(self) -> None:
        """Wait for the work in hand, and raise what it raised."""
        if self._task:
            await self._task
            self._task = None
