"""Reading filters from a URL that anyone may have edited."""

from collections.abc import Mapping
from typing import Any


def number(params: Mapping[str, Any], name: str) -> int | None:
    """An id or a count, or None where the parameter is missing or is no such thing."""
    text = str(params.get(name, ""))
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def text(params: Mapping[str, Any], name: str) -> str:
    return str(params.get(name, "")).replace("\0", "").strip()
