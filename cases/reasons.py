"""Reasons are stored as a code with parameters, so that each reader sees them in their own language."""

from collections.abc import Callable

from cases.i18n import gettext, numeral
from cases.values import Text, Value

_templates: dict[str, str] = {}


class Reason(Value):
    code: str
    params: dict[str, "Text | int | float | list[Text] | Reason"] = {}

    def __str__(self) -> str:
        return gettext(_templates[self.code]) % {name: _shown(value) for name, value in self.params.items()}


def _shown(parameter: object) -> object:
    """Whole numbers stay bare, since many are ids."""
    if isinstance(parameter, list):
        return ", ".join(parameter)
    return numeral(parameter) if isinstance(parameter, float) else parameter


def define(code: str, template: str) -> Callable[..., Reason]:
    """Register a template marked with `gettext_noop`, and return the maker of its reasons.

    Stored runs hold the code and the parameters' names, so neither may change after a release.
    """
    if _templates.setdefault(code, template) != template:
        raise ValueError(f"The reason {code} is defined twice.")
    return lambda **params: Reason(code=code, params=params)
