"""JSON from a server, which may hold anything, made fit to store."""

import json
import math
from collections.abc import Callable, Iterable
from typing import Any

from cases.values import storable

_DEEPEST = 100
_DECODER = json.JSONDecoder(strict=False)


def loads(text: str) -> Any:
    """Like `json.loads`, but every fault is a ValueError."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise ValueError("The JSON is nested too deeply.") from None


def dumps(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False)


def is_json(text: str) -> bool:
    try:
        loads(text)
    except ValueError:
        return False
    return True


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def flattened(matches: Iterable[Any]) -> list[Any]:
    """A path may find a list, or one item in each event."""
    return [item for match in matches for item in (match if isinstance(match, list) else [match])]


def cleaned(data: Any, hide: Callable[[str], str] = str, depth: int = _DEEPEST) -> Any:
    """The data without what a database refuses (NUL, lone surrogates, NaN) and with `hide` applied."""
    if isinstance(data, str):
        return hide(storable(data))
    if isinstance(data, float) and not math.isfinite(data):
        return str(data)
    if not isinstance(data, dict | list):
        return data
    if not depth:
        raise ValueError("The JSON is nested too deeply.")
    if isinstance(data, list):
        return [cleaned(item, hide, depth - 1) for item in data]
    return {hide(storable(key)): cleaned(value, hide, depth - 1) for key, value in data.items()}
