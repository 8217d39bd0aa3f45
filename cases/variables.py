"""Variables say who is asking: a customer, a tariff, an order."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from cases.i18n import gettext as _
from cases.messages import short
from cases.values import Text

NAME = r"\w[\w.-]*"
MAX_VARIABLES = 200
MAX_VALUE = 20_000

_MAX_NAME = 80
_MOST_NAMED = 5
_TELLING = 3  # Characters. A shorter value may stand in a text by chance.
_PLACEHOLDER = re.compile(rf"\{{\{{\s*var\.({NAME})\s*\}}\}}")


def checked(variables: dict[str, str]) -> dict[str, str]:
    """Sorted by name, since PostgreSQL keeps no order. Raises ValueError."""
    if len(variables) > MAX_VARIABLES:
        raise ValueError(_("There can be at most %(limit)s variables.") % {"limit": MAX_VARIABLES})
    for name, value in variables.items():
        if len(name) > _MAX_NAME or not re.fullmatch(NAME, name):
            message = _("“%(name)s” cannot name a variable. Use one word, such as customer or order_id.")
            raise ValueError(message % {"name": short(name)})
        if len(value) > MAX_VALUE:
            message = _("The variable “%(name)s” can have at most %(limit)s characters.")
            raise ValueError(message % {"name": name, "limit": MAX_VALUE})
    return dict(sorted(variables.items()))


def _as_texts(variables: Any) -> Any:
    """JSON may give an order's number as a number."""
    if not isinstance(variables, Mapping):
        raise ValueError(_("Give each variable a name and a value, such as “customer: C-17”."))
    for name, value in variables.items():
        if isinstance(value, Mapping | list | tuple):
            raise ValueError(_("The variable “%(name)s” needs one value.") % {"name": short(name)})
    return {
        name: value if isinstance(value, str) else "" if value is None else json.dumps(value)
        for name, value in variables.items()
    }


Variables = Annotated[dict[Text, Text], BeforeValidator(_as_texts), AfterValidator(checked)]


def placeholder(name: str) -> str:
    return f"{{{{var.{name}}}}}"


def names_in(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def filled(text: str, variables: Mapping[str, str]) -> str:
    """A name that nothing defines stays as typed, and a value is never searched for further names."""
    return _PLACEHOLDER.sub(lambda found: variables.get(found[1], found[0]), text) if variables else text


def with_placeholders(text: str, variables: Mapping[str, str]) -> str:
    """The reverse of `filled`, for values that stand as words of their own."""
    names = {value: name for name, value in variables.items() if len(value.strip()) >= _TELLING}
    if not names:
        return text
    values = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<![\w-])(?:{values})(?![\w-])", lambda found: placeholder(names[found[0]]), text)


def unmet_need(needed: Collection[str], given: Iterable[tuple[str, Container[str]]]) -> str:
    """Why a target that needs these variables cannot play scripts with these ids and variables, or ""."""
    lacking: dict[str, list[str]] = defaultdict(list)
    for id, variables in given if needed else ():
        for name in sorted(name for name in needed if name not in variables):
            lacking[name].append(id)
    message = _("The target needs the variable “%(name)s”, which has no value in: %(ids)s.")
    return " ".join(
        message % {"name": name, "ids": ", ".join(ids[:_MOST_NAMED] + ["…"] * (len(ids) > _MOST_NAMED))}
        for name, ids in lacking.items()
    )


def lookalikes(names: Iterable[str]) -> list[str]:
    """With `Customer` beside the suite's `customer`, a case would be played for the wrong one in silence."""
    first: dict[str, str] = {}
    return [
        _("The variables “%(one)s” and “%(other)s” differ only in letter case. Write them alike.")
        % {"one": first[name.casefold()], "other": name}
        for name in names
        if first.setdefault(name.casefold(), name) != name
    ]
