"""A study is straight-line code that asks a lab for readings.

The lab holds what has been played so far. Where that is not enough it interrupts the study, which is run
again from the top once the missing scripts are played. So a study keeps no state, and any worker can go on.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Protocol

from cases.checks.base import Check, rules_among
from cases.script import Case, Examples, Turn
from cases.transcript import Usage
from runs.engine.diagnosis.finding import Finding, Reading, Variation
from runs.engine.diagnosis.proof import mark
from runs.engine.played import Played, PlayedTurn

TRIES = 3

Tries = Mapping[str, Sequence[Played]]
"""The conversations that were played, oldest first, by the key of their script."""

Start = tuple[PlayedTurn, ...]
"""The turns that a try takes over from an earlier one. With none, it is a fresh conversation."""


@dataclass(frozen=True, slots=True)
class Order:
    """A script to play several times."""

    script: Case
    starts: tuple[Start, ...]  # One for each try.
    readings: tuple[Reading, ...]  # What the study has seen up to here.

    @property
    def cost(self) -> int:
        return sum(calls(self.script) - len(start) for start in self.starts)


class _UnplayedError(Exception):
    def __init__(self, order: Order) -> None:
        self.order = order


class Lab:
    def __init__(self, tries: Tries, *, resumable: bool) -> None:
        """`resumable`: the assistant keeps nothing between turns, so it can be handed a history."""
        self._tries = tries
        self._resumable = resumable
        self._readings: dict[str, Reading] = {}

    @property
    def readings(self) -> tuple[Reading, ...]:
        return tuple(self._readings.values())

    def read(
        self,
        variation: Variation,
        case: Case,
        times: int = TRIES,
        distance: int = 0,
        after: Sequence[Played] = (),
    ) -> Reading:
        marks = tuple(mark(case, played) for played in self.played(case, times, after))
        reading = Reading(key=key_of(script_of(case)), variation=variation, marks=marks, distance=distance)
        self._readings[reading.key] = reading
        return reading

    def played(self, case: Case, times: int, after: Sequence[Played] = ()) -> Sequence[Played]:
        """`after` are tries with the same turns before the last. New ones may go on from those, in turn."""
        script = script_of(case)
        tries = self._tries.get(key_of(script), ())
        if len(tries) < times:
            earlier = len(script.turns) - 1
            offered = [tuple(map(_paid, played.turns[:earlier])) for played in after if self._resumable]
            starts = islice(cycle(offered or [()]), len(tries), times)
            raise _UnplayedError(Order(script, tuple(starts), self.readings))
        return tries[:times]

    def fresh(self) -> "Lab":
        """A lab with the same conversations, whose readings are kept apart."""
        return Lab(self._tries, resumable=self._resumable)


class Study(Protocol):
    @property
    def subject(self) -> Case: ...

    @property
    def greatest_cost(self) -> int:
        """The most calls that its experiments can take, retries, tool rounds and unsure rules aside."""

    def conclude(self, lab: Lab) -> Finding: ...


def step(study: Study, tries: Tries, *, resumable: bool) -> Order | Finding:
    """What to play next, or the finding once enough has been played."""
    try:
        return study.conclude(Lab(tries, resumable=resumable))
    except _UnplayedError as unplayed:
        return unplayed.order


def script_of(case: Case) -> Case:
    """What is played of a case. The judge is paid only for the last turn, which is the one under study."""
    *earlier, last = case.turns
    turns = [_bare(turn, rules_among(turn.expect)) for turn in earlier]
    turns.append(_bare(last, (*last.expect, *(check for check in case.always if any(check.properties())))))
    return case.model_copy(update={"always": rules_among(case.always), "turns": tuple(turns)})


def key_of(script: Case) -> str:
    # Stored JSON may come back with its keys in another order.
    text = json.dumps(script.dump(), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def calls(case: Case) -> int:
    """The calls to the assistant and the judge that one try takes."""
    checks = (*case.turns[-1].expect, *case.always)
    return len(case.turns) + len({sentence for check in checks for sentence in check.properties()})


def _paid(turn: PlayedTurn) -> PlayedTurn:
    """The turn without its cost, which was counted the first time."""
    reply = turn.reply and turn.reply.model_copy(update={"usage": Usage()})
    return turn.model_copy(update={"reply": reply, "overhead": Usage()})


def _bare(turn: Turn, expect: tuple[Check, ...]) -> Turn:
    return turn.model_copy(update={"expect": expect, "examples": Examples()})
