"""Text with the differences that matching ignores taken out, and the way back to the original."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

import regex

Span = tuple[int, int]

DASH = "–"

_ALIKE = {
    **dict.fromkeys("‐‑‒−⁃﹣－֊", "-"),
    **dict.fromkeys("–—―﹘", DASH),
    **dict.fromkeys('"‘’‚‛“”„‟‹›«»′″ʼ´＂＇「」『』', "'"),
    "İ": "i",
    # Spelled out as letters, these would become part of the word before them.
    "™": "™",
    "℠": "℠",
}
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_ODD = re.compile(r'[^\x00-\x7f]|"|\*+|_+|`+|~~+|\\(?=[-_*.+#()\[\]])')
_MAY_BE_ODD = re.compile(r'["*_`~\\]')  # In ASCII. Looking for these is ten times as quick.
_MARKS = regex.compile(r"\p{M}{2,30}")


@dataclass(frozen=True, slots=True)
class Folded:
    text: str
    _starts: list[int]  # Where each change of length starts in `text`.
    _changes: list[tuple[int, int, int]]  # Its end there, and its start and end in the original.

    def original(self, start: int, end: int) -> Span:
        """Where a stretch of the folded text stands in the original."""
        return self._source(start)[0], self._source(end - 1)[1]

    def _source(self, position: int) -> Span:
        if index := bisect_right(self._starts, position):
            end, source_start, source_end = self._changes[index - 1]
            if position < end:
                return source_start, source_end
            position += source_end - end
        return position, position + 1


@lru_cache(maxsize=16)  # A reply's checks run one after another, and all ask for the same text.
def fold(text: str) -> Folded:
    if text.isascii() and not _MAY_BE_ODD.search(text):
        return Folded(text.lower(), [], [])
    starts: list[int] = []
    changes: list[tuple[int, int, int]] = []
    shift = 0

    def replace(found: re.Match[str]) -> str:
        nonlocal shift
        old = found[0]
        new = _markup(found) if old[0] in "*_`~\\" else _character(old)
        if len(new) != len(old):
            start, end = found.span()
            starts.append(start + shift)
            changes.append((start + shift + len(new), start, end))
            shift += len(new) - len(old)
        return new

    folded = _ODD.sub(replace, text).lower()
    if not unicodedata.is_normalized("NFD", folded):
        # In short runs, because sorting accents takes quadratic time.
        folded = _MARKS.sub(lambda marks: unicodedata.normalize("NFD", marks[0]), folded)
    return Folded(folded, starts, changes)


@lru_cache(maxsize=8192)
def _character(character: str) -> str:
    if character in _ALIKE:
        return _ALIKE[character]
    if _INVISIBLE.match(character):
        return ""
    if unicodedata.category(character) == "No":  # A footnote's ¹ is no further digit of a number.
        return character
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())


def _markup(found: re.Match[str]) -> str:
    """Nothing for Markdown's emphasis; the characters themselves in `snake_case`, 2*3 and a list."""
    run, (start, end) = found[0], found.span()
    before, after = found.string[start - 1 : start], found.string[end : end + 1]
    if before.isalnum() and after.isalnum():
        literal = run[0] == "_" or (run == "*" and (before.isdigit() or after.isdigit()))
    else:
        literal = run == "*" and before.isspace() and after.isspace()
    return run if literal else ""
