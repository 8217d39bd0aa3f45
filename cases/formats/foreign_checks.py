"""Other tools' expectations in terms of our checks."""

import re
from typing import Any

from cases.checks.judged import SAYS
from cases.checks.registry import parse_check
from cases.formats import tree


def escaped(text: str) -> str:
    """A pattern for just this text. `re.escape` also escapes spaces and hyphens, which reads badly."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def opposite(checks: list[dict[str, Any]]) -> dict[str, Any]:
    """The check that not all of these pass."""
    if len(checks) > 1:
        return {"any_of": [opposite([check]) for check in checks]}
    [(kind, value)] = checks[0].items()
    return (
        {"avoids": value}
        if kind in ("mentions", "mentions_any")
        else value
        if kind == "not"
        else {"not": checks[0]}
    )


def calls(name: str, arguments: Any) -> dict[str, Any]:
    return {"calls": {"name": name, "with": tree.typed(arguments or {})}}


def agrees_with(answer: str) -> dict[str, Any]:
    return {"judge": SAYS + answer.strip()}


def why_invalid(check: dict[str, Any]) -> str:
    try:
        parse_check(check)
    except ValueError as error:
        return str(error)
    return ""


def communicated(text: str) -> dict[str, Any]:
    """tau-bench looks for it in any letter case, in a reply without its commas."""
    pattern = re.sub(r"(?<=\d)(?=(?:\d{3}){1,6}(?!\d))|(?<=\w)(?= )", ",?", escaped(text.replace(",", "")))
    return {"matches": f"(?i){pattern}"}
