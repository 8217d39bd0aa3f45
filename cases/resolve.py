"""A case or scenario with its suite's defaults embedded, and the way back.

A default is a field of `SuiteDefaults`, `CaseFile` and the stored suite, with a line in `resolve`, `relative`
and `inherited`. Where it has the value that applied before it existed, `resolve` embeds nothing, so that
older versions stay equal to what freezing gives today.
"""

from collections.abc import Container, Iterator, Sequence
from typing import Any, TypeVar

from cases.checks.base import Check
from cases.checks.vocabulary import Vocabulary, vocabulary_for
from cases.script import Case, Scenario, SuiteDefaults, walk
from cases.terms import Term

Script = TypeVar("Script", Case, Scenario)


def resolve(script: Script, suite: SuiteDefaults) -> Script:
    """The script with the suite's defaults and the groups of terms that it uses. What it has stays."""
    if isinstance(script, Case) and script.suite_always and suite.always:
        always = (*script.always, *(check for check in suite.always if check not in script.always))
        script = script.model_copy(update={"always": always})
    return script.model_copy(
        update={
            "language": script.language or suite.language,
            "reading": script.reading or (None if suite.reading == "literal" else suite.reading),
            "variables": dict(sorted((suite.variables | script.variables).items())),
            "terms": _used(script, suite.terms) if script.terms is None else script.terms,
        }
    )


def relative(script: Script, suite: SuiteDefaults, own: Container[str] = ()) -> Script:
    """A resolved script without what `resolve` would give it anyway, and with all that sets it apart.

    The variables named in `own` stay even if the suite has the same value, since `--var` spares them.
    """
    same_terms = script.terms is not None and set(script.terms) == set(_used(script, suite.terms))
    reading = script.reading or "literal"
    update: dict[str, Any] = {
        "language": None if script.language == suite.language else script.language,
        "reading": None if reading == suite.reading else reading,
        "variables": {
            name: value
            for name, value in script.variables.items()
            if name in own or suite.variables.get(name) != value
        },
        "terms": None if same_terms else script.terms,
    }
    if isinstance(script, Case) and script.suite_always:
        if all(check in script.always for check in suite.always):
            update["always"] = tuple(check for check in script.always if check not in suite.always)
        else:
            update["suite_always"] = False
    return script.model_copy(update=update)


def inherited(resolved: dict[str, Any], own_checks: int) -> tuple[object, ...]:
    """What a dumped case has from its suite, in a form to compare. `own_checks` counts its own `always`."""
    return (
        resolved.get("language"),
        resolved.get("reading"),
        resolved.get("variables") or {},
        # The order of terms means nothing, and differs between suites.
        {Term.model_validate(term) for term in resolved.get("terms") or ()},
        (resolved.get("always") or [])[own_checks:],
    )


def vocabulary_of(script: Case | Scenario, suite: SuiteDefaults | None = None) -> Vocabulary:
    """The script's own vocabulary; for a draft that has none, all of its suite's."""
    terms = script.terms if script.terms is not None else suite.terms if suite else ()
    language = script.language or (suite.language if suite else "none")
    return vocabulary_for(terms, language, script.reading or (suite.reading if suite else "literal"))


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
    yield from script.checks()
    if isinstance(script, Scenario):
        return
    for _, turn in walk(script.turns):
        for branch in turn.branches:
            yield from branch.when
