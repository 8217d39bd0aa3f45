"""Writing a plan, a batch at a time. The caller holds the transaction."""

from collections.abc import Callable, Sequence

from cases import events
from cases.models import Case, Scenario, Suite, Tag, Term
from cases.script import UNMARKED, SuiteDefaults
from cases.services.bulk_storage import store_versions
from cases.services.drafts import DRAFT_FIELDS
from cases.services.outdated_versions import mark_outdated
from convlab.accounts import audit
from convlab.accounts.models import AuditEvent, User
from convlab.bulk_sql import batches, update_rows
from convlab.imports.bases import adopt
from convlab.imports.plan import CasePlan, Change, ImportPlan

_BATCH = 500


def write_plan(plan: ImportPlan, by: User | None, step: Callable[[int], None]) -> None:
    """`step` is told how many more cases and scenarios are written."""
    suite = plan.suite
    Suite.objects.filter(pk=suite.pk).update(**{name: getattr(suite, name) for name in plan.settings})
    Term.objects.bulk_create(
        (Term(suite=suite, **term.model_dump(mode="json")) for term in plan.changed_terms),
        update_conflicts=True,
        unique_fields=["suite", "name"],
        update_fields=["group", "also", "signs"],
    )
    for batch in batches(plan.cases, _BATCH):
        _write_drafts(batch)
        store_versions([planned.version for planned in batch if planned.version])
        AuditEvent.objects.bulk_create(event for planned in batch for event in _events(planned, by))
        step(len(batch))
    Scenario.objects.bulk_create(
        (scenario.row for scenario in plan.scenarios if scenario.change == Change.NEW), _BATCH
    )
    update_rows(
        [scenario.row for scenario in plan.scenarios if scenario.change == Change.CHANGED], ["written"]
    )
    step(len(plan.scenarios))
    if plan.changed_terms or SuiteDefaults.model_fields.keys() & plan.settings:
        mark_outdated(suite)
    for base in plan.bases:
        base.save()
    for found in plan.foreign:
        spared = [taken.brought for taken in plan.replaced if plan.add_as_new and taken.found is found]
        adopt(suite, found, spared)


def _write_drafts(batch: Sequence[CasePlan]) -> None:
    Case.objects.bulk_create(planned.row for planned in batch if planned.change == Change.NEW)
    changed = [planned for planned in batch if planned.change == Change.CHANGED]
    update_rows([planned.row for planned in changed], [*DRAFT_FIELDS, "revision", *UNMARKED])
    Tag.objects.filter(case__in=[planned.row.pk for planned in changed if planned.tags is not None]).delete()
    Tag.objects.bulk_create(
        Tag(case=planned.row, name=name) for planned in batch for name in planned.tags or ()
    )


def _events(item: CasePlan, by: User | None) -> list[AuditEvent]:
    row, happened = item.row, []
    if item.version:
        happened.append(events.FROZE(case=row.key, number=item.version.number))
    if item.marked:
        happened.append((events.MARKED_KNOWN if row.known_failure else events.UNMARKED_KNOWN)(case=row.key))
    return [audit.event(by, what, row) for what in happened]
