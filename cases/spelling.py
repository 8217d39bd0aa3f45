"""What someone probably meant by a name that does not exist."""

from collections.abc import Iterable
from difflib import get_close_matches

from cases.i18n import gettext as _


def with_suggestion(message: str, typed: str, known: Iterable[str]) -> str:
    """The message, followed by the nearest known name if one is near."""
    names = {name.casefold(): name for name in known}
    for nearest in get_close_matches(typed.casefold()[:200], names, n=1):
        return message + " " + _("Did you mean “%(name)s”?") % {"name": names[nearest]}
    return message
