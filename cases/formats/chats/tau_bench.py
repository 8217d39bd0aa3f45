"""The trajectories of tau-bench, as transcripts, and the task of each as a scenario."""

from collections import Counter
from dataclasses import replace
from typing import Any

from cases.formats.chats.dialogue import transcript_of
from cases.formats.chats.openai_messages import messages_of
from cases.formats.fields import as_list, as_mapping, first_text
from cases.formats.foreign_checks import calls, communicated
from cases.formats.found import Found
from cases.i18n import gettext as _
from cases.script import Scenario

_MAX_TURNS = 20
# The tools that change each domain's database. A reward compares databases, so no other tool counts.
_WRITING = {
    "airline": (
        *("book_reservation", "cancel_reservation", "send_certificate"),
        *(f"update_reservation_{what}" for what in ("baggages", "flights", "passengers")),
    ),
    "retail": (
        *("cancel_pending_order", "exchange_delivered_order_items", "return_delivered_order_items"),
        *(f"modify_pending_order_{what}" for what in ("address", "items", "payment")),
        "modify_user_address",
    ),
}


def fits(record: dict[str, Any]) -> bool:
    return "traj" in record


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format, found.made_up_ids = "tau-bench", True
    messages = [
        # The simulated user's signal to stop is not something that it said, unless it said nothing else.
        replace(message, text=message.text.replace("###STOP###", "").strip() or message.text)
        if message.speaker == "user"
        else message
        for message in messages_of(record["traj"], found, place)
    ]
    task = as_mapping(as_mapping(record.get("info")).get("task"))
    id, goal = f"task-{first_text(record, 'task_id') or 0}", first_text(task, "instruction")
    transcript = transcript_of(
        messages, outside_id=f"{id}-trial-{first_text(record, 'trial') or 0}", goal=goal
    )
    found.transcripts.append(transcript)
    if not goal or "actions" not in task:
        return
    policy = transcript.system[:200].lower()
    domain = next((name for name in _WRITING if f"{name} agent" in policy), None)
    if domain is None:
        found.note_once(_("The tasks are of an unknown domain, so their actions are not made checks."), place)
        return
    id = f"{domain}-{id}"
    if not any(scenario.id == id and scenario.goal == goal for scenario in found.scenarios):
        scenario = {
            "id": id,
            "goal": goal,
            "max_turns": _MAX_TURNS,
            "overall": _checks(task, _WRITING[domain]),
        }
        found.scenarios.append(Scenario.model_validate(scenario))


def _checks(task: dict[str, Any], writing: tuple[str, ...]) -> list[dict[str, Any]]:
    """Each change that the task expects, no other, and what must be told."""
    actions = [action for action in as_list(task["actions"]) if first_text(action, "name") in writing]
    counts = Counter(first_text(action, "name") for action in actions)
    return [
        *(calls(action["name"], as_mapping(action.get("kwargs"))) for action in actions),
        *({"calls": {"name": name, "times": counts[name]}} for name in writing),
        *(communicated(str(text)) for text in as_list(task.get("outputs"))),
    ]
