"""Picking words out of a reply that a correction may be made of."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from cases.checks.vocabulary import Span

_WORD = re.compile(r"[$€£¥]?\w+(?:[-‑.,:/'’]\w+)*[%€$£]?|[%€$£]")
_MOST_WORDS = 2000
_LIKE_ENOUGH = 0.7


def nearest(phrases: Iterable[str], text: str) -> list[str]:
    """The reply's words that look most like one of the phrases, the best first. Digits must be the same."""
    scored = []
    for phrase in phrases:
        digits, matcher = _digits(phrase), SequenceMatcher(b=phrase.casefold())
        for words in dict.fromkeys(_runs(text, len(phrase.split()) + 1)):
            # A bare number would accept the amount in any unit.
            if _digits(words) != digits or (_is_number(words) and not _is_number(phrase)):
                continue
            if digits and _has_stray_word(words) and not _has_stray_word(phrase):
                continue
            matcher.set_seq1(words.casefold())
            if digits or (matcher.quick_ratio() >= _LIKE_ENOUGH and matcher.ratio() >= _LIKE_ENOUGH):
                scored.append((-matcher.ratio(), words))
    return [words for _score, words in sorted(scored)]


def around(text: str, span: Span) -> str:
    """The words at this place, after up to three that lead to them in their clause."""
    lead = re.search(r"(?:[\w'’]+ ){0,3}\Z", text[max(0, span[0] - 80) : span[0]])
    return (lead[0] if lead else "") + text[span[0] : span[1]]


def figures(text: str) -> list[str]:
    """The words with a digit, such as an amount or a part's number. A list's numbering is none."""
    words = _WORD.findall(re.sub(r"(?m)^\s*\d+[.)]\s", "", text))
    return list(dict.fromkeys(word for word in words if _digits(word)))


def _runs(text: str, longest: int) -> Iterator[str]:
    """Runs of words with nothing but a space between them."""
    words = list(_WORD.finditer(text))[:_MOST_WORDS]
    for index, first in enumerate(words):
        end = first.start()
        for word in words[index : index + longest]:
            if text[end : word.start()] not in ("", " ", "\xa0"):
                break
            end = word.end()
            yield text[first.start() : end]


def _digits(text: str) -> str:
    return re.sub(r"\D", "", re.sub(r"[.,]00?\b", "", text))


def _has_stray_word(text: str) -> bool:
    """Such as "at 120" or "190 a", which being short would else look more like "€120" than "120 euros"."""
    return bool(re.search(r"^[a-zäöü]+ | a$", text))


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[\d.,\s]+", text))
