"""Handling one request of the editor: read what was typed, run the action, and save the draft."""

from django.core.exceptions import PermissionDenied
from django.http import QueryDict
from pydantic import TypeAdapter

from cases import script
from cases.analysis.merge import Side
from cases.editor.actions import EDIT_ACTIONS
from cases.editor.case_actions import CASE_ACTIONS
from cases.editor.conflicts import RESOLUTIONS
from cases.editor.dialogs import DIALOGS
from cases.editor.draft_state import DraftState, EditRefused
from cases.editor.replies import TrialReplies
from cases.editor.session import Action, EditorSession
from cases.models import Case
from cases.services.archived_suites import SuiteArchived
from cases.values import storable
from convlab.accounts.models import User

_BEFORE_SAVING = EDIT_ACTIONS | DIALOGS | RESOLUTIONS
_CHOICES = TypeAdapter(dict[str, Side])


def handle_action(case: Case, user: User, sent: QueryDict) -> EditorSession:
    """Raises ValueError or KeyError for a request that the page cannot have made."""
    session = EditorSession(
        user,
        case,
        DraftState.model_validate_json(sent.get("desk", "")),  # Browsers keep unsent drafts under this name.
        script.Case.model_validate_json(sent.get("base", "")),
        int(sent.get("revision", "")),
        embedded=bool(sent.get("embedded")),
        trial_replies=TrialReplies.model_validate_json(sent.get("trial_replies") or "{}"),
        choices=_CHOICES.validate_json(sent.get("choices") or "{}"),
    )
    do, at, value = (storable(sent.get(name, "")) for name in ("do", "at", "value"))
    action = Action(do, at, value, sent if "answered" in sent else None)
    if do in CASE_ACTIONS and not user.may_author:
        raise PermissionDenied

    session.action = action
    session.draft_state.take_typing(sent)
    if do not in CASE_ACTIONS:
        _edit(session, action)
    try:
        session.save()
    except EditRefused as refusal:
        session.refusal = str(refusal)
    if do in CASE_ACTIONS:
        CASE_ACTIONS[do](session, action)
    return session


def _edit(session: EditorSession, action: Action) -> None:
    before = session.draft_state.model_copy(deep=True)
    try:
        _BEFORE_SAVING[action.do](session, action)
        if session.draft_state != before and _is_a_script(before):
            # One turn too many is refused, not left to block saving.
            session.draft_state.draft(session.case.key)
    except (EditRefused, SuiteArchived) as refusal:
        session.draft_state, session.refusal, session.refused = before, str(refusal), True


def _is_a_script(draft_state: DraftState) -> bool:
    try:
        draft_state.draft("any")
    except EditRefused:
        return False
    return True
