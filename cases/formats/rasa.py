"""Rasa's end-to-end test cases and test stories, as cases."""

import re
from typing import Any

from cases.checks.judged import RELEVANT
from cases.formats.fields import as_list, as_mapping, first_text
from cases.formats.foreign_checks import agrees_with, why_invalid
from cases.formats.found import Found
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import Case

_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]+\)|\{[^{}]+\})")  # As in "to [Ulm](city)".


def fits(record: dict[str, Any]) -> bool:
    """A story for training has intents, but no words of the user."""
    steps = as_list(record.get("steps"))
    return bool(record.keys() & {"test_case", "story"}) and any(first_text(step, "user") for step in steps)


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format, found.made_up_ids = "Rasa", True
    name = first_text(record, "test_case", "story")
    for key in sorted(record.keys() - {"test_case", "story", "steps"}):
        found.note_setting(key, place)
    turns: list[dict[str, Any]] = []
    for step in map(as_mapping, as_list(record["steps"])):
        if user := first_text(step, "user"):
            turns.append({"user": _ENTITY.sub(r"\1", user) if "story" in record else user, "expect": []})
        expected = [(key, value) for key, value in step.items() if key not in ("user", "assertions")]
        expected += [pair for item in as_list(step.get("assertions")) for pair in as_mapping(item).items()]
        for kind, value in expected:
            if turns and (check := _check(kind, value)) and not why_invalid(check):
                turns[-1]["expect"].append(check)
                left = [f"{kind}: {key}" for key in as_mapping(value).keys() & {"utter_name", "buttons"}]
            else:
                left = [f"{kind}: {value}" if isinstance(value, str) else kind]
            for text in sorted(left):
                found.note(_("“%(text)s” cannot be carried over.") % {"text": short(text)}, short(name))
    found.cases.append(Case.model_validate({"id": name, "turns": turns}))


def _check(kind: str, value: Any) -> dict[str, Any] | None:
    pattern, truth = first_text(value, "text_matches"), first_text(value, "ground_truth")
    match kind:
        case "bot" if isinstance(value, str):
            return {"contains": value.strip()}  # A reply joins all the messages that answer one turn.
        case "bot_uttered" if pattern:
            return {"matches": pattern}
        case "bot_did_not_utter" if pattern:
            return {"not": {"matches": pattern}}
        case "generative_response_is_grounded" if truth:
            return agrees_with(truth)
        case "generative_response_is_relevant":
            return {"judge": RELEVANT}
    return None
