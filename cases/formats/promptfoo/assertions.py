"""promptfoo's assertions as checks. Its scripts are only ever named, never run."""

import re
from typing import Any

from cases.formats.foreign_checks import agrees_with, holds_any, pattern_for, why_invalid
from cases.i18n import gettext as _
from cases.messages import short

_RUBRICS = {"llm-rubric", "model-graded-closedqa", "g-eval"}
_ITEM = re.compile(r' ?"([^"]+)"\s*(?![^,])|([^,]+)')  # In quotes, it may hold a comma.
_FACTS = {"factuality", "model-graded-factuality"}


class Unsupported(Exception):
    """Its text says why."""


def listed(kind: str, text: str) -> list[str]:
    """A value that is one text, where the assertion takes several. The items of a list keep their commas."""
    if not kind.endswith(("-any", "-all")):
        return [text]
    return [quoted or bare.strip() for quoted, bare in _ITEM.findall(text) if quoted or bare.strip()]


def checks_for(kind: str, values: list[str], threshold: str) -> list[dict[str, Any]]:
    negated, plain = kind.startswith("not-"), kind.removeprefix("not-")
    if plain in ("icontains", "icontains-any") and values:
        return [holds_any(values, negated=negated, inside_words=True)]
    checks = _without_text(plain, values, threshold) or (_with_text(plain, values) if values else [])
    if not checks or (negated and len(checks) > 1):
        raise Unsupported(_("The assertion “%(kind)s” cannot be carried over.") % {"kind": short(kind)})
    if why := next(filter(None, map(why_invalid, checks)), ""):
        raise Unsupported(f"{short(kind)}: {why}")
    return [{"not": check} for check in checks] if negated else checks


def _without_text(kind: str, values: list[str], threshold: str) -> list[dict[str, Any]]:
    if kind == "is-json" and not values:
        return [{"is_json": True}]
    if kind == "latency" and re.fullmatch(r"\d{1,9}(\.\d+)?", threshold):
        return [{"max_seconds": float(threshold) / 1000}]
    return []


def _with_text(kind: str, values: list[str]) -> list[dict[str, Any]]:
    match kind:
        case "contains" | "contains-all":
            return [{"contains": value} for value in values]
        case "icontains-all":
            return [holds_any([value], inside_words=True) for value in values]
        case "contains-any":
            return [{"matches": "|".join(map(pattern_for, values))}]
        case "equals" if len(values) == 1:
            return [{"equals": values[0]}]
        case "starts-with":
            return [{"matches": f"^{pattern_for(values[0])}"}]
        case "regex":
            return [{"matches": values[0]}]
    if kind in _RUBRICS:
        return [{"judge": value.strip()} for value in values]
    return [agrees_with(value) for value in values if kind in _FACTS]
