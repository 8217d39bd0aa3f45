"""The ways out when two people have changed one draft."""

from django.utils.translation import gettext as _

from cases.editor.actions import Handler
from cases.editor.draft_state import DraftState
from cases.editor.freeze_checks import UNNAMED
from cases.editor.merge import combine
from cases.editor.session import Action, EditorSession
from cases.services.drafts import create_case, title_of


def _resolving(way: Handler) -> Handler:
    """The value is the revision that the person was shown. If there is a newer one, they are asked again."""

    def resolve(session: EditorSession, action: Action) -> None:
        if action.value == str(session.case.revision):
            way(session, action)

    return resolve


def _build_on_theirs(session: EditorSession, action: Action) -> None:
    session.base, session.revision = session.case.draft_value(), session.case.revision


def _take_theirs(session: EditorSession, action: Action) -> None:
    session.notice, session.undo = _("This is now their draft."), session.draft_state.model_dump_json()
    session.draft_state = DraftState.of(session.case.draft_value())
    _build_on_theirs(session, action)


def _combine(session: EditorSession, action: Action) -> None:
    if both := combine(session.base, session.draft_state.draft(session.case.key), session.case.draft_value()):
        session.draft_state, session.notice = (
            DraftState.of(both),
            _("The draft now has their changes and yours."),
        )
        _build_on_theirs(session, action)


def _keep_both(session: EditorSession, action: Action) -> None:
    if session.user.may_author:
        mine = session.draft_state.draft(UNNAMED)
        title = _("%(title)s (copy)") % {"title": title_of(mine)[:200]}
        create_case(session.case.suite, mine.model_copy(update={"title": title}), session.user)
        _take_theirs(session, action)
        session.notice, session.undo = _("Your draft is now the case “%(title)s”.") % {"title": title}, ""


RESOLUTIONS: dict[str, Handler] = {
    "keep_mine": _resolving(_build_on_theirs),
    "take_theirs": _resolving(_take_theirs),
    "combine": _resolving(_combine),
    "keep_both": _resolving(_keep_both),
}
