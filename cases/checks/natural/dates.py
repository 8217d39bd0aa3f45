"""The dates and times of day in folded text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cases.checks.natural.numbers import Number
from cases.checks.natural.units import months
from cases.terms import Language

_NUMERIC = re.compile(
    r"""(?<![\w.,/])(?<!\w-)(?:
      (?P<iso_year>\d{4})(?P<mark>[-/])(?P<iso_month>\d\d?)(?P=mark)(?P<iso_day>\d\d?)
    | (?P<first>\d\d?)(?P<between>[./-])\ ?(?P<second>\d\d?)(?P=between)
      (?:\ ?(?P<year>\d{4})|(?P<short_year>\d\d))
    | (?P<day>\d\d?)\.(?P<month>\d\d?)\.
    )(?!\d|[.,/-]\d)""",
    re.VERBOSE,
)
_CLOCK = re.compile(
    r"(?<![\w.,:])(\d\d?)(?:(?::|\.(?=\d\d ?(?:uhr|[ap]\.?m)))(\d\d))?"
    r"(?: ?(uhr|o'clock|[ap]\.?m)(?!\w))?(?![\d:])"
)
_FIRST_HOUR = re.compile(r"(?<![\w.,:])\d\d?(?=(?: bis | ?[-–] ?)\d\d?(?:[:.]\d\d)? uhr\b)")
_NOON = re.compile(r"\b(?:12 )?noon\b")
_YEAR = re.compile(r"\.?,? ((?:19|20)\d\d)(?![\w]|[.,]\d)")
_VERB_AFTER_MAY = re.compile(r" (?:be|not|have|also|apply|vary|need|take|require)\b")


class Date(NamedTuple):
    year: int | None
    month: int
    day: int | None

    def matches(self, found: object) -> bool:
        """A date without a year is found in any year, and a month in any of its days."""
        return isinstance(found, Date) and all(
            mine in (None, theirs) for mine, theirs in zip(self, found, strict=True)
        )


class Time(NamedTuple):
    hour: int
    minute: int

    def matches(self, found: object) -> bool:
        return isinstance(found, Time) and found == self


def dates_in(
    text: str, numbers: Sequence[Number], language: Language
) -> Iterator[tuple[int, int, Date | Time]]:
    for found in _NUMERIC.finditer(text):
        if (date := _numeric(found, language)) and 1 <= date.month <= 12 and 1 <= (date.day or 0) <= 31:
            yield *found.span(), date
    for found in _CLOCK.finditer(text):
        hour, minute, word = int(found[1]), found[2], found[3] or ""
        if (minute or word) and hour <= 24:
            yield (
                *found.span(),
                Time(hour % 12 + 12 * (word[0] == "p") if word.endswith("m") else hour, int(minute or 0)),
            )
    for found in _FIRST_HOUR.finditer(text):
        yield *found.span(), Time(int(found[0]), 0)
    for found in _NOON.finditer(text):
        yield *found.span(), Time(12, 0)
    starting = {number.start: number for number in numbers if not number.article}
    ending = {number.end: number for number in starting.values()}
    for found in _month().finditer(text):
        if worded := _worded(text, found, starting, ending):
            yield worded


def _numeric(found: re.Match[str], language: Language) -> Date | None:
    if found["iso_year"]:
        return Date(int(found["iso_year"]), int(found["iso_month"]), int(found["iso_day"]))
    if found["day"]:  # In English, that is a decimal at the end of a sentence.
        return Date(None, int(found["month"]), int(found["day"])) if language == "de" else None
    if found["short_year"] and found["between"] != "/" and language != "de":
        return None  # More likely a version or a part number.
    day, month = int(found["first"]), int(found["second"])
    if month > 12 or (language == "en" and found["between"] != "." and day <= 12):
        day, month = month, day
    return Date(int(found["year"] or f"20{found['short_year']}"), month, day)


@cache
def _month() -> re.Pattern[str]:
    """A month's name, with what may join it to a day before and after it."""
    return re.compile(
        rf"(?P<before>(?<!\w)(?P<zero>0\d)\.? ?|\. ?| of | |-)?"
        rf"(?<![^\W\d])(?P<name>{months().pattern})(?![^\W\d])"
        r"(?=(?P<after>\.? (?:the )?)(?P<padded>0\d(?!\d))?|)"
    )


def _worded(
    text: str, found: re.Match[str], starting: dict[int, Number], ending: dict[int, Number]
) -> tuple[int, int, Date] | None:
    month, (start, end), day = int(min(months()[found["name"]])), found.span("name"), None
    before, after = ending.get(found.start()), starting.get(found.end("after"))
    if found["name"] == "may" and _VERB_AFTER_MAY.match(text, end):
        return None
    if found["zero"]:
        start, day = found.start(), int(found["zero"])
    elif found["padded"]:
        end, day = found.end("padded"), int(found["padded"])
    elif after and _is_day(after) and not (before and _is_day(before) and found["before"] != ". "):
        end, day = after.end, int(after.amount)
    elif before and _is_day(before):
        start, day = before.start, int(before.amount)
    year = _YEAR.match(text, end)
    if not (day or year):
        return None
    return start, year.end() if year else end, Date(int(year[1]) if year else None, month, day)


def _is_day(number: Number) -> bool:
    return number.amount in range(1, 32)
