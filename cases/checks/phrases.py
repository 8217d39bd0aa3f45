"""Finding one phrase in folded text, by whole words. docs/checks.md states the rules.

Every repetition in a pattern is possessive, bounded, or tried once per word, so a search takes linear time.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import regex

from cases.checks.folding import DASH, Folded, Span, fold
from cases.terms import Language

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}\p{Tibetan}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
_IN_WORD = rf"[[\p{{L}}\p{{M}}\d_]--{_UNSPACED}]"
_ONE_LETTER = rf"{_LETTER}\p{{M}}{{0,3}}"
_GAP = r"(?=[\s\-])[ \t\-]*+\s*+"  # A hyphen that starts a line is a list's bullet.

_PIECE = regex.compile(
    rf"(?P<gap>(?:[\s\-]|(?<=\p{{L}}){DASH}(?=\d)|(?<=\d){DASH}(?=\p{{L}}))++)"
    rf"|(?P<digits>\d++)|(?P<letters>[{_LETTER}*]++)|(?P<unspaced>{_UNSPACED}\p{{M}}*+)|(?P<symbol>.)",
    regex.V1,
)
_HAS_UNSPACED = regex.compile(_UNSPACED).search
_HAS_DIGIT = regex.compile(r"\d").search

_GERMAN_ENDING = "(?:e[mnrs]?|[ns])"
_UNITS = set("%‰°€$£¥§")
_CONTRACTIONS = {"s", "t", "d", "m"}

_Guard = regex.Pattern[str]


class _Piece:
    """A run of letters or of digits, or any other single character."""

    def __init__(self, found: regex.Match[str], *, after_gap: bool, beside_digit: bool) -> None:
        self.kind = found.lastgroup
        self.text = found[0]
        self.after_gap = after_gap
        self.beside_digit = beside_digit  # Its word, as written, has a digit.


class Phrase:
    """A phrase ready to be looked for. Its patterns are compiled when a text first comes close."""

    def __init__(self, written: str, language: Language) -> None:
        self._folded = "*".join(fold(part).text for part in regex.split(r"\*+", written)).strip()
        self._language = language
        self._pieces = list(_pieces(self._folded))
        self.key = " ".join(piece.text for piece in self._pieces)  # The same for "S-110" and "s110".
        literals = [part for piece in self._pieces for part in piece.text.split("*") if part]
        self.length = sum(map(len, literals))  # Zero where there is nothing to look for.
        # Every match holds these; an ending may take the place of a final e or y.
        self._needles = [literal.removesuffix("e").removesuffix("y") for literal in literals]

    def find(self, folded: Folded, *, wary: bool = False) -> list[Span]:
        """Its places in the original text. To a wary search, one letter after a number does not hide it."""
        for needle in self._needles:
            if needle not in folded.text:
                return []
        spans: list[Span] = []
        if not self.length:
            return spans
        body, before, after, wary_after = self._patterns
        position = 0
        while found := body.search(folded.text, position):
            start, position = found.start(), found.start() + 1
            if before.match(folded.text, start) and (
                end := (wary_after if wary else after).match(folded.text, found.end())
            ):
                position = max(position, end.end())
                spans.append(folded.original(start, position))
        return spans

    @cached_property
    def _patterns(self) -> tuple[re.Pattern[str] | regex.Pattern[str], _Guard, _Guard, _Guard]:
        """The words themselves, and the guards around them, which are slow to compile but shared."""
        first, last = self._pieces[0], self._pieces[-1]
        before, after = self._before(first), self._after(last)
        wary_after = f"{_LETTER}?{after}" if last.beside_digit else after
        body = self._piece(first) + "".join(
            _between(left, right) + self._piece(right) for left, right in pairwise(self._pieces)
        )
        if first.after_gap and first.kind == "digits":  # A minus sign.
            body = f"-{body}"
        guards = _guard(before), _guard(after), _guard(wary_after)
        if "*" in self._folded:  # Unguarded, a wildcard would be tried from every letter of a word.
            return regex.compile(f"{before}{body}(?={wary_after})", regex.V1), *guards
        return re.compile(body), *guards

    def _before(self, first: _Piece) -> str:
        if first.kind not in ("letters", "digits"):
            return ""
        guard = f"(?<!{_IN_WORD})"
        if first.text in _CONTRACTIONS:  # "That's 110" does not give S-110.
            guard += r"(?<!\p{L}')"
        if _HAS_DIGIT(self._folded):
            guard += rf"(?<!(?:\d|(?<!{_IN_WORD}){_ONE_LETTER})-)"
        return guard + (r"(?<!\d[.,])" if first.kind == "digits" else "")

    def _after(self, last: _Piece) -> str:
        if last.kind == "symbol":
            return ""
        if last.kind == "unspaced":
            return r"(?!\p{M})"
        guard = f"(?!{_IN_WORD})"
        if _HAS_DIGIT(self._folded):
            guard += rf"(?!-(?:\d|{_ONE_LETTER}(?!{_IN_WORD})))"
        return guard + (r"(?!(?<=\d)[.,]\d)" if last.kind == "digits" else "")

    def _piece(self, piece: _Piece) -> str:
        if piece.kind != "letters":
            return re.escape(piece.text)
        *heads, tail = piece.text.split("*")
        tail = self._inflected(tail) if tail and not piece.beside_digit else tail
        if not heads:
            return tail
        # Without spaces there is no word's end to stop at.
        letters = r"[\p{L}\p{M}]{0,20}" if _HAS_UNSPACED(self._folded) else f"{_LETTER}*"
        middle = "".join(f"(?>{letters}?{part})" for part in heads[1:])
        return heads[0] + middle + letters + tail

    def _inflected(self, word: str) -> str:
        """Longer forms come first, since the guard after a phrase is tried only once."""
        if self._language == "de":
            if word.endswith("e") and len(word) > 1:
                return f"{word[:-1]}(?:ee[mnrs]?|{_GERMAN_ENDING})"
            return f"{word}{_GERMAN_ENDING}?"
        if self._language == "en":
            forms = f"{word}(?:e?s|'s)?"
            return f"(?:{forms}|{word[:-1]}ies)" if word.endswith("y") else forms
        return word


@lru_cache(maxsize=20_000)
def phrase(written: str, language: Language = "none") -> Phrase:
    return Phrase(written, language)


@cache
def _guard(pattern: str) -> _Guard:
    return regex.compile(pattern, regex.V1)


def _pieces(folded: str) -> Iterator[_Piece]:
    for index, word in enumerate(folded.split()):
        after_gap, beside_digit = index > 0, bool(_HAS_DIGIT(word))
        for found in _PIECE.finditer(word):
            if found.lastgroup != "gap":
                yield _Piece(found, after_gap=after_gap, beside_digit=beside_digit)
            after_gap = found.lastgroup == "gap"


def _between(left: _Piece, right: _Piece) -> str:
    kinds = {left.kind, right.kind}
    if kinds == {"letters", "digits"}:
        return f"(?:{_GAP}|{DASH})?"
    if "unspaced" in kinds or (left.kind == "digits" and right.text in _UNITS):
        return f"(?:{_GAP})?"
    if left.text in _UNITS and right.kind == "digits":
        return r"\s*+"  # A hyphen there would be a minus sign.
    return _GAP if right.after_gap else ""
