"""gettext for code that must run without Django: English until the web app plugs its catalogues in."""

from collections.abc import Callable


def _english_plural(singular: str, plural: str, count: int) -> str:
    return singular if count == 1 else plural


def _english_numeral(value: float, places: int | None) -> str:
    return f"{value:,}" if places is None else f"{value:,.{places}f}"


_singular: Callable[[str], str] = str
_plural: Callable[[str, str, int], str] = _english_plural
_numeral: Callable[[float, int | None], str] = _english_numeral


def translate_with(
    singular: Callable[[str], str],
    plural: Callable[[str, str, int], str],
    numeral: Callable[[float, int | None], str],
) -> None:
    global _singular, _plural, _numeral
    _singular, _plural, _numeral = singular, plural, numeral


def gettext(text: str) -> str:
    return _singular(text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _plural(singular, plural, count)


def numeral(value: float, places: int | None = None) -> str:
    """An amount as the reader writes it: 1,234.5 or 1.234,5. Never for an id."""
    return _numeral(value if places is None else round(value, places), places)


def gettext_noop(text: str) -> str:
    """Mark a text for the catalogue; whoever shows it translates it."""
    return text
