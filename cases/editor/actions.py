"""The editor's actions on turns and checks: what one click or one Enter does to the draft state."""

import json
from collections.abc import Callable

from django.utils.translation import gettext as _
from pydantic import ValidationError

from cases.checks.base import Check
from cases.checks.clarification import AsksBack
from cases.checks.mentions import Avoids, Mentions
from cases.checks.registry import parse_check
from cases.editor.draft_state import TEXT_LISTS, DraftBranch, DraftTurn, EditRefused
from cases.editor.session import Action, Edit, EditorSession

Handler = Callable[[EditorSession, Action], None]


def check_value(check: Check) -> str:
    """A check as the `value` of an action."""
    return json.dumps(check.written(), ensure_ascii=False)


def check_of(value: str) -> Check:
    return parse_check(json.loads(value))


def add_check(checks: list[Check], check: Check) -> None:
    if check not in checks:
        checks.append(check)


def keep_to(session: EditorSession, turn: DraftTurn, name: str) -> None:
    replaced = {name, *(rival.name for rival in session.vocabulary.rivals(name))}
    turn.sets = [*(other for other in turn.sets if other not in replaced), name]


def _say(session: EditorSession, action: Action) -> None:
    turns = session.draft_state.turns
    if turns and not turns[-1].user.strip():
        turns[-1].user = action.value
    else:
        turns.append(DraftTurn(user=action.value))


def _insert(session: EditorSession, action: Action) -> None:
    """A new turn below a turn, or at the end of a branch."""
    branch = session.draft_state.branch(action.at)
    siblings, index = (branch.turns, len(branch.turns)) if branch else session.draft_state.around(action.at)
    siblings.insert(index + 1, new := DraftTurn())
    session.focus = f"{new.name}-user"


def _copy(session: EditorSession, action: Action) -> None:
    siblings, index = session.draft_state.around(action.at)
    siblings.insert(index + 1, new := siblings[index].twin())
    session.focus = f"{new.name}-user"


def _move(session: EditorSession, action: Action) -> None:
    siblings, index = session.draft_state.around(action.at)
    siblings.insert(max(0, index - 1) if action.value == "up" else index + 1, siblings.pop(index))
    session.focus = f"{action.at}-user"


def _delete(session: EditorSession, action: Action) -> None:
    siblings, index = session.draft_state.around(action.at)
    _offer_undo(session, _("The turn was deleted."))
    del siblings[index]


def _offered_check(session: EditorSession, action: Action) -> None:
    add_check(session.draft_state.checks(action.at), check_of(action.value))


def _on_words(kind: type[Check]) -> Handler:
    def add(session: EditorSession, action: Action) -> None:
        try:
            add_check(session.draft_state.checks(action.at), kind(value=" ".join(action.value.split())))
        except ValidationError as error:
            raise EditRefused(str(error.errors()[0]["ctx"]["error"])) from None

    return add


def _remove_check(session: EditorSession, action: Action) -> None:
    checks, check = session.draft_state.checks(action.at), check_of(action.value)
    if check in checks:
        _offer_undo(session, _("Removed: %(what)s") % {"what": check.describe()})
        checks.remove(check)
        session.focus = f"{action.at}-other-check"


def _set(session: EditorSession, action: Action) -> None:
    keep_to(session, session.draft_state.turn(action.at), action.value)


def _allow(session: EditorSession, action: Action) -> None:
    turn = session.draft_state.turn(action.at)
    turn.allows = list(dict.fromkeys([*turn.allows, action.value]))


def _stands_alone(session: EditorSession, action: Action) -> None:
    turn = session.draft_state.turn(action.at)
    if turn.means:
        _offer_undo(session, _("Removed: %(what)s") % {"what": turn.means})
    turn.stands_alone, turn.means = action.value == "yes", None


def _means(session: EditorSession, action: Action) -> None:
    turn = session.draft_state.turn(action.at)
    turn.stands_alone, turn.means = False, turn.means or ""
    session.focus = f"{action.at}-means"


def _add_text(name: str) -> Handler:
    def add(session: EditorSession, action: Action) -> None:
        texts = getattr(session.draft_state.turn(action.at), name)
        if not (action.value and action.value in texts):
            texts.append(action.value)
        if not action.value:
            session.focus = f"{action.at}-{name}-{len(texts) - 1}"

    return add


def _branch(session: EditorSession, action: Action) -> None:
    first = DraftTurn()
    session.draft_state.turn(action.at).branches.append(
        DraftBranch(when=[AsksBack(value=True)], turns=[first])
    )
    session.focus = f"{first.name}-user"


def _remove(session: EditorSession, action: Action) -> None:
    """Take an item out of one of a turn's lists. The value is the list's name, a colon and the item's key."""
    turn = session.draft_state.turn(action.at)
    name, key = action.value.split(":", 1)
    _offer_undo(session, _("Removed."))
    if name == "tool_results":
        turn.tool_results.pop(key, None)
    elif name == "branches":
        turn.branches = [branch for branch in turn.branches if branch.name != key]
    elif name in TEXT_LISTS:
        del getattr(turn, name)[int(key) : int(key) + 1]
    else:
        names = {"sets": turn.sets, "clears": turn.clears, "allows": turn.allows}[name]
        names[:] = [name for name in names if name != key]
    session.focus = f"{action.at}-user"


def _use_suite_terms(session: EditorSession, action: Action) -> None:
    _offer_undo(session, _("The case now uses the suite’s terms and language."))
    session.draft_state.terms = session.draft_state.language = None


def _suite_always(session: EditorSession, action: Action) -> None:
    session.draft_state.suite_always = action.value == "yes"
    session.focus = "always-of-suite"


def _undo(session: EditorSession, action: Action) -> None:
    """An edit of the draft as the action left it, so it takes back nothing that came later."""
    undo = Edit.model_validate_json(action.value)
    session.draft_state, session.base, session.choices = undo.state, undo.base or session.base, {}
    session.focus = f"{action.at}-user"


def _offer_undo(session: EditorSession, notice: str) -> None:
    session.notice, session.focus = notice, "editor-undo"
    session.undo = Edit(state=session.draft_state.model_copy(deep=True))


EDIT_ACTIONS: dict[str, Handler] = {
    "save": lambda session, action: None,
    "add": _say,
    "say": _say,  # The page then asks the assistant.
    "insert": _insert,
    "copy": _copy,
    "move": _move,
    "delete": _delete,
    "expect": _offered_check,
    "mention": _on_words(Mentions),
    "avoid": _on_words(Avoids),
    "remove_check": _remove_check,
    "sets": _set,
    "allows": _allow,
    "stands_alone": _stands_alone,
    "means": _means,
    **{name: _add_text(name) for name in TEXT_LISTS},
    "branch": _branch,
    "remove": _remove,
    "use_suite_terms": _use_suite_terms,
    "suite_always": _suite_always,
    "undo": _undo,
}
