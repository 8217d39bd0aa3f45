"""A script's turns and checks with the values of its variables in them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from cases.checks.base import Check, CheckInput
from cases.checks.matches import Matches
from cases.checks.registry import parse_check
from cases.script import Scenario, Turn
from cases.values import texts_in
from cases.variables import filled, names_in

_NAMES = (CheckInput.TERM, CheckInput.GROUP)  # A version embeds the terms that its checks name.


def filled_turn(turn: Turn, variables: Mapping[str, str]) -> Turn:
    if not variables:
        return turn
    return turn.model_copy(
        update={"user": filled(turn.user, variables), "expect": filled_checks(turn.expect, variables)}
    )


def filled_scenario(scenario: Scenario, variables: Mapping[str, str]) -> Scenario:
    texts = {name: filled(getattr(scenario, name), variables) for name in ("goal", "persona", "facts")}
    checks = {name: filled_checks(getattr(scenario, name), variables) for name in ("reached_when", "overall")}
    return scenario.model_copy(update=texts | checks)


def filled_checks(checks: Iterable[Check], variables: Mapping[str, str]) -> tuple[Check, ...]:
    return tuple(filled_check(check, variables) for check in checks)


def filled_check(check: Check, variables: Mapping[str, str]) -> Check:
    return check.mapped(lambda leaf: _filled_leaf(leaf, variables)) if variables else check


def variables_in(data: object) -> list[str]:
    """The names in the texts of a dumped script or check, each once."""
    return list(dict.fromkeys(name for text in texts_in(data) for name in names_in(text)))


def variables_used_by(script: BaseModel) -> list[str]:
    """In a script or a draft of one. A name inside a variable's value is only data."""
    return variables_in(script.model_dump(mode="json", exclude={"variables"}))


def _filled_leaf(check: Check, variables: Mapping[str, str]) -> Check:
    if check.input in _NAMES or not variables_in(check.written()):
        return check
    if isinstance(check, Matches):
        variables = {name: re.escape(value) for name, value in variables.items()}
    try:
        return parse_check(_filled_data(check.written(), variables))
    except ValueError:  # An empty value leaves nothing to look for.
        return check


def _filled_data(data: Any, variables: Mapping[str, str]) -> Any:
    if isinstance(data, dict):
        return {key: _filled_data(value, variables) for key, value in data.items()}
    if isinstance(data, list):
        return [_filled_data(item, variables) for item in data]
    return filled(data, variables) if isinstance(data, str) else data
