"""Changing a suite's terms. Drafts and scenarios follow at once; frozen cases keep their meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Prefetch
from django.utils.translation import gettext as _

from cases import events, models
from cases.analysis.problems import term_problems
from cases.checks.phrases import phrase
from cases.models import Suite, Version
from cases.reasons import Reason
from cases.services.archived_suites import require_active
from cases.services.drafts import DRAFT_FIELDS, put_draft
from cases.services.outdated_versions import mark_outdated, note_rename
from cases.services.term_rename import Rename
from cases.terms import Term
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import update_rows
from convlab.jobs.task import Track, untracked


@dataclass(frozen=True)
class TermChange:
    """Each old term becomes the new one in its place. With no old ones it adds, with no new ones removes."""

    old: tuple[Term, ...] = ()
    new: tuple[Term, ...] = ()
    rename: Rename | None = None

    @classmethod
    def of_term(cls, old: Term | None, new: Term) -> "TermChange":
        if old is None:
            return cls(new=(new,))
        return cls((old,), (new,), Rename(old=old.name, new=new.name) if old.name != new.name else None)

    @classmethod
    def of_group(cls, terms: Sequence[Term], old: str, new: str) -> "TermChange":
        members = tuple(term for term in terms if term.group == old)
        renamed = tuple(term.model_copy(update={"group": new}) for term in members)
        return cls(members, renamed, Rename(old=old, new=new, of_group=True) if old != new else None)

    def applied_to(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        return (*(term for term in terms if term not in self.old), *self.new)

    def check(self, terms: Sequence[Term]) -> None:
        """Raises ValidationError for the problems that it would bring; those that are there do not count."""
        if any(term not in terms for term in self.old):
            raise ValidationError(_("Someone has changed these terms meanwhile. Please look at them again."))
        after, known = self.applied_to(terms), term_problems(terms)
        if found := [text for text in term_problems(after) if text not in known]:
            raise ValidationError(found)
        names = {term.name for term in terms}
        for term in (term for term in self.new if term.name not in names):
            for other in after:
                if other.name != term.name and phrase(other.name).key == phrase(term.name).key:
                    raise ValidationError(_("There is already a term “%(name)s”.") % {"name": other.name})


def add_term(suite: Suite, term: Term, by: User | None) -> int:
    return change_terms(suite, TermChange(new=(term,)), by)


@transaction.atomic
def change_terms(suite: Suite, change: TermChange, by: User | None, track: Track = untracked) -> int:
    """Returns how many cases fell behind. Raises ValidationError."""
    suite = Suite.objects.select_for_update(no_key=True).get(pk=suite.pk)
    require_active(suite.pk)
    change.check(suite.term_values())
    if change.old == change.new:
        return 0
    if not change.new:
        suite.terms.filter(name__in=[term.name for term in change.old]).delete()
    elif not change.old:
        models.Term.objects.bulk_create(models.Term(suite=suite, **term.dump()) for term in change.new)
    else:
        for old, new in zip(change.old, change.new, strict=True):
            suite.terms.filter(name=old.name).update(**new.model_dump(mode="json"))
    if change.rename:
        _carry(suite, change.rename, by, track)
    for event in _events(suite, change):
        audit.record(by, event, suite)
    return mark_outdated(suite, track)


def frozen_with(suite: Suite, names: Sequence[str]) -> list[int]:
    """The active cases whose frozen version has one of these terms from the suite, if only as a rival."""
    cases = suite.cases.filter(archived_at=None, current__isnull=False)
    held = cases.exclude(current__written__has_key="terms").values_list("pk", "current__script__terms")
    return [pk for pk, terms in held.order_by("id") if any(term["name"] in names for term in terms)]


def _carry(suite: Suite, rename: Rename, by: User | None, track: Track) -> None:
    suite.always = [check.written() for check in rename.in_checks(suite.defaults(()).always)]
    suite.save(update_fields=["always"])
    cases = suite.cases.select_for_update(no_key=True).order_by("id")
    cases = cases.prefetch_related(Prefetch("current", Version.objects.defer("script")))
    rows, rewritten = list(cases.iterator(500)), []  # SQLite refuses to prefetch for a thousand at once.
    for case in track(rows, _("Renaming it in the drafts…"), len(rows)):
        note_rename(case, rename)
        draft = case.draft_value()
        if (renamed := rename.applied_to(draft)) != draft:
            changed = case.changed
            put_draft(case, renamed, by)
            # A draft that only follows a rename is nobody's unfinished work.
            case.changed, case.revision = changed, case.revision + 1
            rewritten.append(case)
    update_rows(rewritten, [*DRAFT_FIELDS, "revision"])
    update_rows(rows, ["renames"])
    scenarios = list(suite.scenarios.select_for_update(no_key=True))
    for scenario in scenarios:
        scenario.written = rename.applied_to(scenario.value()).dump()
    update_rows(scenarios, ["written"])
    exports = list(suite.exports.only("suite", "renames"))
    for export in exports:
        export.renames.append(rename.dump())
    update_rows(exports, ["renames"])


def _events(suite: Suite, change: TermChange) -> Iterator[Reason]:
    if change.rename:
        yield events.RENAMED(old=change.rename.old, new=change.rename.new, suite=suite.name)
    else:
        kept = events.CHANGED_TERM if change.old else events.ADDED_TERM
        event = kept if change.new else events.REMOVED_TERM
        yield from (event(term=term.name, suite=suite.name) for term in change.new or change.old)
