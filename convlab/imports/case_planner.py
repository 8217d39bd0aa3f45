"""What an import does to one case: its draft, its tags and mark, and what is frozen."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from cases import script
from cases.analysis.advice import bare_answers
from cases.analysis.examples import try_examples
from cases.analysis.merge import merge
from cases.analysis.problems import Problem, problems
from cases.analysis.steps import steps
from cases.formats.found import Found
from cases.formats.sheets.export import in_missing_columns, left_out, same_in_a_sheet
from cases.messages import short
from cases.models import Case
from cases.resolve import Script, relative, resolve, vocabulary_of
from cases.services.drafts import labelled, put_draft
from cases.services.freezing import accepted_though_wrong
from cases.services.outdated_versions import written_today
from cases.services.versions import CannotFreeze, next_version
from convlab.imports.bases import Base, History
from convlab.imports.merging import Combined
from convlab.imports.plan import CasePlan, Change, ImportPlan


def replacing(plan: ImportPlan, row: Case | None, value: script.Case, found: Found) -> CasePlan:
    """The plan for a case from a file with no base."""
    if row is None:
        return _new(plan, value)
    item, draft = CasePlan(row, _bare(value)), row.draft_value()
    stored = labelled(row, draft)
    # A case file says all about a case. Other formats only add, since they may have no place for a mark.
    if found.case_file:
        _put_marks(item, stored, value.tags, value.mark)
    else:
        mark = {name: given or stored.mark[name] for name, given in value.mark.items()}
        _put_marks(item, stored, stored.tags + value.tags, mark)
    if held := _as_held(plan, row, item.value, found):
        item.value = held
        if held != draft and _has_edits(row):
            item.remarks.append(_("It equals the frozen version, so the edits in the draft are kept."))
    else:
        if _has_edits(row):
            item.remarks.append(_("It replaces a draft that was never frozen."))
        if found.from_sheet and (lost := left_out(script.CaseFile(convlab=1, cases=(draft,)), workbook=True)):
            loss = _("The new draft lacks what the sheet could not hold.")
            item.remarks.append(" ".join([loss, *(note.text for note in lost[:3])]))
        if found.from_sheet and (cells := in_missing_columns(draft, found.columns)):
            loss = _("The new draft lacks the checks that the sheet has no column for: %(checks)s")
            item.remarks.append(loss % {"checks": short(" | ".join(cells), 300)})
        _put_script(plan, item)
    is_frozen = (held and held != draft) or not row.changed
    return _finished(plan, item, None if is_frozen and _is_current(plan, row, item.value) else item.value)


def merging(
    plan: ImportPlan,
    row: Case | None,
    result: Combined[script.Case],
    history: History[script.Case],
    found: Found,
    base: Base,
) -> CasePlan:
    """The plan for a case from a file with a base, whose edits have been combined with the draft."""
    if row is None:
        return _new(plan, result.value)
    item, draft, had_changes = CasePlan(row, _bare(result.value)), row.draft_value(), row.changed
    _put_marks(item, labelled(row, draft), result.value.tags, result.value.mark)
    if item.value != draft:
        _put_script(plan, item)
    if result.remark and item.change == Change.CHANGED:
        item.remarks.append(result.remark)
    frozen = written_today(row, row.current) if row.current else None
    if item.value != draft and not had_changes:
        written: script.Case | None = item.value
    elif history.is_touched:
        written = _with_the_files_edits(history, frozen, item.value)
        if plan.freeze and row.changed and written != item.value:
            item.remarks.append(_("Its draft has edits that are not in the file. Those are not frozen."))
    else:
        written = item.value if base.export.drafts and _bare(history.now) == item.value else frozen
    if item.value == draft and written and written == frozen:
        # Only other terms or settings can make a new version of this, and they must be the file's doing.
        as_in_file = base.edits_defaults and resolve(_bare(history.now), defaults_of(found, plan.defaults))
        if _is_current(plan, row, written) or as_in_file != resolve(written, plan.defaults):
            written = None
    return _finished(plan, item, written)


def holds(plan: ImportPlan, row: Case, value: script.Case, found: Found) -> bool:
    """Whether the suite has this script already, so that nothing would be replaced."""
    return _as_held(plan, row, _bare(value), found) is not None


def says_the_same(plan: ImportPlan, brought: Script, stored: Script, found: Found) -> bool:
    if found.from_sheet:
        return same_in_a_sheet(brought, stored, found.columns)
    if brought.language is not None or brought.terms is not None:
        return brought.dump() == stored.dump()
    suite = plan.defaults
    return stored.dump() == brought.dump() or relative(resolve(stored, suite), suite).dump() == brought.dump()


def defaults_of(found: Found, suite: script.SuiteDefaults) -> script.SuiteDefaults:
    """The defaults that a file's scripts were written for."""
    file = found.settings
    own = {name: value for name, value in file.defaults() if name in file.model_fields_set} if file else {}
    if not found.from_sheet:  # What was written for a literal reading keeps it.
        own.setdefault("reading", "literal")
    own["terms"] = suite.terms if set(found.terms) <= set(suite.terms) else tuple(found.terms)
    return suite.model_copy(update=own)


def _as_held(plan: ImportPlan, row: Case, value: script.Case, found: Found) -> script.Case | None:
    """The draft or the frozen version, if the value is one of them."""
    if says_the_same(plan, value, draft := row.draft_value(), found):
        return draft
    if row.current is None:
        return None
    frozen = script.Case.model_validate(row.current.written)
    if _has_edits(row) and says_the_same(plan, value, frozen, found):
        return frozen
    with_older_terms = relative(row.current.value(), plan.defaults, frozen.variables)
    return value if (_has_edits(row) or not row.changed) and value == with_older_terms else None


def _with_the_files_edits(
    history: History[script.Case], frozen: script.Case | None, draft: script.Case
) -> script.Case | None:
    """What to freeze: the file's edits, without a colleague's unfinished ones."""
    brought = _bare(history.now)
    if brought == draft:
        return brought
    if frozen is None:
        return brought if history.is_edited else None
    if not (history.last and frozen == _bare(history.last)):
        merged = history.exported and merge(_bare(history.exported), brought, frozen)
        if not merged or merged.clashes:
            return None
        brought = merged.value
    # An edit that someone has undone in the draft since must not come back as a version.
    both = merge(frozen, brought, draft)
    return brought if both.value == draft and not both.clashes else None


def _new(plan: ImportPlan, value: script.Case) -> CasePlan:
    row = Case(suite=plan.suite, key=value.id, origin=Case.Origin.IMPORTED)
    row.put_mark(value.mark)
    put_draft(row, value, plan.by)
    item = CasePlan(row, _bare(value), Change.NEW, tags=tuple(dict.fromkeys(value.tags)))
    item.marked = bool(value.known_failure)  # So that the audit log says who excused it.
    item.remarks += [warning for turn in value.turns for warning in bare_answers(turn)]
    return _finished(plan, item, item.value)


def _is_current(plan: ImportPlan, row: Case, value: script.Case) -> bool:
    return row.current is not None and row.current.script == resolve(value, plan.defaults).dump()


def _has_edits(row: Case) -> bool:
    return row.changed and row.updated_by_id is not None


def _bare(value: script.Case) -> script.Case:
    return value.model_copy(update={"tags": (), **script.UNMARKED})


def _put_script(plan: ImportPlan, item: CasePlan) -> None:
    put_draft(item.row, item.value, plan.by)
    item.row.revision += 1
    item.change = Change.CHANGED


def _put_marks(item: CasePlan, stored: script.Case, tags: tuple[str, ...], mark: dict[str, Any]) -> None:
    if (tags := tuple(dict.fromkeys(tags))) != stored.tags:
        item.tags, item.change = tags, Change.CHANGED
    if mark != stored.mark:
        item.row.put_mark(mark)
        item.marked, item.change = True, Change.CHANGED


def _finished(plan: ImportPlan, item: CasePlan, written: script.Case | None) -> CasePlan:
    """`written` is what --freeze would freeze."""
    if item.row.archived_at:
        item.remarks = [_("It is archived, and stays so.")]
    if written and plan.freeze:
        try:
            item.version = next_version(item.row, written, plan.terms, plan.by)
        except CannotFreeze as refusal:
            item.problems = [str(problem) for problem in refusal.problems]
    elif written:
        item.problems = [str(problem) for problem in problems(resolve(written, plan.defaults), plan.terms)]
    turns = (turn for _place, turn in script.walk(item.value.turns))
    if not item.problems and any(turn.examples.right or turn.examples.wrong for turn in turns):
        item.contradictions = list(map(str, _contradictions(resolve(item.value, plan.defaults))))
    return item


def _contradictions(resolved: script.Case) -> Iterator[Problem]:
    yield from accepted_though_wrong(resolved)
    for place, step in steps(resolved, vocabulary_of(resolved)).items():
        if any(example.right and example.rejected for example in try_examples(step)):
            yield Problem(place, _("The checks reject a right example. Correct the check or the example."))
