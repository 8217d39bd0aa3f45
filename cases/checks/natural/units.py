"""The spellings of units, currencies and months, folded. Most come from the Unicode CLDR by way of Babel."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from babel.dates import get_month_names
from babel.numbers import get_currency_name, get_currency_symbol
from babel.units import format_unit

from cases.checks.folding import fold

CENT = "cent"
_LOCALES = ("en", "en_GB", "de")
_CURRENCIES = "EUR USD GBP CHF JPY CAD AUD NZD CNY INR SEK NOK DKK PLN CZK"
_UNITS = """
    percent permille year month week day hour minute second millisecond night
    kilometer meter centimeter millimeter micrometer mile yard foot inch square-meter square-foot hectare
    tonne kilogram gram milligram microgram pound ounce liter milliliter cubic-meter gallon
    terabyte gigabyte megabyte kilobyte gigabit megabit kilowatt-hour kilocalorie kilowatt watt horsepower
    volt ampere milliampere ohm hertz kilohertz megahertz gigahertz newton-meter bar millibar kilopascal
    pound-force-per-square-inch kilometer-per-hour mile-per-hour meter-per-second celsius fahrenheit megapixel
"""
# What people write, and the CLDR lacks. A spelling may stand for several units.
_ALSO = {
    "USD": "us$, $, dollar, us dollar, u.s. dollar, buck",
    "CAD": "c$, $, dollar",
    "AUD": "au$, $, dollar",
    "NZD": "$, dollar",
    "GBP": "pound, pounds, quid, pfund, pound sterling",
    "CHF": "franken, franc, fr., sfr",
    "JPY": "yen",
    CENT: "cent, ct, ¢, eurocent, euro cent",
    "percent": "per cent, pct, prozentig",
    "year": "jährig",
    "month": "mo, monatig, calendar month, kalendermonat",
    "week": "wöchig",
    "day": "tägig, calendar day, kalendertag",
    "hour": "h, std, stündig, operating hour, betriebsstunde",
    "minute": "minütig",
    "second": "s",
    "kilogram": "kilo, kgs",
    "pound": "lbs",
    "gigabyte": "gig, gbyte",
    "newton-meter": "nm, n·m",
    "kilometer-per-hour": "kph, kmh, stundenkilometer",
    "celsius": "° c, degree, grad, degrees c, °",
    "fahrenheit": "° f, degree, grad, degrees f, °",
    "megabit-per-second": "mbps, mbit/s, mbit, megabit, megabits per second, megabit pro sekunde",
    "gigabit-per-second": "gbps, gbit/s, gbit, gigabit, gigabits per second, gigabit pro sekunde",
    "watt-hour": "wh, watt hour, wattstunde",
    "working-day": "working day, business day, workday, werktag, arbeitstag",
    "square-meter": "sqm, sq m, qm",
    "square-foot": "sqft",
    "decibel": "db, decibel, dezibel",
    "milliampere-hour": "mah, milliampere hour, milliamp hour, milliamperestunde",
    "liter-per-minute": "l/min, lpm, liters per minute, litres per minute, liter pro minute",
    "revolution-per-minute": "rpm, u/min, revolutions per minute, umdrehungen pro minute",
}
_NO_UNITS = {"in", "'", "gb", "mb", "kb"}  # Everyday words; and without letter case, Gb would be GB.
_BYTES = {"gb": "gigabyte", "mb": "megabyte", "kb": "kilobyte"}
_ENDING = "(?:e[mnrs]?|[ns])?"


class Spellings:
    """A table of spellings, and the pattern that finds the longest one."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._meanings: dict[str, set[str]] = defaultdict(set)
        for spelling, meaning in pairs:
            self._meanings[_key(spelling)].add(meaning)
        longest_first = sorted(self._meanings, key=len, reverse=True)
        self.pattern = "|".join(re.escape(key).replace(r"\ ", "[ -]") for key in longest_first)

    def __getitem__(self, spelling: str) -> frozenset[str]:
        return frozenset(self._meanings[_key(spelling)])


def _key(spelling: str) -> str:
    return " ".join(fold(spelling).text.replace("-", " ").split()).removesuffix(".")


def _currencies() -> Iterator[tuple[str, str]]:
    for code in _CURRENCIES.split():
        yield code, code
        for locale in _LOCALES:
            yield get_currency_symbol(code, locale), code
            yield from ((get_currency_name(code, count, locale), code) for count in (1, 2))
        yield from ((spelling, code) for spelling in _ALSO.get(code, code).split(", "))


def _units() -> Iterator[tuple[str, str]]:
    for unit in _UNITS.split():
        for locale in _LOCALES:
            for count, length in ((1, "long"), (2, "long"), (1, "short"), (2, "short")):
                spelling = format_unit(count, unit, length, locale=locale).replace(str(count), "", 1)  # type: ignore[arg-type]
                if _key(spelling) not in _NO_UNITS:
                    yield spelling, unit
    yield from _BYTES.items()
    for unit, spellings in _ALSO.items():
        yield from ((spelling, unit) for spelling in spellings.split(", "))


@cache
def unit_after() -> tuple[re.Pattern[str], Spellings]:
    """What may follow a number. Only a word of some length takes an ending: "ms" is not several "m"."""
    spellings = Spellings([*_currencies(), *_units()])
    ending = rf"(?:(?<=[^\W\d]{{3}}){_ENDING})?"
    return re.compile(
        rf"\)?[ \t]{{0,2}}-?({spellings.pattern}){ending}(?:(?<!\w)|(?![\w\u0300-\u036f]))"
    ), spellings


@cache
def currency_before() -> tuple[re.Pattern[str], Spellings]:
    signs = [
        (spelling, code) for spelling, code in _currencies() if spelling == code or not spelling[-1].isalpha()
    ]
    spellings = Spellings(signs)
    return re.compile(rf"(?<![^\W\d])({spellings.pattern})\.?[ \t]?$"), spellings


@cache
def months() -> Spellings:
    names = [
        (name, str(number))
        for locale in (*_LOCALES, "de_AT")
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()  # type: ignore[arg-type]
    ]
    return Spellings(names)
