"""The editor's actions on a case as a whole: freeze, tags and known failure."""

from django.utils.translation import gettext as _

from cases.analysis.advice import advise
from cases.editor.actions import Handler
from cases.editor.freeze_checks import blockers, freeze_checked
from cases.editor.session import Action, Dialog, EditorSession
from cases.forms.editor import FreezeForm, KnownFailureForm, TagsForm
from cases.services.drafts import DraftConflict
from cases.services.metadata import set_known_failure, set_tags
from cases.services.versions import CannotFreeze


def _freeze(session: EditorSession, action: Action) -> None:
    case, form = session.case, FreezeForm(action.answers)
    if session.unsaved:
        return  # The page says why.
    try:
        if form.is_valid():
            version = freeze_checked(case, session.user, form.cleaned_data["note"], revision=session.revision)
            message = _("Frozen as version %(number)s. Gate runs play it from now on.")
            session.notice = message % {"number": version.number}
            return
        found = blockers(case)
    except CannotFreeze as refusal:
        found = list(refusal.problems)
    except DraftConflict as conflict:
        session.case, session.conflict, session.unsaved = conflict.theirs, True, True
        return
    template = "cases/editor/freezing.html"
    if found:
        title = _("This case cannot be frozen yet")
        session.dialog = Dialog(title, "", form if form.is_bound else None, "", template, {"blockers": found})
        return
    warnings = [note for note in advise(case.draft_value(), session.vocabulary) if not note.hint]
    number = case.current.number + 1 if case.current else 1
    title = _("Freeze as version %(number)s") % {"number": number}
    intro = _("Gate runs play frozen versions only. A version never changes; later edits go into the draft.")
    session.dialog = Dialog(title, _("Freeze"), form, intro, template, {"warnings": warnings})


def _tags(session: EditorSession, action: Action) -> None:
    form = TagsForm(action.answers, initial={"tags": [tag.name for tag in session.case.tags.all()]})
    if form.is_valid():
        set_tags(session.case, form.cleaned_data["tags"])
    else:
        session.dialog = Dialog(_("Tags"), _("Save"), form)


def _known_failure(session: EditorSession, action: Action) -> None:
    form = KnownFailureForm(action.answers, initial={"why": session.case.known_failure})
    if form.is_valid():
        set_known_failure(session.case, form.cleaned_data["why"], session.user)
    else:
        intro = _("A known failure is still played and shown, but it does not fail a gate run.")
        session.dialog = Dialog(_("Known failure"), _("Save"), form, intro)


CASE_ACTIONS: dict[str, Handler] = {"freeze": _freeze, "tags": _tags, "known_failure": _known_failure}
