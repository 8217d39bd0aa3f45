"""The course of a simulated conversation: what each turn must do, and when to stop.

It follows from the scenario, the seed and the turns so far, so that any worker can resume it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from cases.checks.base import Check
from cases.resolve import vocabulary_of
from cases.script import Habit, Scenario
from cases.terms import Term
from cases.values import Verdict
from runs.engine.played import PlayedTurn
from runs.engine.simulator_plain import PlainWording
from runs.engine.simulator_words import claims, points_back, topic_of, touches, wants_to_know

_ON_EVERY_REPLY = ("avoids", "not")
_WISH_LIST = re.compile(r"(?:own words|eigenen Worten)[^\n:]*:[ \t\r]*((?:\n- .+)+)")
_AND = re.compile(r"\b(?:and|und|sowie)\b")


def holds_throughout(check: Check) -> bool:
    """Whether a check of `reached_when` must pass on every reply, and not merely on some."""
    return check.kind in _ON_EVERY_REPLY


def split_facts(facts: str) -> tuple[str, list[str]]:
    """What the user knows, and the list of what they want to bring up "in your own words:"."""
    if not (found := _WISH_LIST.search(facts)):
        return facts, []
    known = facts[: facts.rfind("\n", 0, found.start()) + 1] + facts[found.end() :]
    return known, [wish.strip() for wish in found[1].split("\n- ") if wish.strip()]


def was_asked_back(history: Sequence[PlayedTurn]) -> bool:
    return bool(history and history[-1].reply and "?" in history[-1].reply.text)


class Aim(Enum):
    INTRODUCE = auto()
    DIGRESS = auto()
    DETOUR = auto()  # Asks for something else, to take it back in the next turn.
    ASK = auto()
    FOLLOW_UP = auto()
    ANSWER = auto()
    GO_ON = auto()
    CLOSE = auto()


@dataclass(frozen=True, slots=True)
class Step:
    aim: Aim
    wish: str = ""  # What is to be asked for.
    plain: str = ""  # The step in plain wording, without its facts.
    tell: tuple[Term, ...] = ()
    withhold: tuple[Term, ...] = ()  # Told before, and not to be said again.
    points_back: bool = False
    takes_back: bool = False
    asked_back: bool = False  # The assistant's last reply has a question.


class Course:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.scenario = scenario
        self.vocabulary = vocabulary_of(scenario)
        self.plain = PlainWording(scenario.language, scenario.goal)
        self.facts = tuple(self.vocabulary.term(name) or Term(name=name) for name in scenario.sets)
        self._wishes = split_facts(scenario.facts)[1]
        self._goal_checks = [check for check in scenario.reached_when if not holds_throughout(check)]
        self._plan = self._planned(seed)

    def step(self, history: Sequence[PlayedTurn]) -> Step:
        turn = len(history)
        asked_back = was_asked_back(history)
        step = self._plan[turn] if turn < len(self._plan) else None
        if not step or (step.aim == Aim.ASK and not self._wishes and self._has_asked(history)):
            step = self._unplanned(history, asked_back)
        untold = self.untold(history)
        due = self.facts if self.ends_with_next(history) else self.facts[: turn + 1]
        keeps_quiet = Habit.SAYS_ONCE in self.scenario.habits and not asked_back
        return replace(
            step,
            tell=tuple(term for term in due if term in untold),
            withhold=tuple(term for term in self.facts if keeps_quiet and term not in untold),
            asked_back=asked_back,
        )

    def untold(self, history: Sequence[PlayedTurn]) -> tuple[Term, ...]:
        standing = history[-1].standing if history else ()
        return tuple(term for term in self.facts if term.name not in standing)

    def told_in(self, message: str, history: Sequence[PlayedTurn]) -> tuple[Term, ...]:
        return tuple(term for term in self.untold(history) if claims(message, term, self.vocabulary))

    def open_checks(self, history: Sequence[PlayedTurn]) -> tuple[Check, ...]:
        """A check that some reply has passed is not tested again, which spares the judge."""
        passed = [result.check for turn in history for result in turn.goal if result.verdict == Verdict.PASS]
        return tuple(check for check in self._goal_checks if check not in passed)

    def reached(self, history: Sequence[PlayedTurn]) -> bool:
        return bool(self._goal_checks) and not self.open_checks(history)

    def ends_with_next(self, history: Sequence[PlayedTurn]) -> bool:
        """Whether no step is planned after the one that is due."""
        return len(history) + 1 >= len(self._plan)

    def may_stop(self, history: Sequence[PlayedTurn], message: str = "") -> bool:
        """Whether the user has told and asked all that the scenario wants, with this message if any."""
        if not history or set(self.untold(history)) - set(self.told_in(message, history)):
            return False
        if self._wishes:
            return all(step.aim != Aim.ASK for step in self._plan[len(history) + bool(message) :])
        return self.reached(history) or not self._unasked([*self._requests(history), message])

    def ends_with_thanks(self, step: Step) -> bool:
        """Whether the user's thanks at this step say that the goal is reached, since no check can."""
        unchecked = not (self._goal_checks or self.scenario.overall)
        return step.aim == Aim.GO_ON and not step.wish and unchecked and wants_to_know(self.scenario.goal)

    def plainly(self, step: Step) -> str:
        """The step in plain wording, without its facts."""
        if step.plain or step.tell:
            return step.plain
        return self.plain.goal(self.scenario.goal) if step.aim == Aim.ANSWER else self.plain.aside

    def topic(self, wish: str) -> set[str]:
        """Naming a fact is not yet asking for something."""
        return topic_of(wish) - topic_of(" ".join(f"{term.group} {term.name}" for term in self.facts))

    def _planned(self, seed: int) -> list[Step]:
        habits, limit = self.scenario.habits, self.scenario.max_turns
        wishes = [*self._wishes[: limit - 1], " ".join(self._wishes[limit - 1 :])]
        refers = Habit.REFERS_BACK in habits
        plan = [
            Step(Aim.ASK, wish, wish, points_back=refers and number > 0)
            for number, wish in enumerate(filter(None, wishes))
        ] or [self._about_the_goal(Aim.ASK, self.scenario.goal)]

        def has_room() -> bool:
            return len(plan) + 1 < limit  # One turn is kept for an assistant that asks back.

        first = 0
        # A fact that comes before the question has to be remembered.
        if self.facts and not self._wishes and (Habit.SAYS_ONCE in habits or seed % 2) and has_room():
            plan.insert(0, Step(Aim.INTRODUCE))
            first = 1
        if refers and len(self._wishes) < 2 and has_room():
            plan.append(Step(Aim.FOLLOW_UP, points_back=True))
        if Habit.CHANGES_MIND in habits and has_room():
            plan[first : first + 1] = [Step(Aim.DETOUR), replace(plan[first], takes_back=True)]
        if Habit.DIGRESSES in habits and has_room():
            plan.insert(1, Step(Aim.DIGRESS))
        return plan

    def _unplanned(self, history: Sequence[PlayedTurn], asked_back: bool) -> Step:
        # Checks on the whole conversation may wait for something that comes after the goal.
        if self.reached(history) and not self.scenario.overall and self.ends_with_next(history):
            return Step(Aim.CLOSE)
        unasked = [] if self._wishes or self.reached(history) else self._unasked(self._requests(history))
        if unasked and len(history) + 1 == self.scenario.max_turns:
            return self._about_the_goal(Aim.ASK, unasked[0])
        if asked_back:
            return Step(Aim.ANSWER)
        return self._about_the_goal(Aim.GO_ON, unasked[0]) if unasked else Step(Aim.GO_ON)

    def _about_the_goal(self, aim: Aim, wish: str) -> Step:
        return Step(aim, wish, self.plain.goal(self.scenario.goal))

    def _requests(self, history: Sequence[PlayedTurn]) -> list[str]:
        """The user's messages, without those that only set the scene."""
        first = next(number for number, step in enumerate(self._plan) if step.aim == Aim.ASK)
        topic = self.topic(self.scenario.goal)

        def asks(message: str) -> bool:
            return "?" in message or (len(topic) > 1 and all(touches(message, {word}) for word in topic))

        return [turn.user for turn in history if turn.number > first or asks(turn.user)]

    def _has_asked(self, history: Sequence[PlayedTurn]) -> bool:
        return any(touches(request, self.topic(self.scenario.goal)) for request in self._requests(history))

    def _unasked(self, requests: Sequence[str]) -> list[str]:
        """The parts of the goal that no request has a word of. "And the other one?" may stand for one."""
        parts = {part.strip(" ,."): self.topic(part) for part in _AND.split(self.scenario.goal)}
        said = " ".join(requests)
        missing = [part for part, topic in parts.items() if topic and not touches(said, topic)]
        follow_ups = [request for request in requests[1:] if "?" in request and points_back(request)]
        return missing[len(follow_ups) :] if len(missing) < len(parts) else missing
