"""Replacing personal details in a transcript with placeholders."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from cases.checks.vocabulary import vocabulary_for
from cases.formats.number_cues import asked_for
from cases.formats.personal_details import Span, details_in
from cases.i18n import gettext_noop
from cases.terms import Term
from cases.transcript import Transcript

KINDS = {
    "e-mail": gettext_noop("E-mail address"),
    "phone": gettext_noop("Phone number"),
    "account": gettext_noop("Account number"),
}

_CONTEXT = 40


@dataclass(frozen=True)
class Replacement:
    kind: str
    original: str
    placeholder: str
    before: str
    after: str


class Masker:
    def __init__(self, terms: Sequence[Term], keep: Collection[str] = ()) -> None:
        """`keep` holds originals that a person has said are not personal."""
        self._vocabulary = vocabulary_for(tuple(terms), "none")
        self._keep = keep

    def mask(self, transcript: Transcript) -> tuple[Transcript, list[Replacement]]:
        """The same value gets the same placeholder throughout, so the conversation still makes sense."""
        data = transcript.dump()
        date = data.pop("happened_at", None)
        found: dict[str, Replacement] = {}
        counts = Counter[str]()
        asked = {
            answer.user: asked_for(earlier.reply.text)
            for earlier, answer in pairwise(transcript.exchanges)
            if earlier.reply and re.search(r"\d", answer.user)
        }
        for key, text in _texts(data, ""):
            for start, end, kind in self._find(text, key, asked.get(text, "")):
                if (original := text[start:end]) not in found:
                    counts[kind] += 1
                    context = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
                    found[original] = Replacement(kind, original, f"[{kind} {counts[kind]}]", *context)
        # A number that was introduced as an account's is one wherever it comes up again.
        chosen = {
            original: replacement.placeholder
            for original, replacement in found.items()
            if original not in self._keep
        }
        if chosen:
            either = "|".join(map(re.escape, sorted(chosen, key=len, reverse=True)))
            pattern = re.compile(rf"(?:(?<![^\W_])|(?<=\\[nrt]))(?:{either})(?![^\W_])", re.ASCII)
            transcript = Transcript.model_validate(_replaced(data, pattern, chosen) | {"happened_at": date})
        return transcript, list(found.values())

    def _find(self, text: str, key: str, asked: str) -> Iterator[Span]:
        text = re.sub(r"\\[nrt]", "  ", text)  # A tool's result is JSON, where a line feed ends in a letter.
        spans = list(details_in(text, key, asked))
        if not spans:
            return
        taken = bytearray(len(text))
        terms = [span for spans in self._vocabulary.pointed_to(text).values() for span in spans]
        for start, end in terms:
            taken[start:end] = b"\1" * (end - start)
        for start, end, kind in spans:
            # An address at nova.example is personal though Nova is a term; so is a number with 110 in it.
            inside = taken[start:end]
            is_a_term = 0 not in inside if kind == "e-mail" else inside.count(1) * 2 > len(inside)
            if b"\2" not in inside and not is_a_term:
                taken[start:end] = b"\2" * (end - start)
                yield start, end, kind


def _texts(data: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from [("", name), *_texts(value, name)]
    elif isinstance(data, list):
        for item in data:
            yield from _texts(item, key)
    elif type(data) in (str, int):
        yield key, str(data)


def _replaced(data: Any, pattern: re.Pattern[str], placeholders: dict[str, str]) -> Any:
    if isinstance(data, dict):
        return {
            _replaced(key, pattern, placeholders): _replaced(item, pattern, placeholders)
            for key, item in data.items()
        }
    if isinstance(data, list):
        return [_replaced(item, pattern, placeholders) for item in data]
    if isinstance(data, str):
        return pattern.sub(lambda match: placeholders[match[0]], data)
    return placeholders.get(str(data), data) if type(data) is int else data
