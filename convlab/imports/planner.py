"""Comparing files with a suite. A file with a base is merged; one without replaces what it names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Generic, TypeVar

from django.utils.translation import gettext as _

from cases import script
from cases.analysis.problems import problems, term_problems
from cases.formats.errors import FormatError
from cases.formats.found import Found
from cases.models import Case, Scenario
from cases.resolve import Script, relative, resolve
from cases.services.drafts import labelled
from convlab.imports import case_planner
from convlab.imports.bases import SETTINGS, Base, History, Part, Setting
from convlab.imports.merging import Combined, ImportClash, combine
from convlab.imports.plan import Change, ImportPlan, ScenarioPlan, TakenId

_Row = TypeVar("_Row", Case, Scenario)
_File = tuple[Found, Base | None]


def fill(plan: ImportPlan, founds: Sequence[Found], step: Callable[[], None]) -> None:
    """The plan's suite may be unsaved. `step` is called for each case and scenario."""
    suite = plan.suite
    files = [(found, Base.of(found, suite, plan.by)) for found in founds]
    plan.bases = [base for _found, base in files if base]
    plan.foreign = [found for found, base in files if found.base and not base]
    _take_settings(plan, files)
    _take_terms(plan, files)
    stored = suite.pk and any(found.cases or found.scenarios for found in founds)
    cases = _Rows[Case](
        suite.cases.select_related("current").prefetch_related("tags") if stored else [],
        {case.id for found in founds for case in found.cases},
    )
    scenarios = _Rows[Scenario](
        suite.scenarios.all() if stored else [], {item.id for found in founds for item in found.scenarios}
    )
    for found, base in files:
        for case in found.cases if base else _fitted(found.cases, found, plan):
            _plan_case(plan, cases, case, found, base)
            step()
        for scenario in found.scenarios if base else _fitted(found.scenarios, found, plan):
            _plan_scenario(plan, scenarios, scenario, found, base)
            step()


class _Rows(Generic[_Row]):
    """A suite's cases or scenarios by id, and the ids that the files use."""

    def __init__(self, rows: Iterable[_Row], in_files: set[str]) -> None:
        self.by_id: Mapping[str, _Row] = {row.key: row for row in rows}
        self._in_files = in_files

    def beside(self, value: Script, holds: Callable[[_Row, Script], bool]) -> Script:
        """The value under a free id like its own, or under the one that an earlier import gave it."""
        ids = (f"{value.id[: script.MAX_ID - 10]}-{number}" for number in count(2))
        others = (value.model_copy(update={"id": id}) for id in ids if id not in self._in_files)
        other = next(one for one in others if one.id not in self.by_id or holds(self.by_id[one.id], one))
        self._in_files.add(other.id)
        return other


def _combined(
    plan: ImportPlan,
    base: Base,
    part: Part,
    history: History[Part],
    stored: Part | None,
    pk: int | None = None,
) -> Combined[Part] | None:
    """What becomes of the suite's part; None after a clash, or if the suite has none and gets none."""
    if not history.is_edited:
        plan.newer_here += history.now != stored
        return Combined(stored) if stored else None
    result = combine(history, stored, pk)
    if isinstance(result, ImportClash):
        plan.clashes.append(result)
        return None
    base.take(part)
    return result


def _take_settings(plan: ImportPlan, files: Sequence[_File]) -> None:
    """Of files with no base, the first that gives a setting decides. What no file gives stays."""
    decided: set[str] = set()

    def stored(name: str) -> Setting:
        return Setting.of(Setting(name=name, value=getattr(plan.suite, name)).in_file(), name)

    def put(setting: Setting) -> None:
        if setting != stored(setting.name):
            setattr(plan.suite, setting.name, setting.value)
            plan.settings = list(dict.fromkeys([*plan.settings, setting.name]))

    for found, base in files:
        if base:
            for setting in base.settings:
                if result := _combined(plan, base, setting, base.history(setting), stored(setting.name)):
                    put(result.value)
        elif file := found.settings:
            for name in SETTINGS:
                if name in file.model_fields_set - decided:
                    decided.add(name)
                    put(Setting.of(file, name))


def _take_terms(plan: ImportPlan, files: Sequence[_File]) -> None:
    before = plan.suite.term_values() if plan.suite.pk else ()
    terms = {term.name: term for term in before}
    decided: set[str] = set()
    for found, base in (file for file in files if file[0].terms):
        for term in found.terms:
            if base:
                history = base.history(term)
                if result := _combined(plan, base, term, history, terms.get(history.now.name)):
                    terms[result.value.name] = result.value
            elif term.name not in decided:
                decided.add(term.name)
                terms[term.name] = term
        known = term_problems(before)
        trouble = [problem for problem in term_problems(tuple(terms.values())) if problem not in known]
        if trouble := term_problems(found.terms) or trouble:
            raise FormatError(trouble[0], found.name)
    plan.terms = tuple(terms.values())
    unchanged = set(before)
    plan.changed_terms = [term for term in plan.terms if term not in unchanged]


def _fitted(scripts: Sequence[Script], found: Found, plan: ImportPlan) -> Iterator[Script]:
    """Where a file disagrees with the suite, as the later of two may, its scripts carry their own."""
    suite = plan.defaults
    theirs = case_planner.defaults_of(found, suite)
    agrees = theirs == suite
    for written in scripts:
        yield written if agrees else relative(resolve(written, theirs), suite, written.variables)


def _plan_case(
    plan: ImportPlan, rows: _Rows[Case], value: script.Case, found: Found, base: Base | None
) -> None:
    row, history = rows.by_id.get(value.id), base and base.history(value)

    def holds(row: Case, value: script.Case) -> bool:
        return case_planner.holds(plan, row, value, found)

    if row and not (history and history.is_known) and (not base or plan.add_as_new) and not holds(row, value):
        plan.replaced.append(TakenId(found, value, row.draft_value()))
        if plan.add_as_new:
            other = rows.beside(history.now if history else value, holds)
            item = case_planner.replacing(plan, rows.by_id.get(other.id), other, found)
            item.remarks.insert(
                0, _("The id “%(id)s” is taken, so it has one of its own.") % {"id": value.id}
            )
            plan.cases.append(item)
            return
    if not (base and history):
        plan.cases.append(case_planner.replacing(plan, row, value, found))
        return
    stored = labelled(row, row.draft_value()) if row else None
    if result := _combined(plan, base, value, history, stored, row.pk if row else None):
        plan.cases.append(case_planner.merging(plan, row, result, history, found, base))


def _plan_scenario(
    plan: ImportPlan, rows: _Rows[Scenario], value: script.Scenario, found: Found, base: Base | None
) -> None:
    row, history = rows.by_id.get(value.id), base and base.history(value)

    def holds(row: Scenario, value: script.Scenario) -> bool:
        return case_planner.says_the_same(plan, value, row.value(), found)

    if row and not (history and history.is_known) and (not base or plan.add_as_new) and not holds(row, value):
        plan.replaced.append(TakenId(found, value, row.value()))
        if plan.add_as_new:
            value, history = rows.beside(history.now if history else value, holds), None
            row = rows.by_id.get(value.id)
    stored = row.value().model_copy(update={"id": row.key}) if row else None
    if base and history:
        if (result := _combined(plan, base, value, history, stored)) is None:
            return
        value = result.value
    elif row and stored and holds(row, value):
        value = stored
    change = Change.NEW if row is None else Change.SAME if value == stored else Change.CHANGED
    row = row or Scenario(suite=plan.suite, key=value.id)
    row.written = value.dump()
    trouble = problems(resolve(value, plan.defaults), plan.terms)
    plan.scenarios.append(ScenarioPlan(row, value, change, [str(problem) for problem in trouble]))
