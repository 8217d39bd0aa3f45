"""The ways out when two people have changed the same part of a draft."""

from django.utils.translation import gettext as _

from cases.analysis.merge import Side
from cases.editor.actions import Handler
from cases.editor.draft_state import DraftState
from cases.editor.session import Action, Edit, EditorSession
from cases.services.drafts import create_case, title_of
from cases.services.freezing import UNNAMED


def _choose(side: Side) -> Handler:
    """The value has the keys of the clashes that the person was shown."""

    def choose(session: EditorSession, action: Action) -> None:
        session.choices |= dict.fromkeys(action.value.split(), side)
        if "theirs" in session.choices.values():
            # On the old base, Undo brings back the choice and overwrites nothing.
            session.notice = _("You took their change in place of yours.")
            session.undo = Edit(state=session.draft_state.model_copy(deep=True), base=session.base)

    return choose


def _save_copy(session: EditorSession, action: Action) -> None:
    if session.user.may_author:
        mine = session.draft_state.draft(UNNAMED)
        title = _("%(title)s (copy)") % {"title": title_of(mine)[:200]}
        create_case(session.case.suite, mine.model_copy(update={"title": title}), session.user)
        session.base = session.case.draft_value()
        session.draft_state = DraftState.of(session.base)
        session.notice = _("Your draft is now the case “%(title)s”.") % {"title": title}


RESOLUTIONS: dict[str, Handler] = {
    "keep_mine": _choose("mine"),
    "take_theirs": _choose("theirs"),
    "keep_both": _choose("both"),
    "save_copy": _save_copy,
}
