"""Playing scripts on one target with nothing stored, until a cap, an outage or a person stops it."""

import asyncio
from collections.abc import Sequence

from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.script import Case
from cases.transcript import Usage
from runs.engine.breaker import Breaker
from runs.engine.caps import Caps
from runs.engine.checking import Judge
from runs.engine.play import Cue
from runs.engine.played import Ended, Ending, Played, PlayedTurn
from runs.engine.replay import Recording, session_for
from runs.engine.scripted import ScriptedUser
from runs.engine.sessions import play_in_session
from runs.targets.base import Client

interrupted = define("unstored.interrupted", gettext_noop("The run was interrupted."))

_SENT_TOGETHER = 8


class UnstoredRun:
    def __init__(self, client: Client | None, *, concurrency: int, caps: Caps, side_effects: bool) -> None:
        """With no client it can only replay."""
        self.has_target = client is not None
        self.concurrency = concurrency
        self.stopped: Reason | None = None  # Set once no further turn may be sent.
        self._spent = Usage()
        self._client = client
        self._caps = caps
        # A cap counts the judge before the next turn goes, and what really happened must be on record.
        self._judge_beside = caps == Caps() and not side_effects
        self._slots = asyncio.Semaphore(concurrency)
        self._turnstile = asyncio.Semaphore(_SENT_TOGETHER)
        self._breaker = Breaker()
        self._going: set[asyncio.Timeout] = set()

    def stop(self, reason: Reason) -> None:
        """End every conversation now, without waiting for the replies that are on their way."""
        self.stopped = self.stopped or reason
        while self._going:
            self._going.pop().reschedule(0)

    async def play(
        self,
        case: Case,
        wording: int = 0,
        judge: Judge | None = None,
        recording: Recording | None = None,
        history: Sequence[PlayedTurn] = (),
    ) -> Played:
        turns = list(history)

        async def on_turn(turn: PlayedTurn) -> None:
            turns.append(turn)
            self._count(turn)

        user = _StoppableUser(case, wording, self)
        session = session_for(self._client, recording, case.variables)
        try:
            async with self._slots, asyncio.timeout(None) as deadline:
                if self.stopped:  # Before a session is opened for nothing.
                    return Played(turns=(), ending=Ending(ended=Ended.STOPPED, reason=self.stopped))
                self._going.add(deadline)
                try:
                    played = await play_in_session(
                        user,
                        session,
                        judge=judge,
                        judge_beside=self._judge_beside,
                        history=history,
                        on_turn=on_turn,
                        on_down=self._breaker.down,
                    )
                    self._spent += played.ending.usage
                    return played
                finally:
                    self._going.discard(deadline)
        except TimeoutError:
            if not deadline.expired():
                raise
            ending = Ending(ended=Ended.STOPPED, reason=self.stopped)
            return Played(turns=tuple(turns), ending=ending, warning=session.warning)

    async def queue_to_send(self) -> None:
        """Let a few through at each pass of the event loop, so that theirs are sent before more are built.

        Otherwise all conversations move in step: the target idles while we work, and then we idle.
        """
        async with self._turnstile:
            await asyncio.sleep(0)

    def _count(self, turn: PlayedTurn) -> None:
        self._spent += turn.spent
        if turn.reply:
            self._breaker.replied()
        if self._breaker.reason:
            self.stop(self._breaker.reason)
        # At a cap the replies on their way are paid for, so they are still awaited and checked.
        self.stopped = self.stopped or self._caps.reached(self._spent)


class _StoppableUser(ScriptedUser):
    def __init__(self, case: Case, wording: int, run: UnstoredRun) -> None:
        super().__init__(case, wording)
        self._run = run

    async def next_turn(self, history: Sequence[PlayedTurn]) -> Cue | Ending:
        cue = await super().next_turn(history)
        if isinstance(cue, Ending):
            return cue
        await self._run.queue_to_send()
        return Ending(ended=Ended.STOPPED, reason=self._run.stopped) if self._run.stopped else cue
