"""What one click or one Enter does to an open draft."""

import json
from collections.abc import Callable

from django.utils.translation import gettext as _
from pydantic import ValidationError

from cases.checks.base import Check
from cases.checks.clarification import AsksBack
from cases.checks.mentions import Avoids, Mentions
from cases.checks.registry import parse_check
from cases.editor.draft_state import TEXT_LISTS, DraftBranch, DraftState, DraftTurn, EditRefused
from cases.editor.session import Action, EditorSession

Action = Callable[[EditorSession, Action], None]


def check_value(check: Check) -> str:
    """A check as the `value` of an action."""
    return json.dumps(check.written(), ensure_ascii=False)


def check_of(value: str) -> Check:
    return parse_check(json.loads(value))


def add_check(checks: list[Check], check: Check) -> None:
    if check not in checks:
        checks.append(check)


def keep_to(sitting: EditorSession, turn: DraftTurn, name: str) -> None:
    replaced = {name, *(rival.name for rival in sitting.vocabulary.rivals(name))}
    turn.sets = [*(other for other in turn.sets if other not in replaced), name]


def _say(sitting: EditorSession, act: Action) -> None:
    turns = sitting.desk.turns
    if turns and not turns[-1].user.strip():
        turns[-1].user = act.value
    else:
        turns.append(DraftTurn(user=act.value))


def _insert(sitting: EditorSession, act: Action) -> None:
    """A new turn below a turn, or at the end of a branch."""
    branch = sitting.desk.branch(act.at)
    siblings, index = (branch.turns, len(branch.turns)) if branch else sitting.desk.around(act.at)
    siblings.insert(index + 1, new := DraftTurn())
    sitting.focus = f"{new.name}-user"


def _copy(sitting: EditorSession, act: Action) -> None:
    siblings, index = sitting.desk.around(act.at)
    siblings.insert(index + 1, new := siblings[index].twin())
    sitting.focus = f"{new.name}-user"


def _move(sitting: EditorSession, act: Action) -> None:
    siblings, index = sitting.desk.around(act.at)
    siblings.insert(max(0, index - 1) if act.value == "up" else index + 1, siblings.pop(index))
    sitting.focus = f"{act.at}-user"


def _delete(sitting: EditorSession, act: Action) -> None:
    siblings, index = sitting.desk.around(act.at)
    _offer_undo(sitting, _("The turn was deleted."))
    del siblings[index]


def _offered_check(sitting: EditorSession, act: Action) -> None:
    add_check(sitting.desk.checks(act.at), check_of(act.value))


def _on_words(kind: type[Check]) -> Action:
    def add(sitting: EditorSession, act: Action) -> None:
        try:
            add_check(sitting.desk.checks(act.at), kind(value=" ".join(act.value.split())))
        except ValidationError as error:
            raise EditRefused(str(error.errors()[0]["ctx"]["error"])) from None

    return add


def _remove_check(sitting: EditorSession, act: Action) -> None:
    checks, check = sitting.desk.checks(act.at), check_of(act.value)
    if check in checks:
        _offer_undo(sitting, _("Removed: %(what)s") % {"what": check.describe()})
        checks.remove(check)
        sitting.focus = f"{act.at}-other-check"


def _set(sitting: EditorSession, act: Action) -> None:
    keep_to(sitting, sitting.desk.turn(act.at), act.value)


def _allow(sitting: EditorSession, act: Action) -> None:
    turn = sitting.desk.turn(act.at)
    turn.allows = list(dict.fromkeys([*turn.allows, act.value]))


def _stands_alone(sitting: EditorSession, act: Action) -> None:
    turn = sitting.desk.turn(act.at)
    if turn.means:
        _offer_undo(sitting, _("Removed: %(what)s") % {"what": turn.means})
    turn.stands_alone, turn.means = act.value == "yes", None


def _means(sitting: EditorSession, act: Action) -> None:
    turn = sitting.desk.turn(act.at)
    turn.stands_alone, turn.means = False, turn.means or ""
    sitting.focus = f"{act.at}-means"


def _add_text(name: str) -> Action:
    def add(sitting: EditorSession, act: Action) -> None:
        texts = getattr(sitting.desk.turn(act.at), name)
        if not (act.value and act.value in texts):
            texts.append(act.value)
        if not act.value:
            sitting.focus = f"{act.at}-{name}-{len(texts) - 1}"

    return add


def _branch(sitting: EditorSession, act: Action) -> None:
    first = DraftTurn()
    sitting.desk.turn(act.at).branches.append(DraftBranch(when=[AsksBack(value=True)], turns=[first]))
    sitting.focus = f"{first.name}-user"


def _remove(sitting: EditorSession, act: Action) -> None:
    """Take an item out of one of a turn's lists. The value is the list's name, a colon and the item's key."""
    turn = sitting.desk.turn(act.at)
    name, key = act.value.split(":", 1)
    _offer_undo(sitting, _("Removed."))
    if name == "tool_results":
        turn.tool_results.pop(key, None)
    elif name == "branches":
        turn.branches = [branch for branch in turn.branches if branch.name != key]
    elif name in TEXT_LISTS:
        del getattr(turn, name)[int(key) : int(key) + 1]
    else:
        names = {"sets": turn.sets, "clears": turn.clears, "allows": turn.allows}[name]
        names[:] = [it for it in names if it != key]
    sitting.focus = f"{act.at}-user"


def _use_suite_terms(sitting: EditorSession, act: Action) -> None:
    _offer_undo(sitting, _("The case now uses the suite’s terms and language."))
    sitting.desk.terms = sitting.desk.language = None


def _undo(sitting: EditorSession, act: Action) -> None:
    sitting.desk, sitting.focus = DraftState.model_validate_json(act.value), f"{act.at}-user"


def _offer_undo(sitting: EditorSession, notice: str) -> None:
    sitting.notice, sitting.undo, sitting.focus = notice, sitting.desk.model_dump_json(), "editor-undo"


EDITS: dict[str, Action] = {
    "save": lambda sitting, act: None,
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
    "undo": _undo,
}
