"""A simulated user. The course says what each turn must do, a model words it, and rules check the words."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cases.filling import filled_scenario
from cases.reasons import Reason
from cases.resolve import vocabulary_of
from cases.script import Scenario, Turn
from cases.terms import Term
from cases.transcript import Reply, Usage
from cases.values import Verdict, storable
from runs.engine import simulator_faults as faults
from runs.engine.breaker import Breaker
from runs.engine.play import Cue
from runs.engine.played import Ended, Ending, PlayedTurn
from runs.engine.simulator_course import Aim, Course, Step, holds_throughout, was_asked_back
from runs.engine.simulator_prompt import FIRST_CALL, NO_TEXT, SCHEMA, note_for, prompt_for
from runs.engine.simulator_words import (
    ascribes,
    brings_up,
    is_farewell,
    opening_thanks,
    points_back,
    touches,
    words_in,
)
from runs.targets import reasons
from runs.targets.base import Model, TargetError

TRIES = 2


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
        self.prompt = prompt_for(self.scenario)
        self._course = Course(self.scenario, self._seed)

    async def next_turn(self, history: Sequence[PlayedTurn]) -> Cue | Ending:
        if history and (self._has_left(history) or len(history) >= self.scenario.max_turns):
            if self._course.untold(history):  # In turns that were stored before there was a course.
                fault = faults.left_brief(text=faults.clipped(history[-1].user))
                return Ending(ended=Ended.SIMULATOR_FAULT, reason=fault)
            return Ending(ended=Ended.USER_DONE if self._has_left(history) else Ended.TURN_LIMIT)

        step, usage = self._course.step(history), Usage()
        nearly = None  # An answer that lacks only a fact, or does not point back.
        for attempt in range(TRIES):
            try:
                reply = await self._ask(step, history, attempt)
            except TargetError as error:
                miss, usage = faults.unreachable(cause=error.reason), usage + error.usage
                if error.reason == reasons.cut_off():  # The model rambled, which is no outage.
                    continue
                return Ending(ended=Ended.SIMULATOR_FAULT, reason=miss, usage=usage)
            usage += reply.usage
            answer = _read(reply.text)
            if answer is None:
                miss = faults.unreadable(text=faults.clipped(reply.text))
            elif self._has_nothing_to_add(answer, step, history):
                return Ending(ended=Ended.USER_DONE, usage=usage)
            elif found := self._miss(answer.message, step, history):
                miss = found
            elif self._lacks(answer.message, step, history) or (
                step.points_back and not points_back(answer.message)
            ):
                nearly = nearly or answer
            elif self._course.ends_with_thanks(step) and (thanks := opening_thanks(answer.message)):
                return self._cue(_Answer(thanks, done=True), step, history, usage)
            else:
                return self._cue(answer, step, history, usage)
        if nearly:
            return self._cue(nearly, step, history, usage)
        return self._without_the_model(step, history, miss, usage)

    def _has_left(self, history: Sequence[PlayedTurn]) -> bool:
        """Whoever says that they are done with a question stays if the assistant asks back."""
        turn = history[-1]
        asked_back = "?" in turn.user and was_asked_back(history)
        return turn.last and not (asked_back and not self._course.reached(history))

    def _has_nothing_to_add(self, answer: _Answer, step: Step, history: Sequence[PlayedTurn]) -> bool:
        if not self._course.may_stop(history):
            return False
        if not answer.message:
            return answer.done
        # Asking again is what people do while they have no answer, so it ends nothing then.
        waiting = step.asked_back or self._course.open_checks(history)
        return not waiting and not step.wish and _repeats(answer.message, history)

    def _miss(self, message: str, step: Step, history: Sequence[PlayedTurn]) -> Reason | None:
        """Why the message must not be sent."""
        if not message:
            return faults.empty()
        if fault := faults.fault_in(message, history, self.scenario.goal):
            return fault
        rivals = [rival for term in self._course.facts for rival in self.vocabulary.rivals(term.name)]
        brief = f"{self.scenario.goal}\n{self.scenario.facts}"
        forbidden = [
            *(term for term in rivals if not brings_up(brief, term, self.vocabulary)),
            *(term for term in step.withhold if not brings_up(step.wish, term, self.vocabulary)),
        ]
        topic = self._course.topic(step.wish) if step.aim == Aim.ASK else set()
        if (
            any(brings_up(message, term, self.vocabulary) for term in forbidden)
            or (topic and not touches(message, topic))
            or (step.aim == Aim.DIGRESS and ascribes(message, self.scenario.persona))
            or ('{"' in message and "{" not in brief)  # The model's answer format has got into its words.
            or (is_farewell(message) and not self._course.may_stop(history, message))
        ):
            return faults.left_brief(text=faults.clipped(message))
        return None

    def _lacks(self, message: str, step: Step, history: Sequence[PlayedTurn]) -> list[Term]:
        told = self._course.told_in(message, history)
        return [term for term in step.tell if term not in told]

    def _without_the_model(
        self, step: Step, history: Sequence[PlayedTurn], miss: Reason, usage: Usage
    ) -> Cue | Ending:
        """Plain wording while the course has something to say. After that, only the model could go on."""
        course = self._course
        if step.plain or not course.may_stop(history):
            return self._cue(_Answer(course.plainly(step), done=False), step, history, usage, plain=True)
        reached = course.reached(history) and not (self.scenario.overall and step.asked_back)
        decided = reached or any(turn.verdict == Verdict.FAIL for turn in history)
        # A model that worded no turn has simulated nothing, and must not look as good as one that did.
        if decided and not all(turn.plain for turn in history):
            return Ending(ended=Ended.USER_DONE, usage=usage)
        return Ending(ended=Ended.SIMULATOR_FAULT, reason=miss, usage=usage)

    async def _ask(self, step: Step, history: Sequence[PlayedTurn], attempt: int) -> Reply:
        if self._breaker.reason:
            raise TargetError(self._breaker.reason)
        messages = self._messages(history)
        messages[-1]["content"] += note_for(step, self.scenario.language, again=attempt > 0)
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

    def _messages(self, history: Sequence[PlayedTurn]) -> list[dict[str, str]]:
        """The conversation from the other side, with only what a chat window shows of each reply."""
        messages = [{"role": "system", "content": self.prompt}, {"role": "user", "content": FIRST_CALL}]
        for turn in history:
            own = json.dumps({"message": turn.user, "done": False}, ensure_ascii=False)
            shown = turn.reply.text.strip() if turn.reply else ""
            messages += [{"role": "assistant", "content": own}, {"role": "user", "content": shown or NO_TEXT}]
        return messages

    def _cue(
        self, answer: _Answer, step: Step, history: Sequence[PlayedTurn], usage: Usage, *, plain: bool = False
    ) -> Cue:
        """The facts that the message lacks are put before it."""
        course = self._course
        lacking = self._lacks(answer.message, step, history)
        message = " ".join([*map(course.plain.fact, lacking), answer.message]).strip()
        told = (*lacking, *course.told_in(answer.message, history))
        turn = Turn(user=message, sets=[term.name for term in told], tool_results=self.scenario.tool_results)
        done = step.aim == Aim.CLOSE or is_farewell(message) or answer.done
        may_be_last = not step.wish or ("?" in message and course.ends_with_next(history))
        return Cue(
            turn,
            last=done and may_be_last and course.may_stop(history, message),
            usage=usage,
            goal=course.open_checks(history),
            plain=plain or bool(lacking),
        )


def _repeats(message: str, history: Sequence[PlayedTurn]) -> bool:
    words = words_in(message)
    return len(words) > 4 and any(words == words_in(turn.user)[-len(words) :] for turn in history)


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
    message = storable(message or "").strip()
    visible = any(letter.isprintable() and not letter.isspace() for letter in message)
    return _Answer(message if visible else "", done=str(data.get("done")).lower() == "true")
