"""The tasks of tau2-bench, as scenarios."""

from typing import Any

from cases.formats.fields import as_list, as_mapping, first_text
from cases.formats.foreign_checks import calls, communicated
from cases.formats.found import Found, id_from
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import MAX_ID, Scenario

_MAX_TURNS = 20  # Its tasks take longer than the default allows.
_DEFAULT_BASIS = ["DB", "COMMUNICATE"]


def fits(record: dict[str, Any]) -> bool:
    return isinstance(record.get("user_scenario"), dict)


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format = "tau2-bench"
    user = record["user_scenario"]
    told = user.get("instructions")
    goal = first_text(user, "instructions") or _joined(
        first_text(told, "reason_for_call"), first_text(told, "task_instructions")
    )
    criteria = as_mapping(record.get("evaluation_criteria"))
    unknown = first_text(told, "unknown_info")
    id = "-".join(
        filter(None, [first_text(told, "domain") or "task", first_text(record, "id") or id_from(goal)])
    )
    scenario = {
        "id": id if len(id) <= MAX_ID else id_from(id),
        "goal": goal,
        "persona": first_text(user, "persona"),
        "facts": _joined(first_text(told, "known_info"), unknown and f"Not known to you: {unknown}"),
        "max_turns": _MAX_TURNS,
        "reached_when": _checks(criteria, found, place),
        # Most say what must not happen, which no single reply can settle.
        "overall": [{"judge": text} for text in as_list(criteria.get("nl_assertions"))],
    }
    found.scenarios.append(Scenario.model_validate(scenario))
    if record.get("initial_state"):
        found.note(_("The initial state of the task's environment cannot be carried over."), place)


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _checks(criteria: dict[str, Any], found: Found, place: str) -> list[dict[str, Any]]:
    basis = as_list(criteria.get("reward_basis", _DEFAULT_BASIS))
    actions, checks = as_list(criteria.get("actions")), []
    if actions and "ACTION" not in basis:
        note = _(
            "The actions are only one way to the right database, which cannot be checked. They are left out."
        )
        found.note_once(note, place)
    for action in actions if "ACTION" in basis else ():
        name = first_text(action, "name")
        if not name or first_text(action, "requestor") == "user":
            found.note(
                _("The user's own action “%(name)s” cannot be checked.") % {"name": short(name)}, place
            )
            continue
        arguments, compared = action.get("arguments"), action.get("compare_args")
        if isinstance(compared, list) and isinstance(arguments, dict):
            arguments = {key: value for key, value in arguments.items() if key in compared}
        checks.append(calls(name, arguments))
    if "COMMUNICATE" in basis:
        checks += [communicated(str(text)) for text in as_list(criteria.get("communicate_info"))]
    if criteria.get("env_assertions"):
        found.note(_("Assertions on the task's environment cannot be checked."), place)
    return checks
