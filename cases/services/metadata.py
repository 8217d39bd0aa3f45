"""A case's tags, known-failure mark and archive state, which stand outside its script."""

from collections.abc import Iterable
from datetime import date

from django.db import transaction
from django.utils import timezone

from cases import events
from cases.excuses import Excuse
from cases.models import Case, Tag
from cases.script import UNMARKED, unless_denied
from cases.services.archived_suites import require_active
from convlab.accounts import audit
from convlab.accounts.models import User


@transaction.atomic
def set_tags(case: Case, names: Iterable[str]) -> None:
    require_active(case.suite_id)
    case.tags.all().delete()
    Tag.objects.bulk_create((Tag(case=case, name=name) for name in names), ignore_conflicts=True)


@transaction.atomic
def set_known_failure(
    case: Case, why: str, by: User | None, *, excuses: Iterable[Excuse] = (), until: date | None = None
) -> None:
    """With an empty reason, or a "no" as in a file, the case blocks releases again."""
    require_active(case.suite_id)
    why = unless_denied(why)
    mark = {"known_failure": why, "excuses": tuple(excuses), "until": until} if why else UNMARKED
    if case.mark != mark:
        case.put_mark(mark)
        case.save(update_fields=list(mark))
        audit.record(by, (events.MARKED_KNOWN if why else events.UNMARKED_KNOWN)(case=case.key), case)


@transaction.atomic
def set_archived(case: Case, archived: bool, by: User | None) -> None:
    if bool(case.archived_at) != archived:
        case.archived_at = timezone.now() if archived else None
        case.save(update_fields=["archived_at"])
        audit.record(by, (events.ARCHIVED if archived else events.BROUGHT_BACK)(case=case.key), case)
