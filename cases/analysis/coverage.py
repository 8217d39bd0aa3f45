"""Which kinds of fault a case can catch, and for which terms."""

from collections.abc import Iterator
from enum import StrEnum

from cases.analysis.steps import Step, steps
from cases.checks.about import About, RefersTo
from cases.checks.mentions import Mentions, MentionsAny
from cases.checks.vocabulary import Vocabulary
from cases.script import Case


class CoveredFault(StrEnum):
    REFERENCE = "reference"
    CONSTRAINT = "constraint"
    KNOWLEDGE = "knowledge"


def covered(case: Case, vocabulary: Vocabulary) -> dict[CoveredFault, set[str]]:
    """The names of the terms for each kind of fault that the case covers; it may cover one with no term."""
    found: dict[CoveredFault, set[str]] = {}
    for step in steps(case, vocabulary).values():
        for fault, names in _of_step(step):
            found.setdefault(fault, set()).update(names)
    return found


def _of_step(step: Step) -> Iterator[tuple[CoveredFault, set[str]]]:
    turn, vocabulary = step.turn, step.context.vocabulary
    said = set(vocabulary.pointed_to(turn.user))
    # A constraint is tested where it has to be remembered, with or without a check of the turn's own.
    if remembered := {name for name in step.inherited if name not in said and vocabulary.rivals(name)}:
        yield CoveredFault.CONSTRAINT, remembered
    if not step.checks:
        return
    referred = {
        check.value for check in step.checks if isinstance(check, RefersTo) and vocabulary.term(check.value)
    }
    unsaid = referred.union(vocabulary.pointed_to(turn.means)).difference(said, step.context.standing)
    if step.earlier and not turn.stands_alone and (unsaid or turn.means.strip()):
        yield CoveredFault.REFERENCE, unsaid
    elif not step.earlier or turn.stands_alone or said:
        yield CoveredFault.KNOWLEDGE, said.union(_expected(step)) - remembered


def _expected(step: Step) -> Iterator[str]:
    vocabulary = step.context.vocabulary
    for check in step.checks:
        if isinstance(check, About | RefersTo):
            yield from filter(vocabulary.term, check.terms())
        elif isinstance(check, Mentions | MentionsAny):
            for words in check.phrases():
                yield from vocabulary.pointed_to(words)
