"""The drafts that a finding offers: a single question, or a shorter script."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from cases import script
from cases.editor.permissions import may_edit
from cases.models import Case
from cases.resolve import relative
from cases.services.drafts import create_case, save_draft
from convlab.accounts.models import User
from runs.engine.diagnosis.finding import Cause
from runs.engine.diagnosis.lab import key_of
from runs.engine.diagnosis.subject import only
from runs.engine.diagnosis.variations import alone
from runs.models import Conversation, Diagnosis
from runs.services.diagnoses.plans import draft_subject
from runs.services.start_run import CannotStart


class CannotSave(Exception):
    """The message is for the person who asked."""


def offered(diagnosis: Diagnosis) -> script.Case | None:
    finding = diagnosis.finding_value()
    if not (finding and diagnosis.subject):
        return None
    subject = diagnosis.subject_value()
    if finding.kept:
        return only(subject, finding.kept).model_copy(update={"id": f"{subject.id[:180]}-short"})
    if finding.cause == Cause.KNOWLEDGE and diagnosis.case.kind == script.Kind.CONVERSATION:
        return alone(subject).model_copy(update={"id": f"{subject.id[:180]}-question", "title": ""})
    return None


def offered_turns(diagnosis: Diagnosis) -> list[tuple[script.Turn, bool]]:
    """Each turn, and whether it stays in what is offered."""
    finding, value = diagnosis.finding_value(), offered(diagnosis)
    if value and finding and finding.kept:
        return [(turn, at in finding.kept) for at, turn in enumerate(diagnosis.subject_value().turns, 1)]
    return [(turn, True) for turn in value.turns] if value else []


def candidate_under_review(diagnosis: Diagnosis) -> Conversation | None:
    """The queued conversation whose script this shortens, while it waits or its draft is unfinished."""
    finding = diagnosis.finding_value()
    if diagnosis.of_draft or diagnosis.saved_as_id or not (finding and finding.kept):
        return None
    unfinished = Q(dequeued=False) | Q(promotion__isnull=False, promotion__case__current=None)
    return diagnosis.conversations.exclude(review_reason="").filter(unfinished).order_by("id").first()


def shortened(draft: script.Case, kept: Sequence[int]) -> script.Case:
    """A title that only repeats a turn which is left out goes with it."""
    short = only(draft, kept)
    title = draft.title.removesuffix("…")
    repeated = [" ".join(turn.user.split()).startswith(title) for turn in (draft.turns[0], short.turns[0])]
    return short.model_copy(update={"title": ""}) if repeated == [True, False] else short


def replaces_the_draft(diagnosis: Diagnosis) -> bool:
    """A reviewer's draft is shortened where it is, so that it stays linked to its candidate."""
    finding = diagnosis.finding_value()
    return bool(finding and finding.kept and diagnosis.of_draft and diagnosis.case.current_id is None)


def may_save(diagnosis: Diagnosis, person: User) -> bool:
    return may_edit(person, diagnosis.case) if replaces_the_draft(diagnosis) else person.may_author


@transaction.atomic
def save_offer(diagnosis: Diagnosis, by: User) -> Case:
    """Save what the finding offers. Asking twice makes one draft."""
    diagnosis = Diagnosis.objects.select_for_update(no_key=True).get(pk=diagnosis.pk)
    if diagnosis.saved_as:
        return diagnosis.saved_as
    value, suite = offered(diagnosis), diagnosis.case.suite
    if value is None:
        raise CannotSave(_("This diagnosis has nothing to save."))
    if replaces_the_draft(diagnosis):
        saved = _shorten(diagnosis, by)
    else:
        value = relative(value, suite.defaults(), diagnosis.case.draft.get("variables", ()))
        value = value.model_copy(update={"derived_from": (), "derived_digests": ()})  # It has other turns.
        saved = create_case(suite, value, by, Case.Origin.DIAGNOSIS)
    diagnosis.saved_as = saved
    diagnosis.save(update_fields=["saved_as"])
    return saved


def is_current(diagnosis: Diagnosis, case: Case) -> bool:
    """Whether the case's draft is still what the diagnosis studied, its title aside."""
    title = (diagnosis.subject or {}).get("title", "")
    try:
        return key_of(draft_subject(case).model_copy(update={"title": title})) == diagnosis.key
    except CannotStart:
        return False


def _shorten(diagnosis: Diagnosis, by: User) -> Case:
    case, finding = (
        Case.objects.select_for_update(no_key=True).get(pk=diagnosis.case_id),
        diagnosis.finding_value(),
    )
    if not (finding and is_current(diagnosis, case)):
        raise CannotSave(_("The draft has changed since. Look for its shortest version again."))
    return save_draft(case, shortened(case.draft_value(), finding.kept), by, revision=case.revision)
