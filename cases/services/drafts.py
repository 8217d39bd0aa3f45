"""Creating cases and saving their drafts."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from cases import events, script
from cases.models import Case, Suite, Tag
from cases.services.archived_suites import require_active
from cases.values import texts_in
from convlab.accounts import audit
from convlab.accounts.models import User

DRAFT_FIELDS = ("draft", "title", "kind", "turn_count", "search_text", "changed", "updated_at", "updated_by")


class DraftConflict(Exception):
    """Someone else has saved the draft since this writer loaded it."""

    def __init__(self, theirs: Case) -> None:
        super().__init__(theirs.key)
        self.theirs = theirs


def free_key(taken: Iterable[str], title: str) -> str:
    """An id made from a title."""
    taken = set(taken)
    stem = slugify(title, allow_unicode=True)[:60].strip("-") or "case"
    keys = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(key for key in keys if key not in taken)


@transaction.atomic
def create_case(suite: Suite, value: script.Case, by: User | None, origin: str = Case.Origin.WRITTEN) -> Case:
    """A new draft. If the suite already has the script's id, the case gets one like it."""
    Suite.objects.select_for_update(no_key=True).get(pk=suite.pk)  # Two writers must not pick the same id.
    require_active(suite.pk)
    key = value.id
    if suite.cases.filter(key=key).exists():
        key = free_key(suite.cases.values_list("key", flat=True), key)
    case = Case(suite=suite, key=key, origin=origin)
    case.put_mark(value.mark)
    put_draft(case, value, by)
    case.save()
    Tag.objects.bulk_create(Tag(case=case, name=name) for name in dict.fromkeys(value.tags))
    if by:
        audit.record(by, events.CREATED(case=key), case)
    return case


def lock_case(case: Case) -> Case:
    """The case as it is now, and stays until the caller's transaction ends."""
    return Case.objects.select_for_update(no_key=True).get(pk=case.pk)


@transaction.atomic
def save_draft(case: Case, value: script.Case, by: User | None, *, revision: int) -> Case:
    """Replace the draft that the writer saw as `revision`, and return the case as it now is."""
    case = lock_case(case)
    require_active(case.suite_id)
    if case.draft == _bare(case, value).dump():
        return case
    if case.revision != revision:
        raise DraftConflict(case)
    put_draft(case, value, by)
    case.revision += 1
    case.save(update_fields=[*DRAFT_FIELDS, "revision"])
    if by:
        audit.record_hourly(by, events.EDITED(case=case.key), case)
    return case


def put_draft(case: Case, value: script.Case, by: User | None) -> None:
    """Set the DRAFT_FIELDS of a row without saving it."""
    value = _bare(case, value)
    case.draft = value.dump()
    case.title = title_of(value)
    case.kind = value.kind
    case.turn_count = len(value.turns)
    case.search_text = "\n".join(texts_in(case.draft)).casefold()
    case.changed = case.current is None or case.current.written != case.draft
    case.updated_at, case.updated_by = timezone.now(), by


def title_of(value: script.Case) -> str:
    return value.title or (value.turns[0].user[:200] if value.turns else "")


def labelled(case: Case, value: script.Case) -> script.Case:
    """One of the case's scripts with its tags and known-failure mark, as a file holds it."""
    tags = tuple(tag.name for tag in case.tags.all())
    return value.model_copy(update={"id": case.key, "tags": tags, **case.mark})


def _bare(case: Case, value: script.Case) -> script.Case:
    return value.model_copy(update={"id": case.key, "tags": (), **script.UNMARKED})
