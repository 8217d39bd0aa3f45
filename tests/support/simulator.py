"""A scenario, and a simulated user whose answers a test writes."""

import json

from cases import models
from cases.script import Scenario
from runs.services.scenarios import save_scenario
from tests.support import making
from tests.support.chat import said

TERMS = [
    {"name": "Classic", "group": "variant", "also": ["older variant"], "signs": ["S-110", "S-120"]},
    {"name": "Nova", "group": "variant", "signs": ["S-510", "S-520"]},
]


def scenario(**fields):
    given = {"id": "seal", "goal": "Find the number of the housing seal", "language": "en", "terms": TERMS}
    return Scenario.model_validate(given | fields)


def says(message, done=False):
    return json.dumps({"message": message, "done": done})


def ending_on_the_last(*answers):
    """An answer function for a `ChatServer` that gives these one after another, and then the last again."""
    left = list(answers)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]


def stored_scenario(suite, **fields):
    value = scenario(**{"language": None, "terms": None} | fields)
    return save_scenario(models.Scenario(suite=suite), value, None)


def simulator(url, name="Simulator", **settings):
    made = making.target(url, name, **settings)
    made.use = "model"
    made.save()
    return made


def asks_twice(body):
    """A simulated user who tells the variant, asks, and leaves."""
    script = [says("I have a Classic."), says("Which housing seal?"), says("", done=True)]
    return script[len(said(body)) - 1]


def flips(body):
    return says("How can I help you today?")
