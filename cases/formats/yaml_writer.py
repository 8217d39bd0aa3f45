"""YAML for people and for git: one fact a line, no folding, and quotes only where they are needed.

PyYAML's fast writer cannot indent lists and escapes emoji; its slow one takes many seconds on a large suite.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

_UNPRINTABLE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_ESCAPED = re.compile(f"[{_UNPRINTABLE}]")
_NEEDS_QUOTES = re.compile(rf"""^[-?:,\[\]{{}}#&*!|>'"%@`\s]|[\s:]$|: | #|[\t\n{_UNPRINTABLE}]|^\.\.\.""")
_NUMBER = re.compile(r"[-+.\d][-+.\deE]*")
_UNFIT_FOR_BLOCK = re.compile(rf"\A\s|[ \t]$|\n\n\Z|[{_UNPRINTABLE}]", re.MULTILINE)
_resolver: Any = yaml.resolver.Resolver()


def dump(data: dict[str, Any], spaced: tuple[str, ...] = ()) -> str:
    """The lists under the keys in `spaced` get an empty line between their items."""
    lines: list[str] = []
    for key, value in data.items():
        if key in spaced and value:
            lines.append(f"{key}:")
            for item in value:
                lines += [*_entry("-", item, "  "), ""]
        else:
            lines += _entry(f"{key}:", value, "")
    return "\n".join(lines).rstrip("\n") + "\n"


def _entry(lead: str, value: Any, indent: str) -> Iterator[str]:
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = [line for key, item in value.items() for line in _pair(key, item, inner)]
        if lead == "-":
            yield f"{indent}- {lines.pop(0).removeprefix(inner)}"
        else:
            yield indent + lead
        yield from lines
    elif isinstance(value, list) and not _fits_a_line(value):
        yield indent + lead
        for item in value:
            yield from _entry("-", item, inner)
    elif isinstance(value, list):
        yield f"{indent}{lead} [{', '.join(map(_scalar, value))}]"
    elif isinstance(value, str) and "\n" in value and not _UNFIT_FOR_BLOCK.search(value):
        yield f"{indent}{lead} {'|' if value.endswith(chr(10)) else '|-'}"
        yield from (line and inner + line for line in value.removesuffix("\n").split("\n"))
    else:
        yield f"{indent}{lead} {_scalar(value)}"


def _pair(key: str, value: Any, indent: str) -> Iterator[str]:
    written = _scalar(key)
    if len(written) > 200:  # YAML limits the length of a key that has no question mark.
        yield f"{indent}? {written}"
        written = ""
    yield from _entry(f"{written}:", value, indent)


def _fits_a_line(items: list[Any]) -> bool:
    short_words = all(isinstance(item, str) and not re.search(r"[][{},?:\n]", item) for item in items)
    return short_words and sum(map(len, items)) <= 60


def _scalar(value: Any) -> str:
    if isinstance(value, str) and not _NEEDS_QUOTES.search(value) and _is_text_to_any_reader(value):
        return value
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def _is_text_to_any_reader(text: str) -> bool:
    return (
        not _NUMBER.fullmatch(text) and _resolver.resolve(yaml.ScalarNode, text, (True, False))[-4:] == ":str"
    )
