"""The editor's actions on a case as a whole: freeze, tags and known failure."""

from django.db import transaction
from django.utils.translation import gettext as _

from cases import events
from cases.analysis.advice import advise
from cases.editor.actions import Handler
from cases.editor.session import Action, Dialog, EditorSession
from cases.forms.editor import FreezeForm, TagsForm
from cases.forms.known_failure import KnownFailureForm, checks_of
from cases.services.drafts import DraftConflict, lock_case
from cases.services.freezing import blockers, freeze_checked
from cases.services.metadata import set_known_failure, set_tags
from cases.services.versions import CannotFreeze
from convlab.accounts import audit
from convlab.web import params
from convlab.web.form_base import merged_form


def _freeze(session: EditorSession, action: Action) -> None:
    """Only what the person has seen is frozen: the draft of their page, or the one that the dialog named."""
    if session.unsaved:
        return  # The page says why.
    case, form = session.case, FreezeForm(action.answers)
    asked = params.number(action.answers or {}, "asked_about")
    unseen = asked != case.revision if asked else bool(session.their_changes)
    try:
        if form.is_valid() and not unseen:
            version = freeze_checked(case, session.user, form.cleaned_data["note"], revision=case.revision)
            message = _("Frozen as version %(number)s. Gate runs play it from now on.")
            session.notice = message % {"number": version.number}
            return
        found = blockers(case)
    except CannotFreeze as refusal:
        found = list(refusal.problems)
    except DraftConflict:  # Someone has saved in this very moment.
        session.refusal = _("Someone has just changed this draft. Read it again first.")
        return
    template, about = "cases/editor/freezing.html", {"unseen": unseen, "blockers": found}
    if found:
        title = _("This case cannot be frozen yet")
        session.dialog = Dialog(title, "", form if form.is_bound else None, "", template, about)
        return
    about["warnings"] = [note for note in advise(case.draft_value(), session.vocabulary) if not note.hint]
    number = case.current.number + 1 if case.current else 1
    title = _("Freeze as version %(number)s") % {"number": number}
    intro = _("Gate runs play frozen versions only. A version never changes; later edits go into the draft.")
    session.dialog = Dialog(title, _("Freeze"), form, intro, template, about)


@transaction.atomic
def _tags(session: EditorSession, action: Action) -> None:
    case = session.case = lock_case(session.case)
    stored = {"tags": [tag.name for tag in case.tags.all()]}
    form = merged_form(lambda data: TagsForm(data, initial=stored), action.answers)
    if form.is_valid():
        set_tags(case, form.cleaned_data["tags"])
        audit.record(session.user, events.TAGGED(case=case.key), case)
    else:
        session.dialog = Dialog(_("Tags"), _("Save"), form)


@transaction.atomic
def _known_failure(session: EditorSession, action: Action) -> None:
    case = session.case = lock_case(session.case)
    offered = dict(checks_of(case.current.value() if case.current else case.draft_value()))
    form = merged_form(lambda data: KnownFailureForm(data, case, offered), action.answers)
    if form.is_valid():
        set_known_failure(case, form.cleaned_data["why"], session.user, **form.limits())
    else:
        intro = _("A known failure is still played and shown, but it does not fail a gate run.")
        session.dialog = Dialog(_("Known failure"), _("Save"), form, intro)


CASE_ACTIONS: dict[str, Handler] = {"freeze": _freeze, "tags": _tags, "known_failure": _known_failure}
