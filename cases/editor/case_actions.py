"""What an author does with a case as a whole, once its draft is saved."""

from django.utils.translation import gettext as _

from cases.analysis.advice import advise
from cases.editor.actions import Action
from cases.editor.freeze_checks import blockers, freeze_checked
from cases.editor.session import Action, Dialog, EditorSession
from cases.forms.editor import FreezeForm, KnownFailureForm, TagsForm
from cases.services.drafts import DraftConflict
from cases.services.metadata import set_known_failure, set_tags
from cases.services.versions import CannotFreeze


def _freeze(sitting: EditorSession, act: Action) -> None:
    case, form = sitting.case, FreezeForm(act.answers)
    if sitting.unsaved:
        return  # The page says why.
    try:
        if form.is_valid():
            version = freeze_checked(case, sitting.user, form.cleaned_data["note"], revision=sitting.revision)
            message = _("Frozen as version %(number)s. Gate runs play it from now on.")
            sitting.notice = message % {"number": version.number}
            return
        found = blockers(case)
    except CannotFreeze as refusal:
        found = list(refusal.problems)
    except DraftConflict as conflict:
        sitting.case, sitting.conflict, sitting.unsaved = conflict.theirs, True, True
        return
    template = "cases/editor/freezing.html"
    if found:
        title = _("This case cannot be frozen yet")
        sitting.dialog = Dialog(title, "", form if form.is_bound else None, "", template, {"blockers": found})
        return
    warnings = [it for it in advise(case.draft_value(), sitting.vocabulary) if not it.hint]
    number = case.current.number + 1 if case.current else 1
    title = _("Freeze as version %(number)s") % {"number": number}
    intro = _("Gate runs play frozen versions only. A version never changes; later edits go into the draft.")
    sitting.dialog = Dialog(title, _("Freeze"), form, intro, template, {"warnings": warnings})


def _tags(sitting: EditorSession, act: Action) -> None:
    form = TagsForm(act.answers, initial={"tags": [tag.name for tag in sitting.case.tags.all()]})
    if form.is_valid():
        set_tags(sitting.case, form.cleaned_data["tags"])
    else:
        sitting.dialog = Dialog(_("Tags"), _("Save"), form)


def _known_failure(sitting: EditorSession, act: Action) -> None:
    form = KnownFailureForm(act.answers, initial={"why": sitting.case.known_failure})
    if form.is_valid():
        set_known_failure(sitting.case, form.cleaned_data["why"], sitting.user)
    else:
        intro = _("A known failure is still played and shown, but it does not fail a gate run.")
        sitting.dialog = Dialog(_("Known failure"), _("Save"), form, intro)


FILING: dict[str, Action] = {"freeze": _freeze, "tags": _tags, "known_failure": _known_failure}
