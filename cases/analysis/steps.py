"""A script's turns, each with what is known when it is played. The editor's advice starts from these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cases.checks.base import Check, Context
from cases.checks.results import context_after
from cases.checks.vocabulary import Vocabulary
from cases.filling import variables_in
from cases.script import Case, Turn


@dataclass(frozen=True, slots=True)
class Step:
    place: str
    turn: Turn
    checks: tuple[Check, ...]  # The turn's own, then the case's `always`.
    context: Context  # Of the reply to this turn.
    earlier: tuple[Turn, ...]

    @property
    def inherited(self) -> tuple[str, ...]:
        """The standing constraints that the assistant has to remember from earlier turns."""
        return tuple(name for name in self.context.standing if name not in self.turn.sets)


def steps(case: Case, vocabulary: Vocabulary) -> dict[str, Step]:
    """Every turn by its place, on the shortest path to it: no branch is taken but those it stands in."""

    def along(turns: Sequence[Turn], prefix: str, before: Step | None) -> Iterator[Step]:
        for number, turn in enumerate(turns, 1):
            context = context_after(before.context if before else Context(vocabulary), turn)
            earlier = (*before.earlier, before.turn) if before else ()
            before = Step(f"{prefix}{number}", turn, (*turn.expect, *case.always), context, earlier)
            yield before
            for index, branch in enumerate(turn.branches, 1):
                yield from along(branch.turns, f"{before.place}.{index}.", before)

    return {step.place: step for step in along(case.turns, "", None)}


def reads_text(check: Check) -> bool:
    """Whether a reply's text is enough to decide the check: no judge, clock, tool call or variable."""
    return all(leaf.reads_text for leaf in check.leaves()) and not variables_in(check.written())
