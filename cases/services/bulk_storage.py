"""Storing many drafts or versions in a few queries. The caller holds the transaction."""

from collections.abc import Iterable, Sequence

from cases import events, script
from cases.models import Case, Suite, Tag, Version
from cases.services.drafts import put_draft
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import update_rows


def add_drafts(suite: Suite, values: Iterable[script.Case], by: User | None, origin: str) -> list[Case]:
    """New cases with their tags. The ids must be free."""
    rows, tags = [], []
    for value in values:
        row = Case(suite=suite, key=value.id, origin=origin)
        row.put_mark(value.mark)
        put_draft(row, value, by)
        rows.append(row)
        tags += [Tag(case=row, name=name) for name in dict.fromkeys(value.tags)]
    Case.objects.bulk_create(rows)
    Tag.objects.bulk_create(tags)
    if rows:
        audit.record(by, events.ADDED_DRAFTS(suite=suite.name, count=len(rows)), suite)
    return rows


def store_versions(versions: Sequence[Version]) -> None:
    """Make what `next_version` gave the current version of each case."""
    Version.objects.bulk_create(version for version in versions if version.pk is None)
    for version in versions:
        case = version.case
        case.current, case.changed, case.behind = version, case.draft != version.written, False
    update_rows([version.case for version in versions], ["current", "changed", "behind"])
