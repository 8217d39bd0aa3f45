"""promptfoo's variables: lists that multiply a test, and plain `{{placeholders}}`."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from cases.formats.text import check_message
from cases.formats.tree import Bare

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*(?:\| *(?:dump|trim|safe) *)?\}\}")
TEMPLATE_MARK = re.compile(r"\{[{%]")

_MAX_NESTING = 5  # As in promptfoo.


def is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not value.startswith("file://")


def choices(value: Any) -> list[Any]:
    """promptfoo runs a test once for each item of a list that starts with a text."""
    first = value[0] if isinstance(value, list) and value else None
    return value if isinstance(first, str) and not isinstance(first, Bare) else [value]


def combinations(variables: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    """One value for each variable, with the placeholders in it filled from the others."""
    for values in product(*variables.values()):
        given = resolved = dict(zip(variables, values, strict=True))
        for _round in range(_MAX_NESTING):
            resolved = {
                name: _put(value, given) if is_text(value) and "{{" in value else value
                for name, value in resolved.items()
            }
        yield resolved


def filled(template: str, variables: dict[str, Any]) -> str | None:
    """The template with its plain placeholders filled in; None if it needs more than that."""
    if TEMPLATE_MARK.search(PLACEHOLDER.sub("", template)):
        return None
    known = all(is_text(variables.get(name)) for name in PLACEHOLDER.findall(template))
    return _put(template, variables) if known else None


def _put(template: str, variables: dict[str, Any]) -> str:
    names = [name for name in PLACEHOLDER.findall(template) if is_text(variables.get(name))]
    check_message(len(template) + sum(len(variables[name]) for name in names))
    known = set(names)
    return PLACEHOLDER.sub(lambda match: variables[match[1]] if match[1] in known else match[0], template)
