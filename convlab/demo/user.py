"""The sample simulated user. It reads the simulator's prompt, and believes whatever it is told."""

import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cases.script import Habit
from convlab.demo.catalogue import FACTS, FAMILIES, FAMILY_OF, OTHER_PUMP, sibling
from convlab.demo.message_parser import parse_message
from convlab.demo.wording import DemoTexts, sentence
from runs.engine import simulator_prompt as prompt


class _Line(NamedTuple):
    text: str
    spelled_out: str = ""  # What to say if the assistant asks back.


def next_message(messages: Sequence[Mapping[str, str]], seed: int, wording: DemoTexts) -> str:
    """The simulator's answer as JSON. The seed fixes a plan, and the replies say how far it has got."""
    brief = prompt.read_parts(messages[0]["content"])
    if prompt.GOAL not in brief:
        return wording.replies["not_an_assistant"]
    lines = _Planner(brief, random.Random(f"{seed} {brief[prompt.GOAL]}"), wording).lines()
    line = lines.pop(0)
    for reply in [message["content"] for message in messages if message["role"] == "user"][1:]:
        if line.spelled_out and "?" in reply.partition(prompt.STEP)[0]:
            line = _Line(line.spelled_out)
        elif lines:
            line = lines.pop(0)
    return json.dumps({"message": line.text, "done": not lines}, ensure_ascii=False)


class _Planner:
    def __init__(self, brief: Mapping[str, str], dice: random.Random, wording: DemoTexts) -> None:
        self.dice = dice
        self.wording = wording
        self.habits = set(re.findall(r"(?m)^- (\w+):", brief.get(prompt.HABITS, "")))
        self.terse = Habit.TERSE in self.habits
        goal = parse_message(brief[prompt.GOAL], wording)
        told = parse_message(brief.get(prompt.TELL_ONCE, ""), wording)
        known = parse_message(brief.get(prompt.FACTS, ""), wording)
        self.pump = told.pump or goal.pump or known.pump or dice.choice(list(OTHER_PUMP))
        parts = list(goal.parts or told.parts or FAMILIES[goal.family or dice.choice(list(FAMILIES))])
        dice.shuffle(parts)
        self.needs = [(part, fact) for fact in goal.facts or ("number",) for part in parts]

    def lines(self) -> list[_Line]:
        first, *rest = self._questions()
        if Habit.DIGRESSES in self.habits:
            for text in self.dice.sample(self.wording.user["digression"], self.dice.randint(1, 3)):
                rest.insert(self.dice.randrange(len(rest) or 1), _Line(text))
        if self.terse:
            opening = f"{self.pump}, {first.text}"
        else:
            opening = f"{self._say('greeting')} {self._say('pump', pump=self.pump)} {first.text}".strip()
        return [first._replace(text=opening), *rest, _Line(self._say("farewell"))]

    def _questions(self) -> Iterator[_Line]:
        """The first follows the pump's name, so it need not repeat it."""
        part, fact = self.needs[0]
        preface, opened = "", False
        if Habit.CHANGES_MIND in self.habits:
            unwanted = [other for other in FAMILY_OF if FAMILY_OF[other] != FAMILY_OF[part]]
            yield self._ask(self.dice.choice(unwanted), fact if fact in FACTS else "price", opened=False)
            preface, opened = f"{self._say('instead')} ", True
        elif self.dice.random() < 0.5:
            yield _Line(self._say("listing", family=self.wording.families[FAMILY_OF[part]].plural))
            opened = True
        line = self._ask(part, fact, opened=opened)
        yield line._replace(text=preface + line.text)
        for earlier, need in zip(self.needs, self.needs[1:], strict=False):
            yield self._follow_up(earlier, *need)

    def _follow_up(self, earlier: tuple[str, str], part: str, fact: str) -> _Line:
        line = self._ask(part, fact, opened=True)
        if Habit.REFERS_BACK not in self.habits:
            return line
        family = self.wording.families[FAMILY_OF[part]]
        if earlier == (sibling(part), fact):
            return line._replace(text=self._say("other", other=family.other))
        if earlier[0] == part:
            words = self.wording.facts[fact]
            text = f"{words.name}?" if self.terse else words.questions[0].format(part=family.it, pump="")
            return line._replace(text=text)
        return line

    def _ask(self, part: str, fact: str, *, opened: bool) -> _Line:
        names, words = self.wording.parts[part], self.wording.facts[fact]
        question = self.dice.choice(words.questions)
        for_pump = self.wording.for_pump.format(pump=self.pump)
        pump = for_pump if opened and Habit.SAYS_ONCE not in self.habits else ""
        text = (
            f"{words.name} {names.name}{pump}?"
            if self.terse
            else sentence(question.format(part=names.the, pump=pump))
        )
        return _Line(text, sentence(words.questions[0].format(part=names.the, pump=for_pump)))

    def _say(self, key: str, **words: str) -> str:
        texts = self.wording.user
        return self.dice.choice(texts.get(f"{key}_terse" if self.terse else key, texts[key])).format(**words)
