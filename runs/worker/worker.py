"""A worker: a player that starts when there is work, and the timers around it."""

import asyncio
import logging
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable

from django.conf import settings
from django.db import connection

from runs.models import Conversation
from runs.worker import chores, leases, presence
from runs.worker.database import OUTAGES, connect_as_worker
from runs.worker.player import Player

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self) -> None:
        self._name = f"{socket.gethostname()}:{os.getpid()}:{uuid.uuid4().hex[:4]}"
        self._player: Player | None = None
        self._one_player = threading.Lock()
        self._asked = threading.Event()
        self._stopping = threading.Event()
        self._timers: list[threading.Thread] = []
        self._hourly_due = 0.0

    def start(self) -> None:
        """Begin to sweep. Chores have their own threads, since a webhook or a judge may take long."""
        for tick in (self._sweep, self._chores, *chores.steady):
            self._timers.append(threading.Thread(target=self._repeat, args=[tick], daemon=True))
            self._timers[-1].start()

    def play(self) -> None:
        """Play whatever is waiting. If this process is at it already, only make it look again."""
        self._asked.set()
        if player := self._player:
            player.nudge()
        while self._asked.is_set() and self._one_player.acquire(blocking=False):
            try:
                self._asked.clear()
                self._player = Player(settings.WORKER_SLOTS)
                if not self._stopping.is_set():
                    asyncio.run(self._player.play())
            finally:
                self._player = None
                self._one_player.release()

    def wake(self) -> None:
        threading.Thread(target=self.play, name="player", daemon=True).start()

    def drain(self) -> None:
        """Take no more conversations."""
        self._stopping.set()
        if player := self._player:
            player.drain()

    def stop(self, *, now: bool = False) -> None:
        """Wait for the conversations in hand or, with `now`, hand them back."""
        self.drain()
        if now and (player := self._player):
            player.quit()
        with self._one_player:
            for timer in self._timers:
                timer.join(5)  # A chore that is cut short is taken up again.
        try:
            presence.leave(self._name)
        except OUTAGES as error:
            logger.warning("The database is not answering: %s", error)

    def _repeat(self, tick: Callable[[], None]) -> None:
        pause = min(1, settings.LEASE.total_seconds() / 4)
        while True:
            try:
                connect_as_worker()
                chores.attempt(tick)
            except OUTAGES as error:
                logger.warning("The database is not answering: %s", error)
                connection.close()
            if self._stopping.wait(pause):
                return connection.close()

    def _sweep(self) -> None:
        player = self._player
        presence.report(self._name, player.playing if player else 0)
        leases.sweep()
        waiting = Conversation.objects.filter(state=Conversation.State.WAITING, run__in=leases.open_runs())
        # Not by way of Redis, so that runs finish even while it is away.
        if not player and waiting.exists():
            self.wake()

    def _chores(self) -> None:
        chores.wrap_up()
        if time.monotonic() >= self._hourly_due:
            self._hourly_due = time.monotonic() + 3600
            for chore in chores.hourly:
                chores.attempt(chore)
