"""Picking values out of another tool's data, which may have any shape."""

from functools import cache
from typing import Any


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def first_text(record: Any, *keys: str) -> str:
    """The text under the first of the keys that has one."""
    for key in keys if isinstance(record, dict) else ():
        if isinstance(value := record.get(key), str) and (text := str(value).strip()):
            return text
    return ""


def field(record: Any, key: str) -> Any:
    """The value under `tool_uses` or `toolUses`, for the tools that write both."""
    mapping = as_mapping(record)
    return mapping.get(key) or mapping.get(_camel_case(key))


@cache
def _camel_case(key: str) -> str:
    first, *others = key.split("_")
    return first + "".join(map(str.title, others))


def text_field(record: Any, key: str) -> str:
    value = field(record, key)
    return str(value).strip() if isinstance(value, str) else ""
