"""What the demo says and understands in one language; the texts are in `texts/`."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from cases.values import Value
from convlab.demo.catalogue import ITEMS

LANGUAGES = ("en", "de")


class SparePart(Value):
    name: str
    the: str  # The name with its article.
    also: tuple[str, ...] = ()
    pattern: str


class Family(Value):
    name: str
    plural: str
    other: str  # "the other one", in this family's gender.
    it: str
    pattern: str


class Fact(Value):
    name: str
    pattern: str
    value: str
    answer: str
    questions: tuple[str, ...]  # The first is the plainest.
    title: str


class Topic(Value):
    """Something to ask that depends on no pump."""

    pattern: str
    answer: str
    question: str = ""
    expect: str = ""


class Pump(Value):
    also: tuple[str, ...]
    pattern: str


class DemoTexts(Value):
    digits: str  # The separators of thousands and of decimals.
    for_pump: str  # Follows a part in a question.
    pumps: dict[str, Pump]
    parts: dict[str, SparePart]
    families: dict[str, Family]
    facts: dict[str, Fact]
    topics: dict[str, Topic]
    pointers: dict[str, str]
    cues: dict[str, str]
    replies: dict[str, str]
    user: dict[str, tuple[str, ...]]  # The simulated user picks among these.

    def value(self, pump: str, part: str, fact: str) -> str:
        """A fact from the catalogue as it is written in this language."""
        written = self.facts[fact].value.format(getattr(ITEMS[pump, part], fact))
        return written.translate(str.maketrans(",.", self.digits))


def load(name: str) -> Any:
    text = (files("convlab.demo") / "texts" / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, yaml.CSafeLoader)


@cache
def wording_for(language: str) -> DemoTexts:
    return DemoTexts.model_validate(load(f"wording-{language}"))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
