"""Pieces of error messages: a clipped quote, and what someone probably meant by what they typed."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from cases.i18n import gettext as _


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def short(text: object, limit: int = 60) -> str:
    """Enough of a text to recognise it, on one line."""
    return clipped(" ".join(str(text)[: limit * 4].split()), limit)


def with_suggestion(message: str, typed: str, known: Iterable[str], *, closeness: float = 0.6) -> str:
    """The message, followed by the nearest known name if one is near."""
    names = {name.casefold(): name for name in known}
    for nearest in get_close_matches(typed.casefold()[:200], names, n=1, cutoff=closeness):
        return message + " " + _("Did you mean “%(name)s”?") % {"name": names[nearest]}
    return message


def with_choices(message: str, typed: str, known: Collection[str]) -> str:
    """As `with_suggestion`, but followed by all known names if none is near."""
    if (suggested := with_suggestion(message, typed, known)) != message:
        return suggested
    return message + " " + _("Possible here: %(words)s.") % {"words": ", ".join(known)}


def looks_like_a_list(words: str) -> bool:
    """Whether one phrase, such as "S-110, S-120", was probably meant as several."""
    items = re.split(r"[,;] |;(?=\w)|,(?=[^\W\d])", words)
    return bool(re.search(r"\||\n", words.strip())) or (
        len(items) > 1 and all(len(item.split()) < 3 for item in items)
    )
