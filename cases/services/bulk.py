"""Bulk actions: freezing, tagging, archiving or copying many cases, and which were refused and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cases import events, script
from cases.analysis.problems import Problem
from cases.models import Case, Suite, Tag, Version
from cases.services.archived_suites import require_active
from cases.services.bulk_storage import add_drafts, store_versions
from cases.services.drafts import free_key, title_of
from cases.services.freezing import accepted_though_wrong, is_unnamed, newly_rejected
from cases.services.outdated_versions import written_today
from cases.services.seen import Seen, defaults_objection
from cases.services.versions import CannotFreeze, next_version
from cases.terms import Term
from convlab.accounts import audit
from convlab.accounts.models import AuditEvent, User
from convlab.bulk_sql import batches, update_rows
from convlab.jobs.task import Track, untracked


class RefusedCase(NamedTuple):
    case_id: int
    title: str
    why: str


@dataclass
class BulkResult:
    done: int = 0
    unchanged: int = 0
    refused: list[RefusedCase] = field(default_factory=list)

    def refuse(self, case: Case, why: str) -> None:
        self.refused.append(RefusedCase(case.pk, str(case)[:200], why))


def lock_suite(suite: Suite) -> Suite:
    locked = Suite.objects.select_for_update(no_key=True).defer("reference").get(pk=suite.pk)
    require_active(suite.pk)
    return locked


def lock(suite: Suite, ids: Sequence[int]) -> tuple[Suite, list[Case]]:
    """The suite and those of these cases that it holds, as they are now. Always the suite first."""
    suite = lock_suite(suite)
    # No join: PostgreSQL would keep the version it saw before it waited for the lock.
    cases = suite.cases.select_for_update(no_key=True).filter(pk__in=ids).prefetch_related("current")
    return suite, list(cases.order_by("id"))


def freeze_drafts(
    suite: Suite, ids: Sequence[int], by: User | None, note: str = "", seen: Seen | None = None
) -> BulkResult:
    def draft(case: Case) -> script.Case | None:
        if not (case.changed or case.behind):
            return None
        _refuse_for(seen.draft_objection(case) if seen else "")
        return case.draft_value()

    return _freeze(suite, ids, by, note, draft, seen)


def refreeze(
    suite: Suite, ids: Sequence[int], by: User | None, seen: Seen | None = None, track: Track = untracked
) -> BulkResult:
    """Freeze again what was frozen, with today's terms. A draft that has moved on stays a draft."""

    def frozen(case: Case) -> script.Case | None:
        return written_today(case, case.current) if case.current and case.behind else None

    return _freeze(suite, ids, by, _("Refrozen with the suite’s current terms"), frozen, seen, track)


def _freeze(
    suite: Suite,
    ids: Sequence[int],
    by: User | None,
    note: str,
    pick: Callable[[Case], script.Case | None],
    seen: Seen | None,
    track: Track = untracked,
) -> BulkResult:
    tally, parts = BulkResult(), list(batches(ids))
    for batch in track(parts, _("Freezing the cases…"), len(parts)):
        with transaction.atomic():
            suite, cases = lock(suite, batch)
            terms, versions = suite.term_values(), []
            unseen = seen.changed_since(suite.defaults(terms)) if seen else set()
            for case in cases:
                try:
                    _refuse_for(_("It is archived.") if case.archived_at else "")
                    if (written := pick(case)) is None:
                        tally.unchanged += 1
                        continue
                    version = _checked_version(case, written, terms, by, note)
                    _refuse_for(defaults_objection(unseen, version))
                    versions.append(version)
                except CannotFreeze as refusal:
                    tally.refuse(case, " ".join(map(str, refusal.problems)))
            _name(suite, [version for version in versions if is_unnamed(version.case)])
            AuditEvent.objects.bulk_create(
                audit.event(by, events.FROZE(case=version.case.key, number=version.number), version.case)
                for version in versions
                if version.pk is None
            )
            store_versions(versions)
            tally.done += len(versions)
    return tally


def _refuse_for(objection: str) -> None:
    if objection:
        raise CannotFreeze([Problem("", objection)])


def _checked_version(
    case: Case, written: script.Case, terms: tuple[Term, ...], by: User | None, note: str
) -> Version:
    version = next_version(case, written, terms, by, note)
    has_examples = any(turn.examples.wrong for _place, turn in script.walk(written.turns))
    if has_examples and (found := list(accepted_though_wrong(version.value()))):
        raise CannotFreeze(found)
    has_right = any(turn.examples.right for _place, turn in script.walk(written.turns))
    if has_right and case.current and (found := list(newly_rejected(case.current.value(), version.value()))):
        raise CannotFreeze(found)
    return version


def _name(suite: Suite, versions: Sequence[Version]) -> None:
    taken = set(suite.cases.values_list("key", flat=True)) if versions else set()
    for version in versions:
        case = version.case
        case.key = claim_key(taken, case.title)
        case.draft["id"] = version.written["id"] = version.script["id"] = case.key
    update_rows([version.case for version in versions], ["key", "draft"])


@transaction.atomic
def tag(ids: Sequence[int], name: str) -> BulkResult:
    tally = BulkResult()
    for batch in batches(ids):
        has_it = set(Tag.objects.filter(case__in=batch, name=name).values_list("case", flat=True))
        new = [Tag(case_id=pk, name=name) for pk in batch if pk not in has_it]
        tally.done += len(Tag.objects.bulk_create(new, ignore_conflicts=True))
        tally.unchanged += len(has_it)
    return tally


@transaction.atomic
def untag(ids: Sequence[int], name: str) -> BulkResult:
    done = sum(Tag.objects.filter(case__in=batch, name=name).delete()[0] for batch in batches(ids))
    return BulkResult(done, len(ids) - done)


@transaction.atomic
def archive(ids: Sequence[int], archived: bool, by: User | None) -> BulkResult:
    event, done = events.ARCHIVED if archived else events.BROUGHT_BACK, 0
    for batch in batches(ids):
        cases = Case.objects.filter(pk__in=batch, archived_at__isnull=archived)
        AuditEvent.objects.bulk_create(
            audit.event(by, event(case=case.key), case) for case in cases.only("key")
        )
        done += cases.update(archived_at=timezone.now() if archived else None)
    return BulkResult(done, len(ids) - done)


@transaction.atomic
def duplicate(suite: Suite, ids: Sequence[int], by: User | None) -> list[Case]:
    """Drafts with the same script and tags. A copy is no known failure until someone says so."""
    copies, taken = [], set(lock_suite(suite).cases.values_list("key", flat=True))
    for batch in batches(ids):
        values = []
        for case in suite.cases.filter(pk__in=batch).order_by("id").prefetch_related("tags"):
            draft = case.draft_value()
            title = _("%(title)s (copy)") % {"title": title_of(draft)[:200]}
            key = claim_key(taken, title)
            tags = tuple(tag.name for tag in case.tags.all())
            values.append(draft.model_copy(update={"id": key, "title": title.strip(), "tags": tags}))
        copies += add_drafts(suite, values, by, Case.Origin.WRITTEN)
    return copies


def claim_key(taken: set[str], title: str) -> str:
    """A free id, which is added to those taken."""
    key = free_key((), title)
    if key in taken:  # Only then worth the copy that `free_key` makes of the set.
        key = free_key(taken, title)
    taken.add(key)
    return key
