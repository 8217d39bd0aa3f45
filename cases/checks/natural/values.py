"""Finding a phrase that is or holds a number, amount, measure or date, in any usual spelling of it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from cases.checks.folding import Folded, Span, fold
from cases.checks.natural.dates import Date, Time, dates_in
from cases.checks.natural.numbers import Number, numbers_in
from cases.checks.natural.units import CENT, currency_before, unit_after
from cases.checks.phrases import Phrase, phrase
from cases.terms import Language

_TO = re.compile(r" ?[-–] ?| (?:to|bis|and|und) ")
_BETWEEN = ("between ", "zwischen ")
_GAP = re.compile(r"[\s-]{0,3}")
_LETTER = re.compile(r"[^\W\d]")
_AFTER_FRACTION_BAR = re.compile(r"(?<=\d/)\d")
_BETWEEN_NUMBERS = re.compile(r"(?:(?<=\d)|(?<=\d ))[^\d ]+ \d")
_PER = "(?:/ ?|(?:per|an?|each|every|pro|im|am|je) )"
_JOINTS = (
    f"{_PER}(?:month|mo|monat)|monthly|monatlich|mtl",
    f"{_PER}(?:year|yr|annum|jahr)|yearly|annually|ja\u0308hrlich",
    f"{_PER}(?:week|woche)|weekly|wo\u0308chentlich",
    f"{_PER}(?:day|tag)|daily|ta\u0308glich",
    f"{_PER}(?:kwh|kilowatt[ -]hour|kilowattstunde)",
    "[x×]",
)
_WITH_CENTS = frozenset({"EUR", "USD"})


class Quantity(NamedTuple):
    amounts: tuple[Decimal, ...]  # Two for a range.
    units: frozenset[str]  # Those that its spelling may mean; none for a bare number.

    def matches(self, found: object) -> bool:
        if not isinstance(found, Quantity):
            return False
        if not self.units:
            return self.amounts == found.amounts
        mine, theirs = self._without_cents(), found._without_cents()
        return mine.amounts == theirs.amounts and bool(mine.units & theirs.units)

    def _without_cents(self) -> "Quantity":
        return (
            Quantity(tuple(amount / 100 for amount in self.amounts), _WITH_CENTS)
            if CENT in self.units
            else self
        )


class Spelled(NamedTuple):
    """A value, and where it stands in folded text."""

    start: int
    end: int
    value: Quantity | Date | Time
    article: bool = False


@lru_cache(maxsize=16)
def values_in(text: str, language: Language) -> list[Spelled]:
    """In the order of the text. A range overlaps its ends."""
    numbers = numbers_in(text, language)
    dates = [Spelled(*found) for found in dates_in(text, numbers, language)]
    taken = {position for date in dates for position in range(date.start, date.end)}
    free = [number for number in numbers if number.start not in taken and not number.ordinal]
    quantities = [quantity for number in free if (quantity := _quantity(text, number))]
    return sorted([*dates, *_with_ranges(text, quantities)], key=lambda found: (found.start, -found.end))


def _quantity(text: str, number: Number) -> Spelled | None:
    start, end, units = number.start, number.end, frozenset[str]()
    pattern, spellings = currency_before()
    if currency := pattern.search(text, max(0, start - 6), start):
        start, units = currency.start(), spellings[currency[1]]
    pattern, spellings = unit_after()
    unit = pattern.match(text, end)
    if unit and unit[1] != "a" and currency and _BETWEEN_NUMBERS.match(text, start):
        start, currency = number.start, None  # In "25 € 3 days before", the sign is not the 3's.
    # "$5 a month" is no current, "$300 CAD" is one amount, and in "3€5€" the first sign is not the 5's.
    if unit and (not currency or _is_money(spellings[unit[1]])):
        end, units = unit.end(), spellings[unit[1]]
    elif _LETTER.match(text, end) and not number.article:
        return None  # A code such as 4K2.
    return Spelled(start, end, Quantity((number.amount,), units), number.article and not units)


def _is_money(units: frozenset[str]) -> bool:
    return any(unit.isupper() for unit in units)


def _with_ranges(text: str, quantities: Sequence[Spelled]) -> Iterator[Spelled]:
    """With a bare hyphen or dash, the ends are no values of their own: "2-3 days" does not give "3 days"."""
    hidden = set()
    for low, high in pairwise(quantities):
        joint = _TO.fullmatch(text, low.end, high.start)
        if not joint or (joint[0] in (" and ", " und ") and not text.endswith(_BETWEEN, 0, low.start)):
            continue
        assert isinstance(low.value, Quantity) and isinstance(high.value, Quantity)
        if low.value.amounts < high.value.amounts and low.value.units in (
            frozenset(),
            high.value.units or low.value.units,
        ):
            amounts = low.value.amounts + high.value.amounts
            yield Spelled(low.start, high.end, Quantity(amounts, high.value.units or low.value.units))
        if joint[0] in "-–" and text[low.end - 1].isdecimal() and text[high.start].isdecimal():
            hidden |= {low.start, high.start}
    yield from (quantity for quantity in quantities if quantity.start not in hidden)


class _Joint(NamedTuple):
    """Words after a value that have several spellings: the "per month" of "$5/month"."""

    pattern: re.Pattern[str]
    length: int = 1

    def find(self, folded: Folded) -> list[Span]:
        return [found.span() for found in self.pattern.finditer(folded.text)]


_Piece = Spelled | Phrase | _Joint


def _words(text: str, language: Language, *, after_value: bool) -> Phrase | _Joint:
    for joint in _JOINTS if after_value else ():
        if re.fullmatch(joint, text):
            return _Joint(re.compile(rf"(?:{joint})(?![^\W\d])"))
    if after_value and (per := re.fullmatch(rf"{_PER}(\w+)", text)):
        return _Joint(re.compile(rf"{_PER}{re.escape(per[1])}(?!\w)"))
    return phrase(text, language)


class ValuePhrase:
    """It is found where each of its values and the words between them are, one after the other."""

    def __init__(self, written: str, language: Language, literal: Phrase) -> None:
        self._text, self._language, self._literal = fold(written).text.strip(), language, literal
        self.length = literal.length

    @cached_property
    def _parts(self) -> list[_Piece]:
        parts: list[_Piece] = []
        done = 0
        for found in values_in(self._text, self._language):
            if found.start >= done:
                between = self._text[done : found.start].strip(" -")
                parts += [_words(between, self._language, after_value=bool(done)), found]
                done = found.end
        parts.append(_words(self._text[done:].strip(" -."), self._language, after_value=bool(done)))
        return [part for part in parts if isinstance(part, Spelled) or part.length]

    def find(self, folded: Folded, *, wary: bool = False) -> list[Span]:
        unmapped = Folded(folded.text, [], [])  # So that all places are those in the folded text.
        values = values_in(folded.text, self._language)
        chains = self._places(self._parts[0], unmapped, values)
        for part in self._parts[1:]:
            ends = dict(self._places(part, unmapped, values))
            following = ((start, _GAP.match(folded.text, end)) for start, end in chains)
            chains = [(start, ends[gap.end()]) for start, gap in following if gap and gap.end() in ends]
        chains += list(self._as_written(unmapped, values, chains, wary))
        return sorted(folded.original(*chain) for chain in chains)

    def _places(self, part: _Piece, folded: Folded, values: Sequence[Spelled]) -> list[Span]:
        if not isinstance(part, Spelled):
            return part.find(folded)
        counts_something = part is not self._parts[-1]
        return [
            (found.start, found.end)
            for found in values
            if part.value.matches(found.value) and (counts_something or not found.article)
        ]

    def _as_written(
        self, folded: Folded, values: Sequence[Spelled], known: Sequence[Span], wary: bool
    ) -> Iterator[Span]:
        """Further literal matches that are in no other value, as 500 is in "1 500" or $3 in "$3 million"."""
        sought = [part.value for part in self._parts if isinstance(part, Spelled)]
        others = [
            (found.start, found.end)
            for found in values
            if isinstance(found.value, Quantity) and not any(value.matches(found.value) for value in sought)
        ]
        taken = {position for start, end in (*others, *known) for position in range(start, end)}
        for start, end in self._literal.find(folded, wary=wary):
            if taken.isdisjoint(range(start, end)) and not _AFTER_FRACTION_BAR.match(folded.text, start):
                yield start, end
