"""Picking values out of another tool's data, which may have any shape."""

from typing import Any


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def first_text(record: Any, *keys: str) -> str:
    """The text under the first of the keys that has one."""
    values = map(as_mapping(record).get, keys)
    return next((str(value).strip() for value in values if isinstance(value, str) and value.strip()), "")


def field(record: Any, key: str) -> Any:
    """The value under `tool_uses` or `toolUses`, for the tools that write both."""
    first, *others = key.split("_")
    mapping = as_mapping(record)
    return mapping.get(key) or mapping.get(first + "".join(map(str.title, others)))


def text_field(record: Any, key: str) -> str:
    value = field(record, key)
    return str(value).strip() if isinstance(value, str) else ""
