"""Filling values into an address and into headers, where each must stay data."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

from runs.targets import reasons
from runs.targets.failures import Failure
from runs.targets.template import SECRET, VARIABLE, fill_text, names_under, placeholders


def require_values(names: Iterable[str], values: Mapping[str, Any]) -> None:
    """Raise unless each variable and secret among these placeholders has its value."""
    missing = set(names).difference(values)
    if secrets := names_under(SECRET, missing):
        raise Failure(reasons.no_secret(name=min(secrets)), down=True, delivered=False)
    if variables := names_under(VARIABLE, missing):
        raise Failure(reasons.no_variable(name=min(variables)), delivered=False)


def filled_address(template: str, values: Mapping[str, Any]) -> str:
    url = fill_text(template, values, partial(quote, safe="", errors="replace"))
    # No escape keeps a client or a server from reading these as a step to another path.
    for written, filled in zip(*(urlsplit(text).path.split("/") for text in (template, url)), strict=True):
        if filled != written and filled in (".", ".."):
            raise Failure(reasons.unfit_value(placeholder=written), delivered=False)
    return url


def filled_headers(templates: Mapping[str, str], values: Mapping[str, Any]) -> dict[str, str]:
    """With their names in lower case, so that a later one replaces an earlier one."""
    for name in sorted(names_under(VARIABLE, placeholders(*templates.values()))):
        if not str(values.get(VARIABLE + name, "")).isprintable():
            raise Failure(reasons.unfit_value(placeholder="{{" + VARIABLE + name + "}}"), delivered=False)
    return {name.lower(): fill_text(template, values) for name, template in templates.items()}
