"""A case's terms in its language: which of them a text names or points to, and where."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

from cases.checks.folding import Folded, Span, fold
from cases.checks.phrases import phrase
from cases.terms import Language, Reading, Term

__all__ = ["Places", "Span", "Vocabulary", "vocabulary_for"]

Places = dict[str, list[Span]]  # By a term's name, in the order of the text.

_Hit = tuple[Span, int, str, bool]  # Place, length of the phrase, term, and whether by a name.
# A pattern, or a name that only looks like a value: 5G is no weight, and Python 3.10 is not Python 3.1.
_NO_VALUE = re.compile(r"\*|(?<![\d.,$€£])\d+[GKM]\b|[a-z] \d+\.\d+$").search
_DATE_IN_DIGITS = re.compile(r"\d[.:/]\d|\b0\d\b").search


class _Sought(Protocol):
    length: int

    def find(self, folded: Folded, *, wary: bool = False) -> list[Span]: ...


class Vocabulary:
    """A search is `wary` where a match makes a check fail: then "two S-510s" holds S-510."""

    def __init__(self, terms: tuple[Term, ...], language: Language, reading: Reading = "literal") -> None:
        self.terms = terms
        self.language = language
        self.natural = reading == "natural"
        self._by_name = {term.name: term for term in terms}
        self._by_key = {phrase(term.name).key: term for term in terms}
        self.groups: dict[str, tuple[Term, ...]] = {}
        for term in terms:
            if term.group:
                self.groups[term.group] = (*self.groups.get(term.group, ()), term)
        self._phrases: dict[str, list[tuple[_Sought, bool]]] = {
            term.name: [(phrase(name, language), True) for name in term.names]
            + [(self._sought(sign, "none"), False) for sign in term.signs]
            for term in terms
        }

    def term(self, name: str) -> Term | None:
        return self._by_name.get(name)

    def stands_for(self, text: str) -> Term | None:
        """The term whose name this phrase is, however it is capitalised."""
        return self._by_name.get(text) or self._by_key.get(phrase(text).key)

    def rivals(self, name: str) -> tuple[Term, ...]:
        term = self.term(name)
        return tuple(other for other in self._family(term) if other.name != name) if term else ()

    def named(self, text: str, *, among: Term | None = None, wary: bool = False) -> Places:
        """The terms that the text names; with `among`, only that term and its rivals."""
        return _places(hit for hit in self._meant(text, among, wary) if hit[3])

    def pointed_to(self, text: str, *, among: Term | None = None, wary: bool = False) -> Places:
        """The terms that the text names or has a sign of."""
        return _places(self._meant(text, among, wary))

    def find(self, text_sought: str, text: str, *, wary: bool = False) -> list[Span]:
        """Where the text holds a phrase. A term's name stands for all its names."""
        if term := self.stands_for(text_sought):
            # Also in an everyday sense, which is what `mentions: free` may be after.
            return _places(hit for hit in self._hits(text, term, wary) if hit[3]).get(term.name, [])
        return self._sought(text_sought, self.language).find(fold(text), wary=wary)

    def _sought(self, written: str, endings: Language) -> _Sought:
        return _naturally(written, self.language, endings) if self.natural else phrase(written, endings)

    def _family(self, term: Term) -> tuple[Term, ...]:
        return self.groups.get(term.group, (term,))

    def _meant(self, text: str, among: Term | None, wary: bool) -> Sequence[_Hit]:
        """Read naturally, "five business days" does not name Business."""
        hits = self._hits(text, among, wary)
        if not (self.natural and hits):
            return hits
        from cases.checks.natural.ordinary_words import is_everyday_phrase

        return [
            hit for hit in hits if not (hit[3] and is_everyday_phrase(text, hit[0], self._by_name[hit[2]]))
        ]

    def _hits(self, text: str, among: Term | None, wary: bool) -> Sequence[_Hit]:
        if among:
            return _family_hits(self, among.group or None, "" if among.group else among.name, text, wary)
        firsts = (term for term in self.terms if self._family(term)[0] is term)
        return sorted(hit for term in firsts for hit in self._hits(text, term, wary))


@lru_cache(maxsize=1024)
def vocabulary_for(terms: tuple[Term, ...], language: Language, reading: Reading = "literal") -> Vocabulary:
    return Vocabulary(terms, language, reading)


@lru_cache(maxsize=20_000)
def _naturally(written: str, language: Language, endings: Language) -> _Sought:
    from cases.checks.natural.numbers import numbers_in

    literal = phrase(written, endings)
    if _NO_VALUE(written) or not (_DATE_IN_DIGITS(written) or numbers_in(fold(written).text, language)):
        return literal
    from cases.checks.natural.values import ValuePhrase  # It loads the names of all units.

    return ValuePhrase(written, language, literal)


@lru_cache(maxsize=16)  # `about` and a standing constraint ask the same of one reply.
def _family_hits(vocabulary: Vocabulary, group: str | None, name: str, text: str, wary: bool) -> list[_Hit]:
    folded = fold(text)
    hits = [
        (span, sought.length, member, is_name)
        for member in ([term.name for term in vocabulary.groups[group]] if group else [name])
        for sought, is_name in vocabulary._phrases[member]
        for span in sought.find(folded, wary=wary)
    ]
    return _longest(hits, len(text)) if len(hits) > 1 else hits


def _longest(hits: list[_Hit], size: int) -> list[_Hit]:
    """The hits that no longer hit of a rival overlaps."""
    owners: list[_Hit | None] = [None] * size
    kept = []
    for hit in sorted(hits, key=_rank, reverse=True):
        start, end = hit[0]
        # What is already there is at least as long, so it cannot lie between the two ends.
        over = [owner for owner in (owners[start], owners[end - 1]) if owner]
        if all(owner[2] == hit[2] or _rank(owner) == _rank(hit) for owner in over):
            kept.append(hit)
            if not over:
                owners[start:end] = [hit] * (end - start)
    return sorted(kept)


def _rank(hit: _Hit) -> tuple[int, int]:
    (start, end), length = hit[:2]
    return end - start, length


def _places(hits: Iterable[_Hit]) -> Places:
    places: Places = {}
    for (start, end), _, name, _ in hits:
        spans = places.setdefault(name, [])
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return places
