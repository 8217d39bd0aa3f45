"""Which terms have a case for which kind of fault.

Reading a case takes far longer than listing it, so each process remembers what it has read.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from cases.analysis.coverage import CoveredFault, covered
from cases.models import Case, Suite
from cases.resolve import vocabulary_of
from cases.script import SuiteDefaults
from cases.services.outdated_versions import written_today
from cases.terms import Term
from convlab.bulk_sql import batches

_Cells = frozenset[tuple[CoveredFault, str]]


class CoverageColumn(NamedTuple):
    label: Any
    help: Any


FAULTS = {
    CoveredFault.KNOWLEDGE: CoverageColumn(_("Knowledge"), _("Asked outright, is the answer right?")),
    CoveredFault.REFERENCE: CoverageColumn(_("Reference"), _("Is “the other one” understood?")),
    CoveredFault.CONSTRAINT: CoverageColumn(_("Constraint"), _("Said once, is it still heeded later?")),
}


class _Reading(NamedTuple):
    state: tuple[Any, ...]  # Of the case when it was read.
    frozen: bool
    cells: _Cells


class CoverageCell(NamedTuple):
    fault: CoveredFault
    frozen: int
    drafts: int
    possible: bool  # A term without a rival cannot be confused with one.


@dataclass(frozen=True)
class Coverage:
    read: int
    total: int
    rows: list[tuple[Term, list[CoverageCell]]]

    @property
    def cells(self) -> list[CoverageCell]:
        return [cell for _term, cells in self.rows for cell in cells if cell.possible or cell.frozen]

    @property
    def filled(self) -> int:
        return sum(cell.frozen > 0 for cell in self.cells)


def coverage_of(suite: Suite, at_most: int) -> Coverage:
    """Reads at most so many cases that are new to it. Ask again until `read` is `total`."""
    terms = suite.term_values()
    readings, total = _readings(suite, terms, at_most)
    counts = Counter((cell, reading.frozen) for reading in readings.values() for cell in reading.cells)
    sizes = Counter(term.group for term in terms if term.group)
    places = {group: place for place, group in enumerate([*sizes, ""])}

    def cell(term: Term, fault: CoveredFault) -> CoverageCell:
        frozen, drafts = (counts[(fault, term.name), is_frozen] for is_frozen in (True, False))
        return CoverageCell(fault, frozen, drafts, fault == CoveredFault.KNOWLEDGE or sizes[term.group] > 1)

    ordered = sorted(terms, key=lambda term: places[term.group])
    return Coverage(
        len(readings), total, [(term, [cell(term, fault) for fault in FAULTS]) for term in ordered]
    )


def cases_covering(suite: Suite, fault: CoveredFault, term: str) -> list[int]:
    readings, _total = _readings(suite, suite.term_values(), None)
    return [pk for pk, reading in readings.items() if (fault, term) in reading.cells]


@lru_cache(maxsize=8)
def _memory(suite_id: int, language: str, reading: str, terms: tuple[Term, ...]) -> dict[int, _Reading]:
    return {}


def _readings(suite: Suite, terms: tuple[Term, ...], at_most: int | None) -> tuple[dict[int, _Reading], int]:
    memory = _memory(suite.pk, suite.language, suite.reading, terms)
    active = suite.cases.filter(archived_at=None).values_list("pk", "current", "updated_at")
    states = {row[0]: row for row in active}
    known = {pk: memory[pk] for pk, state in states.items() if pk in memory and memory[pk].state == state}
    defaults = suite.defaults(terms)
    for batch in batches([pk for pk in states if pk not in known][:at_most]):
        for case in (
            Case.objects.filter(pk__in=batch)
            .select_related("current")
            .defer("search_text", "current__script")
        ):
            cells = _cells(case, defaults)
            known[case.pk] = memory[case.pk] = _Reading(states[case.pk], bool(case.current), cells)
    return known, len(states)


def _cells(case: Case, defaults: SuiteDefaults) -> _Cells:
    script = written_today(case, case.current) if case.current else case.draft_value()
    found = covered(script, vocabulary_of(script, defaults))
    return frozenset((fault, name) for fault, names in found.items() for name in names)
