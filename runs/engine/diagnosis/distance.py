"""How far does a constraint hold? Put small talk between it and the turn that needs it, until that fails.

The distance is how many turns after the constraint that turn comes: 1 if it follows at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice, pairwise

from cases.reasons import Reason
from cases.resolve import vocabulary_of
from cases.script import Case, Turn
from runs.engine.diagnosis import reasons
from runs.engine.diagnosis.finding import Finding, Mark, Reading, Variation
from runs.engine.diagnosis.lab import TRIES, Lab, calls
from runs.engine.diagnosis.proof import checks_the_answer
from runs.engine.diagnosis.subject import last_context, setter, straight, with_turns
from runs.engine.diagnosis.variations import can_stand_alone, restated, spelled_out
from runs.engine.diagnosis.wording import default_small_talk, distraction

FARTHEST = 16
_MOST_RIVALS = 3


def subject_for_distance(case: Case) -> Case | None:
    """The case up to the turn that best shows whether an earlier constraint still holds, if it has one."""
    case = straight(case)
    beginnings = (with_turns(case, case.turns[:length]) for length in range(2, len(case.turns) + 1))
    fit = [subject for subject in beginnings if _remembered(subject) and checks_the_answer(subject)]
    return max(fit, key=_fitness, default=None)


def _remembered(subject: Case) -> list[str]:
    """The standing terms that the last turn does not give away, the latest first."""
    given = vocabulary_of(subject).pointed_to(subject.turns[-1].user)
    terms = [
        term
        for term in last_context(subject).standing
        if term not in given and setter(subject, term) < len(subject.turns)
    ]
    return sorted(terms, key=lambda term: -setter(subject, term))


def _fitness(subject: Case) -> tuple[bool, int]:
    """Best is the first turn whose checks ask for something of the constraint's, else the last turn."""
    vocabulary, turns = vocabulary_of(subject), len(subject.turns)
    asked = [text for check in subject.turns[-1].expect for text in (*check.terms(), *check.phrases())]
    needs = any(term in vocabulary.pointed_to(text) for text in asked for term in _remembered(subject))
    return needs, -turns if needs else turns


class _InconclusiveError(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Distance:
    subject: Case  # From `subject_for_distance`.
    small_talk: tuple[str, ...] = ()
    farthest: int = FARTHEST

    @property
    def greatest_cost(self) -> int:
        ladder = self._ladder
        halvings = max((high - low - 1).bit_length() for low, high in pairwise(ladder))
        longest = calls(self._at(ladder[-1]))
        distractions = len(self._rivals) * calls(self._at(ladder[1]))
        return TRIES * (
            sum(calls(self._at(distance)) for distance in ladder) + (halvings + 1) * longest + distractions
        )

    def conclude(self, lab: Lab) -> Finding:
        try:
            finding = self._measure(lab)
        except _InconclusiveError as inconclusive:
            finding = Finding(reason=inconclusive.reason)
        return finding.model_copy(update={"readings": lab.readings})

    def _measure(self, lab: Lab) -> Finding:
        holds, lost = self._bounds(lab)
        if holds is None:
            return Finding(reason=reasons.never_held())

        notes, breaks = [], []
        if lost is None:
            reason = reasons.never_lost(holds=holds)
        else:
            reason = reasons.lost_at(holds=holds, lost=lost) if holds > 1 else reasons.lost_at_two()
            breaks.append(self._read(lab, lost).key)
            if not lab.read(Variation.RESTATED, restated(self._at(lost)), distance=lost).always(Mark.PASSED):
                notes.append(reasons.not_the_constraint(terms=_remembered(self.subject)))
        # A distraction shows something only where small talk in its place does no harm.
        if holds > self._ladder[0]:
            for rival, reading in self._distractions(lab):
                if Mark.FAILED in reading.marks:
                    notes.append(reasons.distracted(rival=rival))
                    breaks.append(reading.key)
                elif reading.always(Mark.PASSED):
                    notes.append(reasons.undistracted(rival=rival))
        return Finding(reason=reason, notes=tuple(notes), holds=holds, lost=lost, breaks=tuple(breaks))

    def _bounds(self, lab: Lab) -> tuple[int | None, int | None]:
        """Go twice as far until it fails, then halve the gap."""
        holds = lost = None
        for distance in self._ladder:
            if not self._holds(lab, distance):
                lost = distance
                break
            holds = distance
        while holds and lost and lost - holds > 1:
            middle = (holds + lost) // 2
            holds, lost = (middle, lost) if self._holds(lab, middle) else (holds, middle)
        return holds, lost

    def _holds(self, lab: Lab, distance: int) -> bool:
        marks = self._read(lab, distance).marks
        if Mark.FAILED in marks:
            return False
        if Mark.ERRED in marks:
            raise _InconclusiveError(reasons.erred())
        if Mark.HOLLOW in marks:
            raise _InconclusiveError(reasons.hollow())
        return True

    def _read(self, lab: Lab, distance: int) -> Reading:
        return lab.read(Variation.DISTANCE, self._at(distance), distance=distance)

    def _distractions(self, lab: Lab) -> Iterator[tuple[str, Reading]]:
        for rival in self._rivals:
            remark = Turn(user=distraction(rival, self.subject.language), allows=(rival,))
            yield rival, lab.read(Variation.DISTRACTION, self._with([remark]), distance=self._ladder[1])

    def _at(self, distance: int) -> Case:
        lines = islice(cycle(self._neutral), distance - self._ladder[0])
        return self._with([Turn(user=line) for line in lines])

    def _with(self, inserted: Sequence[Turn]) -> Case:
        before, after = self._parts
        return with_turns(self.subject, [*before, *inserted, *after])

    @cached_property
    def _parts(self) -> tuple[tuple[Turn, ...], tuple[Turn, ...]]:
        """The turns up to the constraint, and those that follow the small talk."""
        subject = self.subject
        start = setter(subject, _remembered(subject)[0])
        before, after = subject.turns[:start], subject.turns[start:]
        # Small talk also breaks references, and replies in between may repeat the constraint. A turn that is
        # spelled out needs neither, so it measures the constraint alone.
        direct = with_turns(subject, [*before, spelled_out(subject).turns[-1]])
        same = last_context(direct).standing == last_context(subject).standing
        if can_stand_alone(subject) and same and _remembered(direct) == _remembered(subject):
            return before, direct.turns[-1:]
        return before, after

    @cached_property
    def _ladder(self) -> list[int]:
        nearest = len(self._parts[1])
        farthest = max(self.farthest, nearest + 1)
        doubled = (2**power for power in range(farthest.bit_length()))
        return sorted(
            {nearest, nearest + 1, farthest, *(distance for distance in doubled if distance > nearest)}
        )

    @cached_property
    def _neutral(self) -> list[str]:
        """A line that points to a term is no small talk."""
        vocabulary, defaults = vocabulary_of(self.subject), default_small_talk(self.subject.language)
        own, usual = (
            [line for line in lines if not vocabulary.pointed_to(line)]
            for lines in (self.small_talk, defaults)
        )
        return own or usual or list(defaults)

    @cached_property
    def _rivals(self) -> list[str]:
        rivals = vocabulary_of(self.subject).rivals(_remembered(self.subject)[0])
        return [rival.name for rival in rivals[:_MOST_RIVALS]]
