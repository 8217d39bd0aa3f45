"""The part of a purge that changes cases. Nothing else may touch a frozen version."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet, TextField
from django.db.models.functions import Cast

from cases import script
from cases.models import Case, Snapshot, Version
from cases.services.drafts import DRAFT_FIELDS, free_key, put_draft
from cases.services.metadata import set_archived
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.privacy import blanking, events
from convlab.privacy.copies import linked_cases, played_by, purged_key
from convlab.privacy.quotes import drop_quotes
from convlab.privacy.scenarios import simulations_of
from review.models import JudgedReply, Promotion
from review.services.promotion import key_for
from runs.models import Conversation, Diagnosis, Turn

Row = TypeVar("Row", bound=Model)


def drop_words(conversations: Collection[int], by: User | None) -> None:
    """Take out of the cases that stay what they can do without: examples, quotes and a telling id."""
    conversations = {*conversations, *simulations_of(conversations).values_list("pk", flat=True)}
    linked = linked_cases(conversations)
    _drop_examples(conversations)
    drop_quotes(conversations, linked)
    real = Promotion.objects.filter(
        conversation__in=conversations, conversation__source=Conversation.Source.IMPORTED
    )
    for conversation, old in real.values_list("conversation", "case__key"):
        if not old.startswith((new := key_for(conversation), blanking.BLANK)):
            for case in Case.objects.filter(pk__in=linked_cases([conversation]), key__startswith=old):
                _rename(case, new + case.key.removeprefix(old), by)


def _rename(case: Case, wanted: str, by: User | None) -> None:
    """Earlier versions made a promoted case's id from the user's first message."""
    key = free_key(case.suite.cases.values_list("key", flat=True), wanted)
    Case.objects.filter(pk=case.pk).update(key=key)
    for version in case.versions.all():
        named = {"written": version.written | {"id": key}, "script": version.script | {"id": key}}
        Version.objects.filter(pk=version.pk).update(**named)
    _rewrite_draft(case.pk, lambda draft: draft)
    case.snapshots.all().delete()
    played = Conversation.objects.filter(pk__in=played_by([case.pk]), script__id=case.key)
    for rows, field in ((played, "script"), (case.diagnoses.filter(subject__id=case.key), "subject")):
        for pk, data in list(rows.values_list("pk", field)):
            rows.filter(pk=pk).update(**{field: data | {"id": key}})
    audit.overwrite(case, "case", key)
    audit.record(by, events.RENAMED_CASE(case=key), case)


def _drop_examples(conversations: Collection[int]) -> None:
    """Take the replies of these conversations out of the examples of every stored script."""
    unpurged = Turn.objects.filter(conversation__in=conversations, conversation__purged_at=None)
    said = (data.get("reply", {}).get("text", "") for data in unpurged.values_list("data", flat=True))
    replies = set(map(blanking.squeezed, said))
    if not replies:
        return
    # A promoted case's wrong example is the bad reply, even if someone has edited it since.
    promoted = set(Promotion.objects.filter(conversation__in=conversations).values_list("case", flat=True))

    def cleaned(data: dict[str, Any], case_id: int | None = None) -> dict[str, Any]:
        return blanking.without_examples(data, replies, wrong_too=case_id in promoted)

    for version in _with_examples(Version.objects.all(), "written"):
        if (written := cleaned(version.written, version.case_id)) != version.written:
            resolved = cleaned(version.script, version.case_id)
            Version.objects.filter(pk=version.pk).update(written=written, script=resolved)
            _rewrite_draft(version.case_id, partial(cleaned, case_id=version.case_id))
    for case in _with_examples(Case.objects.all(), "draft"):
        if case.draft and cleaned(case.draft, case.pk) != case.draft:
            _rewrite_draft(case.pk, partial(cleaned, case_id=case.pk))
    # A base goes whole: without its example, an old file would seem to add that again.
    bases = _with_examples(Snapshot.objects.exclude(case=None), "data")
    quoting = [base.pk for base in bases if cleaned(base.data, base.case_id) != base.data]
    Snapshot.objects.filter(pk__in=quoting).delete()
    trials = Conversation.objects.filter(source=Conversation.Source.SCRIPTED, script__isnull=False)
    for row in _with_examples(trials, "script"):
        if row.script and (value := cleaned(row.script)) != row.script:
            Conversation.objects.filter(pk=row.pk).update(script=value)
    for diagnosis in _with_examples(Diagnosis.objects.all(), "subject"):
        subject = diagnosis.subject
        if subject and (value := cleaned(subject, diagnosis.case_id)) != subject:
            Diagnosis.objects.filter(pk=diagnosis.pk).update(subject=value)


def blank_case(case: Case, by: User) -> None:
    """Blank and archive a case whose conversations have been blanked."""
    key = purged_key(case)

    def blanked(data: dict[str, Any]) -> dict[str, Any]:
        return blanking.case(script.Case.model_validate(data), key).dump()

    for version in case.versions.all():
        texts = {"written": blanked(version.written), "script": blanked(version.script), "note": ""}
        Version.objects.filter(pk=version.pk).update(**texts)
    Case.objects.filter(pk=case.pk).update(key=key, known_failure="", excuses=[], until=None)
    _rewrite_draft(case.pk, blanked)
    case.comments.all().delete()
    case.snapshots.all().delete()
    case.results.exclude(known_failure="").update(known_failure=blanking.BLANK)
    case.diagnoses.exclude(finding=None).update(subject=None)
    its_own = Q(conversation__promotion__case=case) | Q(conversation__run_case__case=case)
    asked = JudgedReply.objects.filter(its_own | Q(conversation__experiment__diagnosis__case=case))
    asked.update(sentence=blanking.BLANK)
    audit.overwrite(case, "case", key)
    case.refresh_from_db()
    set_archived(case, True, by)


def _rewrite_draft(case_id: int, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """With a new revision, so that an open editor cannot save the old text back unnoticed."""
    case = Case.objects.select_for_update(no_key=True).get(pk=case_id)
    put_draft(case, script.Case.model_validate(change(case.draft)), case.updated_by)
    case.revision += 1
    case.save(update_fields=[*DRAFT_FIELDS, "revision"])


def _with_examples(rows: QuerySet[Row], field: str) -> Iterator[Row]:
    return rows.alias(text=Cast(field, TextField())).filter(text__contains='"examples"').iterator()
