"""A case or scenario with its suite's language and terms embedded, and the way back."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from cases.checks.base import Check
from cases.checks.vocabulary import Vocabulary, vocabulary_for
from cases.script import Case, Scenario, walk
from cases.terms import Language, Term

Script = TypeVar("Script", Case, Scenario)


def resolve(script: Script, language: Language, terms: Sequence[Term]) -> Script:
    """The script with its own language and the groups of terms that it uses. What it already has stays."""
    own = _used(script, terms) if script.terms is None else script.terms
    return script.model_copy(update={"language": script.language or language, "terms": own})


def relative(script: Script, language: Language, terms: Sequence[Term]) -> Script:
    """The script without the language and terms that `resolve` would give it anyway."""
    same_terms = script.terms is not None and set(script.terms) == set(_used(script, terms))
    return script.model_copy(
        update={
            "language": None if script.language == language else script.language,
            "terms": None if same_terms else script.terms,
        }
    )


def vocabulary_of(
    script: Case | Scenario, language: Language = "none", terms: Sequence[Term] = ()
) -> Vocabulary:
    """The script's own vocabulary; for a draft that has none, all of its suite's."""
    return vocabulary_for(tuple(terms) if script.terms is None else script.terms, script.language or language)


def _used(script: Case | Scenario, terms: Sequence[Term]) -> tuple[Term, ...]:
    vocabulary = vocabulary_for(tuple(terms), "none")
    if isinstance(script, Scenario):
        names, groups = set(script.sets), set()
    else:
        turns = [turn for _, turn in walk(script.turns)]
        names = {name for turn in turns for name in (*turn.sets, *turn.allows)}
        groups = {group for turn in turns for group in turn.clears}
    for check in _checks(script):
        names.update(check.terms())
        names.update(term.name for term in map(vocabulary.stands_for, check.phrases()) if term)
        groups.update(check.groups())
    groups.update(term.group for term in map(vocabulary.term, names) if term and term.group)
    return tuple(term for term in terms if term.name in names or term.group in groups)


def _checks(script: Case | Scenario) -> Iterator[Check]:
    if isinstance(script, Scenario):
        yield from script.reached_when
        return
    yield from script.checks()
    for _, turn in walk(script.turns):
        for branch in turn.branches:
            yield from branch.when
