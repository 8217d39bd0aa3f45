"""A model as a user. It proposes conversations; its "done" ends one and proves nothing."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cases.checks.base import Check
from cases.filling import filled_scenario
from cases.resolve import vocabulary_of
from cases.script import Scenario, Turn
from cases.transcript import Reply, Usage
from cases.values import Verdict, storable
from runs.engine import simulator_faults as faults
from runs.engine.breaker import Breaker
from runs.engine.play import Cue
from runs.engine.played import Ended, Ending, PlayedTurn
from runs.engine.simulator_prompt import FIRST_CALL, NO_TEXT, REMINDER, SCHEMA, prompt_for
from runs.targets import reasons
from runs.targets.base import Model, TargetError

_ON_EVERY_REPLY = ("avoids", "not")


def holds_throughout(check: Check) -> bool:
    """Whether a check of `reached_when` must pass on every reply, and not merely on some."""
    return check.kind in _ON_EVERY_REPLY


class _Answer(NamedTuple):
    message: str
    done: bool


class SimulatedUser:
    """Plays a scenario that holds its own language, terms, persona and habits.

    Conversations that share a `breaker` stop asking a model that is plainly down.
    """

    def __init__(
        self, scenario: Scenario, model: Model, *, seed: int, breaker: Breaker | None = None
    ) -> None:
        self.vocabulary = vocabulary_of(scenario)
        self.variables = scenario.variables
        self._written = scenario
        self._model = model
        self._seed = seed
        self._breaker = breaker or Breaker()
        self.learn(scenario.variables)

    def learn(self, variables: Mapping[str, str]) -> None:
        self.scenario = filled_scenario(self._written, variables)
        self.overall = self.scenario.overall
        self.always = tuple(filter(holds_throughout, self.scenario.reached_when))
        self.prompt = prompt_for(self.scenario, self._seed)

    async def next_turn(self, history: Sequence[PlayedTurn]) -> Cue | Ending:
        if history and history[-1].last:
            return Ending(ended=Ended.USER_DONE)
        if len(history) >= self.scenario.max_turns:
            return Ending(ended=Ended.TURN_LIMIT)

        usage = Usage()
        for attempt in range(2):
            try:
                reply = await self._ask(history, attempt)
            except TargetError as error:
                usage += error.usage
                fault = faults.unreachable(cause=error.reason)
                break
            usage += reply.usage
            answer = _read(reply.text)
            if answer is None:
                fault = faults.unreadable(text=faults.clipped(reply.text))
            elif any(letter.isprintable() and not letter.isspace() for letter in answer.message):
                return self._cue(answer, history, usage)
            elif answer.done and history:
                return Ending(ended=Ended.USER_DONE, usage=usage)
            else:
                fault = faults.empty()
        return Ending(ended=Ended.SIMULATOR_FAULT, reason=fault, usage=usage)

    async def _ask(self, history: Sequence[PlayedTurn], attempt: int) -> Reply:
        if self._breaker.reason:
            raise TargetError(self._breaker.reason)
        messages = self._messages(history, remind=attempt > 0)
        try:
            reply = await self._model.complete(messages, schema=SCHEMA, params={"seed": self._seed + attempt})
        except TargetError as error:
            if error.down:
                self._breaker.down(error)
            if error.reason not in (reasons.empty(), reasons.only_thinking()):
                raise
            reply = Reply(usage=error.usage)
        self._breaker.replied()
        return reply

    def _messages(self, history: Sequence[PlayedTurn], *, remind: bool) -> list[dict[str, str]]:
        """The conversation from the other side, with only what a chat window shows of each reply."""
        messages = [{"role": "system", "content": self.prompt}, {"role": "user", "content": FIRST_CALL}]
        for turn in history:
            own = json.dumps({"message": turn.user, "done": False}, ensure_ascii=False)
            shown = turn.reply.text.strip() if turn.reply else ""
            messages += [{"role": "assistant", "content": own}, {"role": "user", "content": shown or NO_TEXT}]
        if remind:
            messages[-1]["content"] += f"\n\n{REMINDER}"
        return messages

    def _cue(self, answer: _Answer, history: Sequence[PlayedTurn], usage: Usage) -> Cue | Ending:
        if fault := faults.fault_in(answer.message, history, self.scenario.goal):
            return Ending(ended=Ended.SIMULATOR_FAULT, reason=fault, usage=usage)
        turn = Turn(
            user=answer.message,
            sets=self._told(answer.message, history),
            tool_results=self.scenario.tool_results,
        )
        return Cue(turn, last=answer.done and bool(history), usage=usage, goal=self._still_open(history))

    def _told(self, message: str, history: Sequence[PlayedTurn]) -> tuple[str, ...]:
        """The scenario's constraints that this message names and that do not stand yet."""
        named = self.vocabulary.named(message)
        standing = history[-1].standing if history else ()
        return tuple(name for name in self.scenario.sets if name in named and name not in standing)

    def _still_open(self, history: Sequence[PlayedTurn]) -> tuple[Check, ...]:
        """A check that some reply has passed is not tested again, which spares the judge."""
        passed = [result.check for turn in history for result in turn.goal if result.verdict == Verdict.PASS]
        return tuple(
            check
            for check in self.scenario.reached_when
            if not holds_throughout(check) and check not in passed
        )


def _read(text: str) -> _Answer | None:
    """The first JSON object in a model's answer, bare, fenced or amid other words."""
    if not text.strip():
        return _Answer("", done=False)
    try:
        data, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return None
    message = data.get("message")
    if not data.keys() & {"message", "done"} or not isinstance(message, str | None):
        return None
    return _Answer(storable(message or "").strip(), done=str(data.get("done")).lower() == "true")
