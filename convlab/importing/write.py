"""Writing a plan, a batch at a time. The caller holds the transaction."""

from collections.abc import Callable

from cases import events
from cases.drafts import DRAFT_FIELDS
from cases.freezing import in_suite
from cases.models import Case, Scenario, Suite, Tag, Term, Version
from cases.script import Case as CaseScript
from convlab.accounts import audit
from convlab.accounts.models import AuditEvent, User
from convlab.importing.plan import CasePlan, Change, Plan
from runs.rows import update_rows

_BATCH = 500


def write_plan(plan: Plan, by: User | None, step: Callable[[int], None]) -> None:
    """`step` is told how many more cases and scenarios are written."""
    suite = plan.suite
    Suite.objects.filter(pk=suite.pk).update(**{name: getattr(suite, name) for name in plan.settings})
    Term.objects.bulk_create(
        (Term(suite=suite, **term.model_dump(mode="json")) for term in plan.changed_terms),
        update_conflicts=True,
        unique_fields=["suite", "name"],
        update_fields=["group", "also", "signs"],
    )
    for start in range(0, len(plan.cases), _BATCH):
        batch = plan.cases[start : start + _BATCH]
        _write_drafts(batch)
        _write_versions([it for it in batch if it.version])
        AuditEvent.objects.bulk_create(event for it in batch for event in _events(it, by))
        step(len(batch))
    Scenario.objects.bulk_create((it.row for it in plan.scenarios if it.change == Change.NEW), _BATCH)
    update_rows([it.row for it in plan.scenarios if it.change == Change.CHANGED], ["written"])
    step(len(plan.scenarios))
    if plan.changed_terms or "language" in plan.settings:
        _mark_behind(plan)


def _write_drafts(batch: list[CasePlan]) -> None:
    Case.objects.bulk_create(it.row for it in batch if it.change == Change.NEW)
    changed = [it for it in batch if it.change == Change.CHANGED]
    update_rows([it.row for it in changed], [*DRAFT_FIELDS, "revision", "known_failure"])
    Tag.objects.filter(case__in=[it.row.pk for it in changed if it.tags is not None]).delete()
    Tag.objects.bulk_create(Tag(case=it.row, name=name) for it in batch for name in it.tags or ())


def _write_versions(batch: list[CasePlan]) -> None:
    versions = Version.objects.bulk_create(it.version for it in batch if it.version)
    for item, version in zip(batch, versions, strict=True):
        item.row.current, item.row.behind = version, False
        item.row.changed = item.row.draft != version.written
    update_rows([it.row for it in batch], ["current", "changed", "behind"])


def _events(item: CasePlan, by: User | None) -> list[AuditEvent]:
    row, happened = item.row, []
    if item.version:
        happened.append(events.FROZE(case=row.key, number=item.version.number))
    if item.marked:
        happened.append((events.MARKED_KNOWN if row.known_failure else events.UNMARKED_KNOWN)(case=row.key))
    return [audit.event(by, what, row) for what in happened]


def _mark_behind(plan: Plan) -> None:
    just_frozen = {it.row.pk for it in plan.cases if it.version}
    versions = Version.objects.filter(pk__in=plan.suite.cases.values("current"))
    rows = []
    for version in versions.iterator():
        if version.case_id not in just_frozen:
            today = in_suite(plan.suite, CaseScript.model_validate(version.written), plan.terms)
            rows.append(Case(pk=version.case_id, behind=today.dump() != version.script))
    update_rows(rows, ["behind"])
