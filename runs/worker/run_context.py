"""A run's context in one process: the clients that its conversations share, and playing one of them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from cases.checks.base import Outcome
from cases.reasons import Reason
from cases.script import Scenario
from cases.transcript import Usage
from runs import reasons
from runs.encryption import Unreadable
from runs.engine.breaker import Breaker
from runs.engine.judge import JudgeMemory, ModelJudge
from runs.engine.play import UserSide
from runs.engine.played import Played, PlayedTurn
from runs.engine.replay import Recording, session_for, unanswered
from runs.engine.scripted import ScriptedUser
from runs.engine.sessions import play_in_session
from runs.engine.simulated import SimulatedUser
from runs.engine.triage import triage
from runs.engine.verdicts import conversation_verdict
from runs.models import Conversation, Run, TargetSnapshot
from runs.models.conversations import stored_overall
from runs.targets.base import Client, Model, Secrets
from runs.targets.pace import local_pace
from runs.targets.registry import open_client, open_model
from runs.worker.database import Database
from runs.worker.judge_cache import StoredVerdicts
from runs.worker.pace import shared_pace

OnTurn = Callable[[PlayedTurn], Awaitable[None]]


@dataclass(frozen=True)
class Keys:
    """The secrets of targets that were named on the command line, and its rate. They are never stored."""

    assistant: Secrets = field(default_factory=Secrets)
    judge: Secrets = field(default_factory=Secrets)
    simulator: Secrets = field(default_factory=Secrets)
    per_minute: int | None = None  # Requests to the assistant.


class CannotOpen(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.code)
        self.reason = reason


class RunContext:
    def __init__(self, run: Run, keys: Keys, database: Database) -> None:
        self._run = run
        self._database = database
        self._breaker, self._simulator_breaker = Breaker(), Breaker()
        judge_key = run.judge and secrets_of(run.judge, keys.judge)
        simulator_key = run.simulator and secrets_of(run.simulator, keys.simulator)
        self._client = None
        if not run.replay_of_id:
            self._client = open_client(
                run.assistant.settings_value(),
                secrets_of(run.assistant, keys.assistant),
                pace=local_pace(keys.per_minute)
                if keys.per_minute
                else shared_pace(database, run.assistant.target),
            )
        self._opened: list[Client | Model] = [self._client] if self._client else []
        self._simulator = (
            self._model(run.simulator, simulator_key) if run.simulator and simulator_key else None
        )
        # A cap counts the judge before the next turn goes, and what really happened must be on record.
        self._judge_beside = not (
            run.token_cap or run.cost_cap or run.assistant.settings_value().side_effects
        )
        self._judge = None
        if run.judge and judge_key:
            self._judge = ModelJudge(
                self._model(run.judge, judge_key),
                identity=run.judge.digest,
                reference=run.reference,
                memory=_MemoryOfTask(),
                breaker=Breaker(),
                failing=run.judge_failing,
            )

    @property
    def down(self) -> Reason | None:
        run = self._run
        for target, breaker in ((run.assistant, self._breaker), (run.simulator, self._simulator_breaker)):
            if breaker.reason:
                return reasons.TARGET_DOWN(target=str(target), cause=breaker.reason)
        return None

    async def play(
        self, row: Conversation, history: Sequence[PlayedTurn], on_turn: OnTurn, recording: Recording | None
    ) -> tuple[dict[str, Any], Usage]:
        """Play one conversation. Returns the fields of its finished row, and what its ending cost."""
        _memory.set(StoredVerdicts(self._database, row.pk))
        if self._simulator and row.source == Conversation.Source.SIMULATED:
            scenario, seed = Scenario.model_validate(row.script), row.seed or 0
            user = SimulatedUser(scenario, self._simulator, seed=seed, breaker=self._simulator_breaker)
            played = await self._play(user, history, on_turn)
            found = triage(user.scenario, played, seed=seed, sample=self._run.sample_rate)
            fields: dict[str, Any] = {
                "simulator_prompt": user.prompt,
                "goal_results": [result.dump() for result in found.results],
                "review_reason": str(found.review_reason),
                "suspected_turn": found.suspected_turn,
            }
        else:
            case = row.case_value()
            if misfit := recording and recording.misfit(case, row.wording):
                played = unanswered(misfit)
            else:
                played = await self._play(ScriptedUser(case, row.wording), history, on_turn, recording)
            fields = {"verdict": conversation_verdict(played).value}
        ending, fields["overall"] = played.ending, stored_overall(played)
        fields |= {"ended": ending.ended.value, "end_reason": ending.reason and ending.reason.dump()}
        fields["warning"] = played.warning and played.warning.dump()
        return {**fields, "state": Conversation.State.DONE}, ending.usage

    async def close(self) -> None:
        await asyncio.gather(*(opened.close() for opened in self._opened))

    async def _play(
        self,
        user: UserSide,
        history: Sequence[PlayedTurn],
        on_turn: OnTurn,
        recording: Recording | None = None,
    ) -> Played:
        async def on_played(turn: PlayedTurn) -> None:
            if turn.reply:
                self._breaker.replied()
            await on_turn(turn)

        session = session_for(self._client, recording, user.variables)
        return await play_in_session(
            user,
            session,
            judge=self._judge,
            judge_beside=self._judge_beside and isinstance(user, ScriptedUser),
            history=history,
            on_turn=on_played,
            on_down=self._breaker.down,
        )

    def _model(self, snapshot: TargetSnapshot, secrets: Secrets) -> Model:
        pace = shared_pace(self._database, snapshot.target)
        model = open_model(snapshot.settings_value(), secrets, pace=pace)
        self._opened.append(model)
        return model


def secrets_of(snapshot: TargetSnapshot, given: Secrets) -> Secrets:
    target = snapshot.target
    if target is None:
        return given
    # The stored key belongs to today's address, and must not go to the one that the run began with.
    if not snapshot.may_use_secrets_of(target):
        raise CannotOpen(reasons.ADDRESS_CHANGED(target=target.name))
    try:
        return target.secrets()
    except Unreadable:
        raise CannotOpen(reasons.KEY_UNREADABLE(target=target.name)) from None


_memory: ContextVar[JudgeMemory] = ContextVar("memory")


class _MemoryOfTask:
    """One judge serves the whole run, but each verdict is noted for the conversation that asked."""

    async def get(self, key: str) -> Outcome | None:
        return await _memory.get().get(key)

    async def put(self, key: str, outcome: Outcome) -> None:
        await _memory.get().put(key, outcome)
