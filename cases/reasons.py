"""Reasons are stored as a code with parameters, so that each reader sees them in their own language."""

from collections.abc import Callable

from cases.i18n import gettext
from cases.values import Text, Value

Parameter = Text | int | float | list[Text]

_templates: dict[str, str] = {}


class Reason(Value):
    code: str
    params: dict[str, Parameter] = {}

    def __str__(self) -> str:
        shown = {name: ", ".join(it) if isinstance(it, list) else it for name, it in self.params.items()}
        return gettext(_templates[self.code]) % shown


def define(code: str, template: str) -> Callable[..., Reason]:
    """Register a template marked with `gettext_noop`, and return the maker of its reasons.

    Stored runs hold the code and the parameters' names, so neither may change after a release.
    """
    if _templates.setdefault(code, template) != template:
        raise ValueError(f"The reason {code} is defined twice.")
    return lambda **params: Reason(code=code, params=params)
