"""Which terms a sentence points to, and by which words."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from cases.checks.vocabulary import vocabulary_for
from cases.models import Suite
from cases.terms import Term


class TermMatch(NamedTuple):
    term: str
    words: str
    by: Literal["name", "other_name", "sign"]
    rivals: list[str]  # Those that the sentence points to as well.


@dataclass(frozen=True)
class SentenceMatches:
    pieces: list[tuple[str, bool]]  # The sentence, and whether each part points to a term.
    found: list[TermMatch]


def try_sentence(sentence: str, terms: tuple[Term, ...], suite: Suite) -> SentenceMatches:
    defaults = suite.defaults(terms)
    vocabulary = vocabulary_for(terms, defaults.language, defaults.reading)
    named, pointed = vocabulary.named(sentence), vocabulary.pointed_to(sentence)
    suspected = vocabulary.pointed_to(sentence, wary=True)  # As checks look for rivals.
    found = []
    marked: set[int] = set()
    for name, spans in pointed.items():
        start, end = named.get(name, spans)[0]
        words = sentence[start:end]
        rivals = [rival.name for rival in vocabulary.rivals(name) if rival.name in suspected]
        is_name = vocabulary_for((), vocabulary.language).find(name, words)
        found.append(
            TermMatch(
                name, words, "sign" if name not in named else "name" if is_name else "other_name", rivals
            )
        )
        marked.update(index for span in spans for index in range(*span))
    runs = groupby(enumerate(sentence), lambda item: item[0] in marked)
    return SentenceMatches([("".join(letter for _index, letter in run), hit) for hit, run in runs], found)
