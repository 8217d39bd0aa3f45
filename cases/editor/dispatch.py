"""One request of the editor's page: take what was typed, do what was asked, and save."""

from django.core.exceptions import PermissionDenied
from django.http import QueryDict

from cases import script
from cases.editor.actions import EDITS
from cases.editor.case_actions import FILING
from cases.editor.conflicts import RESOLUTIONS
from cases.editor.dialogs import DIALOGS
from cases.editor.draft_state import DraftState, EditRefused
from cases.editor.replies import TrialReplies
from cases.editor.session import Action, EditorSession
from cases.models import Case
from cases.values import storable
from convlab.accounts.models import User

_BEFORE_SAVING = EDITS | DIALOGS | RESOLUTIONS


def handle_action(case: Case, user: User, sent: QueryDict) -> EditorSession:
    """Raises ValueError or KeyError for a request that the page cannot have made."""
    sitting = EditorSession(
        user,
        case,
        DraftState.model_validate_json(sent.get("desk", "")),
        script.Case.model_validate_json(sent.get("base", "")),
        int(sent.get("revision", "")),
        embedded=bool(sent.get("embedded")),
        heard=TrialReplies.model_validate_json(sent.get("heard") or "{}"),
    )
    do, at, value = (storable(sent.get(name, "")) for name in ("do", "at", "value"))
    act = Action(do, at, value, sent if "answered" in sent else None)
    if do in FILING and not user.may_author:
        raise PermissionDenied

    sitting.act = act
    sitting.desk.take_typing(sent)
    if do not in FILING:
        _edit(sitting, act)
    try:
        sitting.save()
    except EditRefused as refusal:
        sitting.refusal = str(refusal)
    if do in FILING:
        FILING[do](sitting, act)
    return sitting


def _edit(sitting: EditorSession, act: Action) -> None:
    before = sitting.desk.model_copy(deep=True)
    try:
        _BEFORE_SAVING[act.do](sitting, act)
        if sitting.desk != before and _is_a_script(before):
            sitting.desk.draft(sitting.case.key)  # One turn too many is refused, not left to block saving.
    except EditRefused as refusal:
        sitting.desk, sitting.refusal, sitting.refused = before, str(refusal), True


def _is_a_script(desk: DraftState) -> bool:
    try:
        desk.draft("any")
    except EditRefused:
        return False
    return True
