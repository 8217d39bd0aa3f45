"""gettext for code that must run without Django: English until the web app plugs its catalogues in."""

from collections.abc import Callable


def _english_plural(singular: str, plural: str, count: int) -> str:
    return singular if count == 1 else plural


_singular: Callable[[str], str] = str
_plural: Callable[[str, str, int], str] = _english_plural


def translate_with(singular: Callable[[str], str], plural: Callable[[str, str, int], str]) -> None:
    global _singular, _plural
    _singular, _plural = singular, plural


def gettext(text: str) -> str:
    return _singular(text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _plural(singular, plural, count)


def gettext_noop(text: str) -> str:
    """Mark a text for the catalogue; whoever shows it translates it."""
    return text
