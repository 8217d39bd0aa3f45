"""The shortest version: drop earlier turns while the failure and its cause stay the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from cases.script import Case
from cases.values import Verdict
from runs.engine.diagnosis import reasons
from runs.engine.diagnosis.anchors import anchors
from runs.engine.diagnosis.finding import Cause, Finding
from runs.engine.diagnosis.lab import Lab
from runs.engine.diagnosis.subject import last_context, only, setter, with_turns
from runs.engine.diagnosis.why import Why

# The search looks at many versions, so it plays each only this often. The last is then diagnosed in full.
_GLANCE = 2


@dataclass(frozen=True, slots=True)
class Shortest:
    subject: Case

    @property
    def greatest_cost(self) -> int:
        subject, turns = self.subject, len(self.subject.turns)
        needed = {turns, *(setter(subject, term) for term in last_context(subject).standing)}
        spare = [number for number in range(1, turns) if number not in needed]
        if not spare:
            return Why(subject).greatest_cost
        longest = with_turns(subject, [turn for n, turn in enumerate(subject.turns, 1) if n != spare[0]])
        search = (len(spare) + 1) * Why(longest, _GLANCE, _GLANCE).greatest_cost
        return Why(subject).greatest_cost + search + Why(longest).greatest_cost

    def conclude(self, lab: Lab) -> Finding:
        whole = Why(self.subject).conclude(lab)
        if whole.cause in (Cause.UNKNOWN, Cause.UNSTABLE):
            return whole.model_copy(update={"reason": reasons.no_cause_to_keep(), "notes": (whole.reason,)})

        turns = len(self.subject.turns)
        kept = self._search(lab, whole.cause)
        if len(kept) < turns:
            short = Why(only(self.subject, kept)).conclude(lab.fresh())
            if short.cause == whole.cause:
                reason = reasons.shortened(kept=len(kept), turns=turns)
                return short.model_copy(update={"reason": reason, "notes": (short.reason,), "kept": kept})
        return whole.model_copy(update={"reason": reasons.already_short(), "notes": (whole.reason,)})

    def _search(self, lab: Lab, cause: Cause) -> tuple[int, ...]:
        kept = tuple(range(1, len(self.subject.turns) + 1))
        needed = anchors(self.subject, lab.played(self.subject, 1)[0].turns)
        spare = [number for number in kept[:-1] if number not in needed]
        # Most often none of them matters, so first try without them all.
        for dropped in [spare, *([number] for number in spare)]:
            shorter = tuple(number for number in kept if number not in dropped)
            if shorter != kept and self._fails_alike(lab, shorter, cause):
                kept = shorter
        return kept

    def _fails_alike(self, lab: Lab, numbers: Sequence[int], cause: Cause) -> bool:
        version = only(self.subject, numbers)
        return (
            _held_to(version) == _held_to(self.subject)
            and _failure(lab, version) == _failure(lab, self.subject)
            and Why(version, _GLANCE, _GLANCE).conclude(lab.fresh()).cause == cause
        )


def _held_to(case: Case) -> tuple[set[str], set[str]]:
    """What earlier turns add to the last turn's checks."""
    context = last_context(case)
    groups = {group for check in (*case.turns[-1].expect, *case.always) for group in check.groups()}
    return set(context.standing), groups & context.settled


def _failure(lab: Lab, case: Case) -> tuple[set[str], bool]:
    """The checks that fail on the last turn in every try, and whether an earlier turn fails first."""
    tries = lab.played(case, _GLANCE)
    failed = [
        {
            str(result.check.written())
            for turn in played.turns[len(case.turns) - 1 :]
            for result in turn.results
            if result.verdict == Verdict.FAIL
        }
        for played in tries
    ]
    return set.intersection(*failed), any(played.first_failed_turn != len(case.turns) for played in tries)
