"""The ways out when two people have changed one draft."""

from django.utils.translation import gettext as _

from cases.editor.actions import Action
from cases.editor.draft_state import DraftState
from cases.editor.freeze_checks import UNNAMED
from cases.editor.merge import combine
from cases.editor.session import Action, EditorSession
from cases.services.drafts import create_case, title_of


def _resolving(way: Action) -> Action:
    """The value is the revision that the person was shown. If there is a newer one, they are asked again."""

    def resolve(sitting: EditorSession, act: Action) -> None:
        if act.value == str(sitting.case.revision):
            way(sitting, act)

    return resolve


def _build_on_theirs(sitting: EditorSession, act: Action) -> None:
    sitting.base, sitting.revision = sitting.case.draft_value(), sitting.case.revision


def _take_theirs(sitting: EditorSession, act: Action) -> None:
    sitting.notice, sitting.undo = _("This is now their draft."), sitting.desk.model_dump_json()
    sitting.desk = DraftState.of(sitting.case.draft_value())
    _build_on_theirs(sitting, act)


def _combine(sitting: EditorSession, act: Action) -> None:
    if both := combine(sitting.base, sitting.desk.draft(sitting.case.key), sitting.case.draft_value()):
        sitting.desk, sitting.notice = DraftState.of(both), _("The draft now has their changes and yours.")
        _build_on_theirs(sitting, act)


def _keep_both(sitting: EditorSession, act: Action) -> None:
    if sitting.user.may_author:
        mine = sitting.desk.draft(UNNAMED)
        title = _("%(title)s (copy)") % {"title": title_of(mine)[:200]}
        create_case(sitting.case.suite, mine.model_copy(update={"title": title}), sitting.user)
        _take_theirs(sitting, act)
        sitting.notice, sitting.undo = _("Your draft is now the case “%(title)s”.") % {"title": title}, ""


RESOLUTIONS: dict[str, Action] = {
    "keep_mine": _resolving(_build_on_theirs),
    "take_theirs": _resolving(_take_theirs),
    "combine": _resolving(_combine),
    "keep_both": _resolving(_keep_both),
}
