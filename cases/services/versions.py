"""Freezing drafts into versions, which never change."""

from collections.abc import Callable, Sequence

from django.db import transaction

from cases import events, script
from cases.analysis.problems import Problem, problems
from cases.models import Case, Suite, Version
from cases.resolve import Script, resolve
from cases.services.archived_suites import require_active
from cases.services.drafts import DraftConflict
from cases.terms import Term
from convlab.accounts import audit
from convlab.accounts.models import User

# Apps above this one add their own conditions when they load. Each gets the case and its resolved script.
guards: list[Callable[[Case, script.Case], Sequence[Problem]]] = []


class CannotFreeze(Exception):
    def __init__(self, found: Sequence[Problem]) -> None:
        super().__init__(" ".join(problem.text for problem in found))
        self.problems = found


def in_suite(suite: Suite, value: Script, terms: tuple[Term, ...] | None = None) -> Script:
    """A case or scenario with the suite's defaults. Pass `terms` to save a query in a loop."""
    return resolve(value, suite.defaults(terms))


@transaction.atomic
def freeze(case: Case, by: User | None, note: str = "", *, revision: int | None = None) -> Version:
    """Freeze the draft, which must still be `revision` if one is given. No change makes no new version."""
    locked = Case.objects.select_for_update(no_key=True).get(pk=case.pk)
    require_active(locked.suite_id)
    if revision is not None and locked.revision != revision:
        raise DraftConflict(locked)
    version = next_version(locked, locked.draft_value(), locked.suite.term_values(), by, note)
    if version.pk is None:
        version.save()
        audit.record(by, events.FROZE(case=locked.key, number=version.number), locked)
    Case.objects.filter(pk=case.pk).update(current=version, changed=False, behind=False)
    case.refresh_from_db()
    return version


def next_version(
    case: Case, written: script.Case, terms: tuple[Term, ...], by: User | None, note: str = ""
) -> Version:
    """What freezing this script gives: the current version if nothing differs, else an unsaved one."""
    resolved = in_suite(case.suite, written, terms)
    if found := problems(resolved, terms):
        raise CannotFreeze(found)
    current = case.current
    if current and (current.written, current.script) == (written.dump(), resolved.dump()):
        return current
    if found := [problem for guard in guards for problem in guard(case, resolved)]:
        raise CannotFreeze(found)
    return Version(
        case=case,
        number=current.number + 1 if current else 1,
        written=written.dump(),
        script=resolved.dump(),
        kind=resolved.kind,
        turn_count=len(resolved.turns),
        wording_count=1 + sum(len(turn.also_said) for _, turn in script.walk(resolved.turns)),
        needs_judge=resolved.needs_judge,
        note=note,
        author=by,
    )
