"""The calls that it takes to find the cause of a failure in turn six, and how often a flaky one is known.

python -m benchmarks.diagnosis_calls
"""

import asyncio
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from cases.script import Case
from cases.transcript import Exchange, Reply
from runs.engine.diagnosis.driver import conduct
from runs.engine.diagnosis.why import Why
from runs.engine.play import play
from runs.engine.played import Played, PlayedTurn
from runs.engine.scripted import ScriptedUser

Answer = Callable[[Sequence[Exchange], str, random.Random], str]

_CASE = Case.model_validate(
    {
        "id": "plan",
        "language": "en",
        "terms": [{"name": "Basic", "group": "plan"}, {"name": "Premium", "group": "plan"}],
        "turns": [
            {"user": "I have Basic.", "sets": ["Basic"]},
            *({"user": f"One moment, {number}."} for number in range(4)),
            {"user": "What is my fee?", "stands_alone": True, "expect": [{"mentions": "12 euros"}]},
        ],
    }
)


def forgets(history: Sequence[Exchange], user: str, chance: random.Random) -> str:
    return "OK." if len(history) < 5 else "12 euros." if "Basic" in user else "30 euros."


def slips_at_the_end(history: Sequence[Exchange], user: str, chance: random.Random) -> str:
    return "OK." if len(history) < 5 else chance.choice(["12 euros.", "30 euros."])


def slips_at_the_start(history: Sequence[Exchange], user: str, chance: random.Random) -> str:
    if len(history) < 5:
        return "OK." if history else chance.choice(["Noted.", "Pardon?"])
    return "12 euros." if history[0].reply and "Noted." in history[0].reply.text else "30 euros."


def reworded(answer: Answer) -> Answer:
    """The same assistant, which like a model with a temperature hardly ever says a thing twice."""
    return lambda history, user, chance: f"{answer(history, user, chance)} ({chance.randrange(1000)})"


class _Assistant:
    def __init__(self, answer: Answer, seed: int) -> None:
        self._answer, self._chance, self.calls = answer, random.Random(seed), 0

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        self.calls += 1
        return Reply(text=self._answer(history, user, self._chance))

    async def play(self, script: Case, history: Sequence[PlayedTurn] = ()) -> Played:
        return await play(ScriptedUser(script), self, history=history)


async def diagnosed(answer: Answer, times: int, *, stateless: bool = True) -> tuple[Counter[str], float]:
    """The causes found in so many seeded diagnoses, and their mean number of calls."""
    causes, calls = Counter[str](), 0
    for seed in range(times):
        assistant = _Assistant(answer, seed)
        [finding] = await conduct([Why(_CASE)], assistant.play, resume=assistant.play if stateless else None)
        causes[finding.cause.value] += 1
        calls += assistant.calls
    return causes, calls / times


async def main() -> None:
    print("| assistant | keeps a session | calls | causes |")
    print("|---" * 4 + "|")
    for answer, times in ((forgets, 5), (slips_at_the_end, 200), (slips_at_the_start, 200)):
        rows = (("", answer, True), (", reworded", reworded(answer), True), ("", answer, False))
        for how, assistant, stateless in rows:
            causes, calls = await diagnosed(assistant, times, stateless=stateless)
            print(f"| {answer.__name__}{how} | {not stateless} | {calls:.0f} | {dict(causes)} |")


if __name__ == "__main__":
    asyncio.run(main())
