"""Templates of requests. A body is parsed before it is filled, so a value can never change its shape."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from runs.targets.data import dumps
from runs.targets.fields import typed_json

PLACEHOLDERS = ("message", "messages", "history", "session", "key", "tool_results")

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_STRING_OR_PLACEHOLDER = re.compile(r'"(?:[^"\\]|\\.)*"|(\{\{\s*\w+\s*\}\})')


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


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
    return values[alone[1]] if alone else fill_text(template, values)


def fill_text(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    return _PLACEHOLDER.sub(lambda found: escape(_as_text(values[found[1]])), template)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else dumps(value)
