"""The changes that a correction can make. Each is a function from a case in its suite to the changed one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cases.analysis.corrections.answers import OVERALL
from cases.checks.base import Check
from cases.checks.claims import Affirms, Denies
from cases.checks.mentions import Avoids, Mentions
from cases.resolve import resolve
from cases.script import Case, Examples, SuiteDefaults, Turn, walk
from cases.terms import Term


@dataclass(frozen=True)
class CaseInSuite:
    written: Case
    suite: SuiteDefaults

    @cached_property
    def resolved(self) -> Case:
        return resolve(self.written, self.suite)

    def with_case(self, **fields: Any) -> "CaseInSuite":
        return replace(self, written=self.written.model_copy(update=fields))

    def with_suite(self, **fields: Any) -> "CaseInSuite":
        return replace(self, suite=self.suite.model_copy(update=fields))

    def turn(self, place: str) -> Turn:
        return dict(walk(self.written.turns))[place]

    def with_turn(self, place: str, **fields: Any) -> "CaseInSuite":
        indexes = [int(number) - 1 for number in place.split(".")]
        return self.with_case(turns=_updated(self.written.turns, indexes, fields))


Change = Callable[[CaseInSuite], CaseInSuite]


@dataclass(frozen=True)
class Option:
    """A change that is offered. One with `words` is made from words that the person may correct."""

    key: str
    label: str
    make: Callable[[str], Change]
    hint: str = ""
    words: str | None = None

    @classmethod
    def of(cls, key: str, label: str, change: Change, hint: str = "") -> "Option":
        return cls(key, label, lambda words: change, hint)


def parts_of(check: Check) -> list[Check]:
    """The checks that must each pass for this one to pass."""
    if isinstance(check, Mentions | Avoids | Affirms | Denies) and len(list(check.phrases())) > 1:
        return [type(check)(value=phrase) for phrase in check.phrases()]
    return [check]


def adding(place: str, check: Check) -> Change:
    def change(case: CaseInSuite) -> CaseInSuite:
        if place == OVERALL:
            return case.with_case(overall=_distinct([*case.written.overall, check]))
        return case.with_turn(place, expect=_distinct([*case.turn(place).expect, check]))

    return change


def replacing(place: str, part: Check, new: Check | None) -> Change:
    """Wherever the reply at this place gets the check from. Only this case is rid of a suite's check."""

    def swapped(checks: Sequence[Check]) -> tuple[Check, ...]:
        return _distinct([left for check in checks for left in _swapped(check, part, new)])

    def change(case: CaseInSuite) -> CaseInSuite:
        if place == OVERALL:
            return case.with_case(overall=swapped(case.written.overall))
        if from_suite(case, part) and new:
            case = case.with_suite(always=swapped(case.suite.always))
        elif from_suite(case, part):
            case = case.with_case(always=case.resolved.always, suite_always=False)
        case = case.with_case(always=swapped(case.written.always))
        return case.with_turn(place, expect=swapped(case.turn(place).expect))

    return change


def from_suite(case: CaseInSuite, part: Check) -> bool:
    return case.written.suite_always and any(part in parts_of(check) for check in case.suite.always)


def allowing(place: str, names: Sequence[str]) -> Change:
    return lambda case: case.with_turn(place, allows=tuple(dict.fromkeys([*case.turn(place).allows, *names])))


def reading_naturally(case: CaseInSuite) -> CaseInSuite:
    return case.with_case(reading="natural")


def naming(name: str, words: str) -> Change:
    """Another name for a term: in the suite, unless the case has terms of its own."""

    def named(terms: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(
            Term.model_validate({**dict(term), "also": (*term.also, words)})
            if term.name == name and words not in term.names
            else term
            for term in terms
        )

    def change(case: CaseInSuite) -> CaseInSuite:
        if case.written.terms is None:
            return case.with_suite(terms=named(case.suite.terms))
        return case.with_case(terms=named(case.written.terms))

    return change


def keeping(place: str, text: str, *, right: bool) -> Change:
    """The reply as an example. It leaves the other side, where it may have stood."""

    def change(case: CaseInSuite) -> CaseInSuite:
        sides = {
            side: [example for example in examples if example.split() != text.split()]
            for side, examples in case.turn(place).examples
        }
        sides["right" if right else "wrong"].append(text)
        return case.with_turn(place, examples=Examples.model_validate(sides))

    return change


def _swapped(check: Check, part: Check, new: Check | None) -> Iterator[Check]:
    if part not in parts_of(check):
        yield check
        return
    if rest := tuple(other.value for other in parts_of(check) if other != part):
        yield type(check)(value=rest if len(rest) > 1 else rest[0])
    if new:
        yield new


def _distinct(checks: Sequence[Check]) -> tuple[Check, ...]:
    return tuple(check for index, check in enumerate(checks) if check not in checks[:index])


def _updated(items: Sequence[Any], indexes: Sequence[int], fields: dict[str, Any]) -> tuple[Any, ...]:
    """The indexes lead through turns and branches by turns."""
    index, *deeper = indexes
    item = items[index]
    if deeper:
        name = "branches" if isinstance(item, Turn) else "turns"
        fields = {name: _updated(getattr(item, name), deeper, fields)}
    return (*items[:index], item.model_copy(update=fields), *items[index + 1 :])
