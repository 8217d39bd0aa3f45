"""The numbers in folded text, in digits or in words."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from text_to_num import Token, find_numbers

from cases.terms import Language

_LETTERS = r"[^\W\d_][^\W\d_]*+(?:[\u0300-\u036f]++[^\W\d_]*+)*+"
_WORD = re.compile(rf"{_LETTERS}|[^\s-]")
_DIGITS = re.compile(
    r"""(?<![\d_])(?<!\d[.,:/])
    (?P<minus>(?<![^\s(])-|\bminus\ )?
    (?P<digits>[1-9]\d{0,2}(?:[ ']\d{3}(?!\d)){1,5}(?:[.,]\d{1,9})?|\d{1,20}(?:[.,]\d{1,9}){0,6})
    (?![\d_]|[.,:/]\d)(?:[.,][-–]{1,2})?(?P<ordinal>(?:st|nd|rd|th)\b)?""",
    re.VERBOSE,
)
_SCALES = {
    r"k|\ ?(?:thousand|tausend|tsd\.?)": 10**3,
    r"\ ?(?:million(?:en)?|mio\.?)": 10**6,
    r"\ ?(?:billion|bn|milliarden?|mrd\.?)": 10**9,
}
_SCALE = re.compile("(?:{})(?!\\w)".format("|".join(f"({words})" for words in _SCALES)))
_SCALE_OF_MONEY = re.compile(r"(?:(m| ?mn)|b)(?!\w)")  # Elsewhere, 2m is two metres.
_HALF = re.compile(" and a half")
_HALVES = re.compile(r"\b(?:anderthalb|(ein|zwei|drei|vier)einhalb)\b")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
# A code such as S-110 or A4 holds no number, but EUR300 does.
_IN_CODE = re.compile(r"(?:(?<!\w)[^\W\d]{1,2}-|(?<!eur|usd|chf|gbp)(?<=[^\W\d]))$")
_ARTICLES = {"one", "ein", "eine", "einem", "einen", "einer", "eines"}
# "zweijährig" is a number and a unit in one word.
_BEFORE_UNIT = re.compile(
    "(?<=..)(?=(?:ja\u0308hr|monat|wo\u0308ch|ta\u0308g|stu\u0308nd|minu\u0308t|prozent)ig)"
)


class Number(NamedTuple):
    start: int
    end: int
    amount: Decimal
    ordinal: bool = False
    article: bool = False  # "one" or "ein", which is a number only before what it counts.


def numbers_in(text: str, language: Language) -> list[Number]:
    numbers = [
        _with_half(text, number) for number in (*_in_digits(text, language), *_in_words(text, language))
    ]
    for found in _HALVES.finditer(text):
        whole = ("ein", "zwei", "drei", "vier").index(found[1] or "ein") + 1
        numbers.append(Number(*found.span(), whole + Decimal("0.5")))
    return sorted(numbers)


def _with_half(text: str, number: Number) -> Number:
    half = _HALF.match(text, number.end)
    return Number(number.start, half.end(), number.amount + Decimal("0.5")) if half else number


def _in_digits(text: str, language: Language) -> Iterator[Number]:
    for found in _DIGITS.finditer(text):
        amount = _amount(found["digits"], language)
        if amount is None or _IN_CODE.search(text, max(0, found.start() - 4), found.start()):
            continue
        end = found.end()
        if scale := _SCALE.match(text, end):
            amount, end = amount * list(_SCALES.values())[(scale.lastindex or 1) - 1], scale.end()
        elif text.endswith(("$", "€", "£"), 0, found.start()) and (scale := _SCALE_OF_MONEY.match(text, end)):
            amount, end = amount * 10 ** (6 if scale[1] else 9), scale.end()
        yield Number(found.start(), end, -amount if found["minus"] else amount, bool(found["ordinal"]))


def _amount(digits: str, language: Language) -> Decimal | None:
    """None for a code such as 007 or 1.2.3, and for 1.200 where no language says what that is."""
    digits = digits.replace(" ", "").replace("'", "")
    if grouped := _GROUPED.fullmatch(digits):
        if digits.count(grouped[1]) > 1 or (grouped[1], language) in ((",", "en"), (".", "de")):
            return Decimal(digits.replace(grouped[1], ""))
        if language == "none":
            return None
    whole, *fraction = re.split(r"[.,](?=\d+$)", digits)
    if _GROUPED.fullmatch(whole):
        whole = re.sub("[.,]", "", whole)
    if not whole.isdecimal() or (whole[0] == "0" and len(whole) > 1):
        return None
    return Decimal(".".join([whole, *fraction]))


class _Word(Token):
    def __init__(self, start: int, word: str) -> None:
        self.start, self.end = start, start + len(word)
        self._text = unicodedata.normalize("NFC", word)

    def text(self) -> str:
        return self._text


def _in_words(text: str, language: Language) -> Iterator[Number]:
    if language == "none":
        return
    words = []
    for found in _WORD.finditer(text):
        start = found.start()
        for part in _BEFORE_UNIT.split(found[0]):
            words.append(_Word(start, part))
            start += len(part)
    covered: set[int] = set()
    for number in find_numbers(words, language, 0):
        first, last = words[number.start], words[number.end - 1]
        follows_digits = number.start and words[number.start - 1].text().isdecimal()  # As in "2 million".
        if not follows_digits and not (first is last and first.text() in _ARTICLES):
            covered.update(range(number.start, number.end))
            yield Number(first.start, last.end, Decimal(str(number.value)), number.is_ordinal)
    for index, word in enumerate(words):
        if word.text() in _ARTICLES and index not in covered:
            yield Number(word.start, word.end, Decimal(1), article=True)
