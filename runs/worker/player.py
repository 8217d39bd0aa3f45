"""Playing many leased conversations on one event loop, and refilling as they finish."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings

from convlab.database import OUTAGES
from runs import reasons
from runs.engine.played import PlayedTurn
from runs.models import Conversation, Run
from runs.services.finish_run import stop_run
from runs.worker import leases
from runs.worker.database import Database
from runs.worker.loading import Job, load
from runs.worker.recording import UnstoredProgress, record
from runs.worker.reserves import Reserves
from runs.worker.run_context import CannotOpen, Keys, RunContext

logger = logging.getLogger(__name__)

_TICK = 0.2  # Seconds between writes while no conversation ends; pages fill in at this pace.
_MOST_PER_CLAIM = 64  # So that a second worker gets its share.


class Player:
    """Plays until nothing is left to claim; with `only`, until that run has finished."""

    def __init__(self, slots: int, *, only: int | None = None, keys: Keys | None = None) -> None:
        self._slots = slots
        self._only = only
        self._keys = keys or Keys()
        self._database = Database()
        self._runs: dict[int, Run] = {}
        self._run_contexts: dict[int, RunContext] = {}
        self._held: dict[int, tuple[Conversation, asyncio.Task[None]]] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._reserves = Reserves()
        self._unstored: dict[int, UnstoredProgress] = {}
        self._claiming = True
        self._quitting = False
        self._renewed_at = time.monotonic()
        self._wake: Callable[[], object] = lambda: None

    @property
    def playing(self) -> int:
        return len(self._held)

    def nudge(self) -> None:
        """Look for work now. Like the next two, it may be called from any thread."""
        with suppress(RuntimeError):  # The loop has closed meanwhile.
            self._wake()

    def drain(self) -> None:
        """Finish the conversations in hand, and take no more."""
        self._claiming = False

    def quit(self) -> None:
        """Store the turns that were played, and hand the rest back."""
        self._claiming, self._quitting = False, True
        self._database.patient = False
        self.nudge()

    async def play(self) -> None:
        self._woken = asyncio.Event()
        loop = asyncio.get_running_loop()
        self._wake = lambda: loop.call_soon_threadsafe(self._woken.set)
        try:
            while not self._quitting and await self._step():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), _TICK)
        finally:
            await self._hand_back()

    async def _step(self) -> bool:
        self._woken.clear()
        await self._store()
        await self._renew()
        await self._refill()
        await self._release_idle_reserves()
        self._close_idle_run_contexts()
        if self._held or not self._only:
            return bool(self._held)
        return await self._database(leases.hold, self._only)

    async def _store(self) -> None:
        batch, self._unstored = list(self._unstored.values()), {}
        self._reserves.forget_vacancies()
        if batch:
            await self._record(batch)
        for progress in batch:
            if progress.ending:
                outcome = {name: progress.ending.get(name) for name in ("ended", "verdict")}
                logger.info("A conversation ended", extra=_ids(progress.claimed) | outcome)
                self._drop(progress.claimed.pk)
        for run_id, run_context in self._run_contexts.items():
            if run_context.down:
                await self._database(stop_run, run_id, run_context.down)
                self._renewed_at = 0

    async def _record(self, batch: list[UnstoredProgress]) -> None:
        try:
            if await self._database(record, batch):
                self._renewed_at = 0  # A run was stopped, so stop spending on it at once.
        except OUTAGES:
            raise
        except Exception as error:
            # One turn that the database refuses must not take the others with it.
            if len(batch) == 1:
                await self._crashed(batch[0].claimed, error)
                return
            for progress in reversed(batch):  # A slot's heir first, so that the slot never looks free.
                await self._record([progress])

    async def _renew(self) -> None:
        """Also how a worker learns that a run was cancelled, hence at least every second."""
        if time.monotonic() - self._renewed_at < min(1, settings.LEASE.total_seconds() / 4):
            return
        self._renewed_at = time.monotonic()
        for lost in await self._database(leases.renew, self._leased()):
            self._drop(lost)
        if self._only:
            await self._database(leases.hold, self._only)
            await self._database(leases.sweep)

    async def _refill(self) -> None:
        room = max(0, min(self._slots - len(self._held), _MOST_PER_CLAIM))
        wanted = self._reserves.wanted(self._going())
        if not (self._claiming and (room or wanted)):
            return
        if claim := await self._database(leases.claim, room, self._only, wanted):
            jobs = await self._database(load, claim, dict(self._runs))
            for job in jobs:
                self._drop(job.row.pk)  # Its lease may have lapsed while this process was frozen.
                if job.row.reserved:
                    self._reserves.add(job)
                else:
                    await self._start(job)
            await self._hand_on()
            if room and sum(not job.row.reserved for job in jobs) == room:
                self._woken.set()

    async def _start(self, job: Job) -> None:
        run, row = job.run, job.row
        try:
            if run.pk not in self._run_contexts:
                self._run_contexts[run.pk] = RunContext(run, self._keys, self._database)
                self._runs[run.pk] = run
        except CannotOpen as error:
            await self._database(stop_run, run.pk, error.reason)
        except Exception as error:
            await self._crashed(row, error)
        else:
            logger.debug("A conversation began", extra=_ids(row))
            self._held[row.pk] = (row, asyncio.create_task(self._converse(self._run_contexts[run.pk], job)))

    async def _converse(self, run_context: RunContext, job: Job) -> None:
        def progress() -> UnstoredProgress:
            return self._unstored.setdefault(job.row.pk, UnstoredProgress(job.row))

        async def on_turn(turn: PlayedTurn) -> None:
            # A judge that works beside a dropped conversation hears of that a moment later.
            if (held := self._held.get(job.row.pk)) and held[0] is job.row:
                progress().turns.append(turn)

        try:
            ending, spent = await run_context.play(job.row, job.history, on_turn, job.recording)
        except Exception as error:
            await self._crashed(job.row, error)
        else:
            progress().ending, progress().spent = ending, spent
            if not run_context.down:
                self._reserves.vacate(job.run.pk)
                await self._hand_on()
                if len(self._reserves) > len(self._held) // 4:
                    return  # They last until the next tick, and larger batches cost less.
        self._woken.set()

    async def _hand_on(self) -> None:
        for heir in self._reserves.heirs() if self._claiming else ():
            self._unstored[heir.row.pk] = UnstoredProgress(heir.row)
            await self._start(heir)

    async def _release_idle_reserves(self) -> None:
        if rows := self._reserves.take_all_but(self._going() if self._claiming else ()):
            await self._database(leases.release, rows)

    def _going(self) -> Counter[int]:
        return Counter(row.run_id or 0 for row, task in self._held.values() if not task.done())

    def _leased(self) -> list[Conversation]:
        return [*(row for row, _ in self._held.values()), *self._reserves.rows]

    async def _crashed(self, row: Conversation, error: Exception) -> None:
        logger.error("A conversation could not be played", exc_info=error, extra=_ids(row))
        await self._database(leases.abandon, row, reasons.CRASHED(error=type(error).__name__))
        self._renewed_at = 0

    def _drop(self, conversation_id: int) -> None:
        self._unstored.pop(conversation_id, None)
        self._reserves.drop(conversation_id)
        if held := self._held.pop(conversation_id, None):
            held[1].cancel()

    def _close_idle_run_contexts(self) -> None:
        """In the background, since a server that is slow to close sessions must not let leases lapse."""
        for run_id in set(self._run_contexts) - {row.run_id for row, _ in self._held.values()}:
            del self._runs[run_id]
            closing = asyncio.create_task(self._run_contexts.pop(run_id).close())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)

    async def _hand_back(self) -> None:
        tasks = [task for _, task in self._held.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        try:
            if self._leased():
                await self._store()
                await self._database(leases.release, self._leased())
        finally:
            self._held.clear()
            self._close_idle_run_contexts()
            await asyncio.gather(*self._closing)
            self._database.close()


def _ids(row: Conversation) -> dict[str, object]:
    return {"run": row.run_id, "conversation": row.pk}
