"""Templates of requests. A body is parsed before it is filled, so a value can never change its shape."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from cases.variables import NAME
from runs.targets.data import dumps
from runs.targets.fields import typed_json

VARIABLE = "var."  # What a placeholder's name starts with, if it stands for a case's variable.
SECRET = "secret."  # Likewise for one of the target's secret values.

_INSIDE = rf"(?:var|secret)\.{NAME}|\w+"
_PLACEHOLDER = re.compile(rf"\{{\{{\s*({_INSIDE})\s*\}}\}}")
_STRING_OR_PLACEHOLDER = re.compile(rf'"(?:[^"\\]|\\.)*"|(\{{\{{\s*(?:{_INSIDE})\s*\}}\}})')


def placeholders(*templates: str) -> set[str]:
    return {name for template in templates for name in _PLACEHOLDER.findall(template)}


def names_under(prefix: str, names: Iterable[str]) -> frozenset[str]:
    """Of these placeholders the variables or the secrets, without their prefix."""
    return frozenset(name.removeprefix(prefix) for name in names if name.startswith(prefix))


def prefixed(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {prefix + name: value for name, value in values.items()}


def parse(template: str) -> Any:
    """The body as data, or a ValueError. A placeholder may stand with or without quotes."""
    quoted = _STRING_OR_PLACEHOLDER.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], template)
    return typed_json(quoted)


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A placeholder on its own becomes its value. A list joins the list around it, and None drops its key."""
    if isinstance(template, dict):
        filled = {key: fill(item, values) for key, item in template.items()}
        return {key: item for key, item in filled.items() if item is not None or template[key] is None}
    if isinstance(template, list):
        items = []
        for item in template:
            value = fill(item, values)
            items += value if isinstance(item, str) and isinstance(value, list) else [value]
        return items
    if not isinstance(template, str):
        return template
    alone = _PLACEHOLDER.fullmatch(template)
    return values[alone[1]] if alone and alone[1] in values else fill_text(template, values)


def fill_text(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    """A placeholder that has no value stays as typed."""
    return _PLACEHOLDER.sub(
        lambda found: escape(_as_text(values[found[1]])) if found[1] in values else found[0], template
    )


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else dumps(value)
