"""A scenario, and a simulated user whose answers a test writes."""

import json

from cases.script import Scenario

TERMS = [
    {"name": "Classic", "group": "variant", "also": ["older variant"], "signs": ["S-110", "S-120"]},
    {"name": "Nova", "group": "variant", "signs": ["S-510", "S-520"]},
]


def scenario(**fields):
    given = {"id": "seal", "goal": "Find the number of the housing seal", "language": "en", "terms": TERMS}
    return Scenario.model_validate(given | fields)


def says(message, done=False):
    return json.dumps({"message": message, "done": done})


def in_turn(*answers):
    """An answer function for a `ChatServer` that gives these one after another, and then the last again."""
    left = list(answers)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]
