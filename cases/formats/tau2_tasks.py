"""The tasks of tau2-bench, as scenarios."""

from typing import Any

from cases.formats import tree
from cases.formats.fields import first_text
from cases.formats.found import Found, id_from
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import MAX_ID, Scenario

_MAX_TURNS = 20  # Its tasks take longer than the default allows.


def fits(record: dict[str, Any]) -> bool:
    return isinstance(record.get("user_scenario"), dict)


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format = "tau2-bench"
    user = record["user_scenario"]
    told = user.get("instructions")
    goal = first_text(user, "instructions") or _joined(
        first_text(told, "reason_for_call"), first_text(told, "task_instructions")
    )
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
        "reached_when": _checks(record.get("evaluation_criteria"), found, place),
    }
    found.scenarios.append(Scenario.model_validate(scenario))
    if record.get("initial_state"):
        found.note(_("The initial state of the task's environment cannot be carried over."), place)


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _checks(criteria: Any, found: Found, place: str) -> list[dict[str, Any]]:
    checks: list[dict[str, Any]] = []
    for action in _listed(criteria, "actions"):
        name = first_text(action, "name")
        if not name or first_text(action, "requestor") == "user":
            found.note(
                _("The user's own action “%(name)s” cannot be checked.") % {"name": short(name)}, place
            )
            continue
        arguments, compared = tree.typed(action.get("arguments") or {}), action.get("compare_args")
        if isinstance(compared, list) and isinstance(arguments, dict):
            arguments = {key: value for key, value in arguments.items() if key in compared}
        checks.append({"calls": {"name": name, "with": arguments}})
    checks += [{"mentions": text} for text in _listed(criteria, "communicate_info")]
    checks += [{"judge": text} for text in _listed(criteria, "nl_assertions")]
    if _listed(criteria, "env_assertions"):
        found.note(_("Assertions on the task's environment cannot be checked."), place)
    return checks


def _listed(criteria: Any, key: str) -> list[Any]:
    items = criteria.get(key) if isinstance(criteria, dict) else None
    return items if isinstance(items, list) else [items] if items else []
