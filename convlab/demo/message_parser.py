"""What the sample assistant makes of one message, read on its own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from convlab.demo.catalogue import ITEMS
from convlab.demo.wording import DemoTexts

_NUMBERS = {item.number: key for key, item in ITEMS.items()}


@dataclass(frozen=True, slots=True)
class ParsedMessage:
    pump: str | None
    parts: tuple[str, ...]
    family: str | None
    facts: tuple[str, ...]
    pointer: str | None  # "other", "first" or "second".
    topic: str | None
    cues: frozenset[str]  # The keys of `DemoTexts.cues` that the message holds.


def parse_message(text: str, wording: DemoTexts) -> ParsedMessage:
    text = " ".join(text.replace("’", "'").split())
    numbered = [
        _NUMBERS[number]
        for letter, digits in re.findall(r"\b([A-Z])\W?(\d{3})\b", text.upper())
        if (number := f"{letter}-{digits}") in _NUMBERS
    ]
    meant = _without_asides(text, wording)
    pumps = _found({name: pump.pattern for name, pump in wording.pumps.items()}, meant)
    parts = _found({key: part.pattern for key, part in wording.parts.items()}, meant)
    return ParsedMessage(
        pump=next(reversed([*(pump for pump, _ in numbered), *pumps]), None),
        parts=tuple(dict.fromkeys([*parts, *(part for _, part in numbered)])),
        family=_last({key: family.pattern for key, family in wording.families.items()}, meant),
        facts=_found({key: fact.pattern for key, fact in wording.facts.items()}, text),
        pointer=_last(wording.pointers, meant),
        topic=_last({key: topic.pattern for key, topic in wording.topics.items()}, text),
        cues=frozenset(_found(wording.cues, text)),
    )


def _without_asides(text: str, wording: DemoTexts) -> str:
    """The text without what somebody else owns and without what the user rules out."""
    for aside in ("somebody_else", "ruled_out"):
        text = re.sub(rf"\b(?:{wording.cues[aside]})\b", " ", text, flags=re.IGNORECASE)
    return text


def _found(patterns: Mapping[str, str], text: str) -> tuple[str, ...]:
    """The keys whose patterns match whole words, in the order of their last matches."""
    places = {
        key: match.start()
        for key, pattern in patterns.items()
        for match in re.finditer(rf"\b(?:{pattern})\b", text, re.IGNORECASE)
    }
    return tuple(sorted(places, key=places.__getitem__))


def _last(patterns: Mapping[str, str], text: str) -> str | None:
    return next(reversed(_found(patterns, text)), None)
