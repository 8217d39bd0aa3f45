"""A worker: a player that starts when there is work, its sweep, and a runner for all other jobs."""

import asyncio
import os
import socket
import threading
import uuid

from django.conf import settings

from convlab.database import OUTAGES, log_outage
from convlab.jobs.announce import listeners
from convlab.jobs.runner import JobRunner
from runs.models import Conversation
from runs.worker import leases, presence
from runs.worker.player import Player


class Worker:
    def __init__(self) -> None:
        self._name = f"{socket.gethostname()}:{os.getpid()}:{uuid.uuid4().hex[:4]}"
        self._player: Player | None = None
        self._one_player = threading.Lock()
        self._asked = threading.Event()
        self._stopping = threading.Event()
        self.jobs = JobRunner()

    def start(self) -> None:
        listeners["jobs.run"] = self.jobs.wake
        if not settings.REDIS_URL:  # With Redis, every worker is to hear of a run.
            listeners["runs.play"] = self.wake
        self.jobs.start()
        self.jobs.repeat(self._sweep)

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
            self.jobs.stop()
        listeners.clear()
        try:
            presence.leave(self._name)
        except OUTAGES as error:
            log_outage(error)

    def _sweep(self) -> None:
        player = self._player
        presence.report(self._name, player.playing if player else 0)
        leases.sweep()
        waiting = Conversation.objects.filter(state=Conversation.State.WAITING, run__in=leases.open_runs())
        # Not by way of Redis, so that runs finish even while it is away.
        if not player and waiting.exists():
            self.wake()
