"""What a judge is sent of a long reference, and whether the passage that decides is among it.

python -m benchmarks.passages
"""

import asyncio
import random
import time
from collections.abc import Mapping, Sequence
from typing import Any

from cases.transcript import Exchange, Reply
from runs.engine.judge import ModelJudge

_THINGS = ("tent", "kettle", "lamp", "stove", "rucksack", "mattress", "compass", "hammock")


def catalogue(size: int = 440_000) -> tuple[str, list[tuple[str, str]]]:
    """A price list whose entries are much alike, and each article's name with the sentence of its price."""
    chance, sections, facts = random.Random(0), [], []
    while sum(map(len, sections)) < size:
        name = f"{chance.choice(_THINGS)} K-{1000 + len(facts)}"
        facts.append((name, f"The {name} costs {chance.randint(10, 999)} euros."))
        sections.append(
            f"## {name}\n\n{facts[-1][1]} It weighs {chance.randint(100, 5000)} grams and leaves the "
            f"warehouse within {chance.randint(1, 9)} days. Unused, it may be returned for a month.\n\n"
        )
    return "".join(sections), facts


class Listener:
    """A judge's model that keeps its last question and always gives the same answer."""

    def __init__(self, answer: str = '{"covered": true, "pass": true}') -> None:
        self.answer, self.heard = answer, ""

    async def complete(self, messages: Sequence[Mapping[str, str]], **_: Any) -> Reply:
        self.heard = "".join(message["content"] for message in messages)
        return Reply(text=self.answer)

    async def close(self) -> None:
        pass


async def main() -> None:
    (reference, facts), model = catalogue(), Listener()
    judge = ModelJudge(model, identity="", reference=reference)
    sizes, found, seconds = [], 0, []
    for name, fact in random.Random(1).sample(facts, 100):
        conversation = [
            Exchange(user=f"I am looking at the {name}.", reply=Reply(text="A good choice.")),
            Exchange(user="How much is it?", reply=Reply(text="It costs 5 euros. Shall I order it?")),
        ]
        started = time.process_time()
        await judge.ask("The reply agrees with the reference.", conversation)
        seconds.append(time.process_time() - started)
        sizes.append(len(model.heard))
        found += fact in model.heard
    print("| reference | most sent | true price among it | CPU, first question | CPU, later ones |")
    print("|---" * 5 + "|")
    print(
        f"| {len(reference):,} | {max(sizes):,} | {found} of {len(sizes)} | {seconds[0]:.2f} s "
        f"| {1000 * sum(seconds[1:]) / len(seconds[1:]):.0f} ms |"
    )


if __name__ == "__main__":
    asyncio.run(main())
