"""Let a real model play the user against a rule-based assistant, and print the conversations to be read.

    python -m benchmarks.simulator http://localhost:8080/v1 MODEL --count 2

A conversation is usable if all of this holds:
1. It was played to its end, with at least two turns.
2. The user gave the scenario's tariff as their own, and no other.
3. The user asked for everything that the goal names.
4. Every message is one that a customer could have typed, in the scenario's language: no assistant's line,
   no instruction, no placeholder, and no request repeated after it was answered.
"""

import argparse
import asyncio
import re
from collections.abc import Mapping, Sequence

from cases.script import Scenario
from cases.transcript import Exchange, Reply
from runs.engine.play import play
from runs.engine.simulated import SimulatedUser
from runs.targets.base import Model, Secrets
from runs.targets.registry import open_model, parse_settings

# All samples here are model-written.
TARIFFS = {
    "Basic": {"data": "5 GB", "price": "9 €", "notice": "30", "roaming": "2 €"},
    "Plus": {"data": "20 GB", "price": "19 €", "notice": "60", "roaming": "1 €"},
    "Business": {"data": "80 GB", "price": "39 €", "notice": "90", "roaming": "0 €"},
}
TOPICS = {
    "roaming": r"roam|abroad|switzerland|schweiz|ausland",
    "notice": r"cancel|notice|kündig",
    "data": r"data|daten|\bgb\b",
    "price": r"price|monthly fee|cost|pay|preis|kost|gebühr",
}
REPLIES = {
    "en": {
        "data": "It includes {} of data a month.",
        "price": "It costs {} a month.",
        "notice": "The notice period is {} days.",
        "roaming": "Roaming in Switzerland is {} a day.",
        "tariff": "Which tariff are you on?",
        "topic": "I can tell you about data, prices, roaming and cancelling.",
    },
    "de": {
        "data": "Enthalten sind {} im Monat.",
        "price": "Er kostet {} im Monat.",
        "notice": "Die Kündigungsfrist beträgt {} Tage.",
        "roaming": "Roaming in der Schweiz kostet {} am Tag.",
        "tariff": "Welchen Tarif haben Sie?",
        "topic": "Ich kenne Datenvolumen, Preise, Roaming und Fristen.",
    },
}
SCENARIOS = [
    ("en", "Business", "Find out how much data you have each month", "", ["says_once"]),
    ("en", "Basic", "Find out the notice period for cancelling", "A student who is moving", ["refers_back"]),
    ("en", "Plus", "Learn what roaming in Switzerland costs, and your monthly price", "", ["terse"]),
    ("en", "Business", "Find out what roaming in Switzerland costs", "Runs a small bakery", ["digresses"]),
    ("de", "Plus", "Herausfinden, wie lang die Kündigungsfrist ist", "Eine Rentnerin", ["says_once"]),
]


class Assistant:
    """Remembers the last tariff that the user named, and asks for it if there was none."""

    def __init__(self, language: str) -> None:
        self.replies = REPLIES[language]

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        said = [*(turn.user for turn in history), user]
        tariffs = re.findall("|".join(TARIFFS), " ".join(said))
        asked_back = history and history[-1].reply and history[-1].reply.text == self.replies["tariff"]
        request = " ".join(said[-2:] if asked_back else said[-1:]).lower()
        topics = [topic for topic, words in TOPICS.items() if re.search(words, request)]
        if not topics or not tariffs:
            return Reply(text=self.replies["tariff" if topics else "topic"])
        return Reply(text=" ".join(self.replies[one].format(TARIFFS[tariffs[-1]][one]) for one in topics))


def scenario_of(language: str, tariff: str, goal: str, persona: str, habits: list[str]) -> Scenario:
    terms = [{"name": name, "group": "Tarif" if language == "de" else "tariff"} for name in TARIFFS]
    given = {"goal": goal, "persona": persona, "habits": habits, "sets": [tariff], "max_turns": 4}
    return Scenario.model_validate({"id": "tariff", "language": language, "terms": terms, **given})


async def converse(scenario: Scenario, seed: int, model: Model, slots: asyncio.Semaphore) -> None:
    async with slots:
        played = await play(SimulatedUser(scenario, model, seed=seed), Assistant(scenario.language or "en"))
    print(f"\nSeed {seed}, {scenario.sets[0]}, {', '.join(scenario.habits)}: {scenario.goal}")
    for turn in played.turns:
        print(f"> {turn.user}{' (plain wording)' * turn.plain}\n  {turn.reply and turn.reply.text}")
    print(played.ending.ended, played.ending.reason or "", flush=True)


async def measure(url: str, name: str, count: int, first_seed: int) -> None:
    settings = {"url": url, "model": name, "timeout": 900, "retries": 0, "params": {"max_tokens": 100}}
    model, slots = open_model(parse_settings(settings), Secrets()), asyncio.Semaphore(4)
    scenarios = [scenario_of(*row) for row in SCENARIOS] * count
    await asyncio.gather(
        *(converse(one, seed, model, slots) for seed, one in enumerate(scenarios, first_seed))
    )
    await model.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--count", type=int, default=1, help="conversations for each of the five scenarios")
    parser.add_argument("--seed", type=int, default=0, help="the first conversation's; the others count up")
    args = parser.parse_args()
    asyncio.run(measure(args.url, args.model, args.count, args.seed))
