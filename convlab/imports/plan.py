"""What an import would do to a suite's cases, scenarios and terms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from cases import script
from cases.analysis.problems import problems, term_problems
from cases.formats.errors import FormatError
from cases.formats.found import Found
from cases.formats.sheets.export import left_out, same_in_a_sheet
from cases.i18n import gettext as _
from cases.models import Case, Scenario, Suite, Version
from cases.resolve import Script, relative, resolve
from cases.services.drafts import labelled, put_draft
from cases.services.versions import CannotFreeze, in_suite, next_version
from cases.terms import Term
from convlab.accounts.models import User

_SETTINGS = ("language", "reading", "always", "reference", "small_talk")


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    SAME = "same"


@dataclass
class CasePlan:
    row: Case  # As it will be, but not saved.
    value: script.Case
    change: Change = Change.SAME
    tags: tuple[str, ...] | None = None  # None where they stay.
    marked: bool = False  # Its known-failure mark changes.
    as_frozen: bool = False  # It is the frozen version, with the older terms of that time.
    version: Version | None = None
    problems: list[str] = field(default_factory=list)  # Why it cannot be frozen.
    remark: str = ""


@dataclass
class ScenarioPlan:
    row: Scenario
    value: script.Scenario
    change: Change
    problems: list[str]


@dataclass
class ImportPlan:
    suite: Suite  # With the files' settings, but not saved.
    settings: list[str] = field(default_factory=list)  # Those that change.
    terms: tuple[Term, ...] = ()  # All that the suite will have.
    changed_terms: list[Term] = field(default_factory=list)
    cases: list[CasePlan] = field(default_factory=list)
    scenarios: list[ScenarioPlan] = field(default_factory=list)

    def defaults(self) -> script.SuiteDefaults:
        return self.suite.defaults(self.terms)


def make_plan(
    suite: Suite, founds: Sequence[Found], by: User | None, freeze: bool, step: Callable[[], None]
) -> ImportPlan:
    """`suite` may be unsaved. `step` is called for each case and scenario."""
    plan = ImportPlan(suite)
    _take_settings(plan, founds)
    _take_terms(plan, founds)
    cases: dict[str, Case] = {}
    scenarios: dict[str, Scenario] = {}
    if suite.pk and any(found.cases or found.scenarios for found in founds):
        cases = {case.key: case for case in suite.cases.select_related("current").prefetch_related("tags")}
        scenarios = {scenario.key: scenario for scenario in suite.scenarios.all()}
    for found in founds:
        for case in _fitted(found.cases, found, plan):
            row = cases.get(case.id)
            item = _merged(row, case, found, plan, by) if row else _new(suite, case, by)
            _try_freezing(item, plan, by, freeze)
            plan.cases.append(item)
            step()
        for scenario in _fitted(found.scenarios, found, plan):
            plan.scenarios.append(_scenario(scenarios.get(scenario.id), scenario, found, plan))
            step()
    return plan


def _take_settings(plan: ImportPlan, founds: Sequence[Found]) -> None:
    """The first file that gives a setting decides; what no file gives stays."""
    for name in _SETTINGS:
        files = [
            found.case_file
            for found in founds
            if found.case_file and name in found.case_file.model_fields_set
        ]
        if files:
            value = files[0].model_dump(mode="json", include={name})[name]
            if value != getattr(plan.suite, name):
                setattr(plan.suite, name, value)
                plan.settings.append(name)


def _take_terms(plan: ImportPlan, founds: Sequence[Found]) -> None:
    before = plan.suite.term_values() if plan.suite.pk else ()
    terms = {term.name: term for term in before}
    brought: set[str] = set()
    for found in (found for found in founds if found.terms):
        for term in found.terms:
            if term.name not in brought and terms.get(term.name) != term:
                terms[term.name] = term
                plan.changed_terms.append(term)
            brought.add(term.name)
        known = term_problems(before)
        merged = [problem for problem in term_problems(tuple(terms.values())) if problem not in known]
        if trouble := term_problems(found.terms) or merged:
            raise FormatError(trouble[0], found.name)
    plan.terms = tuple(terms.values())


def _fitted(scripts: Sequence[Script], found: Found, plan: ImportPlan) -> Iterator[Script]:
    """Where a file disagrees with the suite, as the later of two may, its scripts carry their own."""
    suite, file = plan.defaults(), found.case_file
    own = {name: value for name, value in file.defaults() if name in file.model_fields_set} if file else {}
    if (
        not found.from_sheet
    ):  # What was written for a literal reading keeps it, unless the file says otherwise.
        own.setdefault("reading", "literal")
    own["terms"] = suite.terms if set(found.terms) <= set(suite.terms) else found.terms
    theirs = suite.model_copy(update=own)
    agrees = theirs == suite
    for written in scripts:
        yield written if agrees else relative(resolve(written, theirs), suite)


def _new(suite: Suite, value: script.Case, by: User | None) -> CasePlan:
    row = Case(suite=suite, key=value.id, origin=Case.Origin.IMPORTED, known_failure=value.known_failure)
    put_draft(row, value, by)
    return CasePlan(row, _bare(value), Change.NEW, tags=tuple(dict.fromkeys(value.tags)))


def _merged(row: Case, value: script.Case, found: Found, plan: ImportPlan, by: User | None) -> CasePlan:
    item = CasePlan(row, _bare(value))
    draft = row.draft_value()
    _take_marks(item, labelled(row, draft), value, replace=found.case_file is not None)
    frozen = script.Case.model_validate(row.current.written) if row.current else None
    edited = row.changed and row.updated_by_id is not None
    kept = _("It equals the frozen version, so the edits in the draft are kept.")
    if _same(item.value, draft, found, plan):
        item.value = draft
    elif edited and frozen and _same(item.value, frozen, found, plan):
        item.value, item.remark = frozen, kept
    elif (
        row.current
        and (edited or not row.changed)
        and item.value == relative(row.current.value(), plan.defaults())
    ):
        item.as_frozen, item.remark = True, kept if edited else ""
    else:
        item.change = Change.CHANGED
        item.remark = _("It replaces a draft that was never frozen.") if edited else ""
        if found.from_sheet and (lost := left_out(script.CaseFile(convlab=1, cases=(draft,)), workbook=True)):
            loss = _("The new draft lacks what the sheet could not hold.")
            item.remark = " ".join(filter(None, [item.remark, loss, *(note.text for note in lost[:3])]))
        put_draft(row, item.value, by)
        row.revision += 1
    if row.archived_at:
        item.remark = _("It is archived, and stays so.")
    return item


def _bare(value: script.Case) -> script.Case:
    return value.model_copy(update={"tags": (), "known_failure": ""})


def _same(brought: Script, stored: Script, found: Found, plan: ImportPlan) -> bool:
    if found.from_sheet:
        return same_in_a_sheet(brought, stored)
    if brought.language is not None or brought.terms is not None:
        return brought.dump() == stored.dump()
    suite = plan.defaults()
    return stored.dump() == brought.dump() or relative(resolve(stored, suite), suite).dump() == brought.dump()


def _take_marks(item: CasePlan, stored: script.Case, brought: script.Case, *, replace: bool) -> None:
    """A case file says all about a case. Other formats only add, since they may have no place for a mark."""
    tags = tuple(dict.fromkeys(brought.tags if replace else stored.tags + brought.tags))
    known_failure = brought.known_failure or ("" if replace else stored.known_failure)
    if tags != stored.tags:
        item.tags, item.change = tags, Change.CHANGED
    if known_failure != stored.known_failure:
        item.row.known_failure, item.marked, item.change = known_failure, True, Change.CHANGED


def _try_freezing(item: CasePlan, plan: ImportPlan, by: User | None, freeze: bool) -> None:
    resolved = in_suite(plan.suite, item.value, plan.terms)
    current = item.row.current
    is_frozen = current and (item.as_frozen or not item.row.changed or current.written == item.value.dump())
    if current and is_frozen and current.script == resolved.dump():
        return
    if not freeze:
        item.problems = [str(problem) for problem in problems(resolved, plan.terms)]
        return
    try:
        item.version = next_version(item.row, item.value, plan.terms, by)
    except CannotFreeze as refusal:
        item.problems = [str(problem) for problem in refusal.problems]


def _scenario(row: Scenario | None, value: script.Scenario, found: Found, plan: ImportPlan) -> ScenarioPlan:
    if row is None:
        row, change = Scenario(suite=plan.suite, key=value.id, written=value.dump()), Change.NEW
    elif _same(value, row.value(), found, plan):
        change = Change.SAME
    else:
        row.written, change = value.dump(), Change.CHANGED
    trouble = problems(in_suite(plan.suite, value, plan.terms), plan.terms)
    return ScenarioPlan(row, value, change, [str(problem) for problem in trouble])
