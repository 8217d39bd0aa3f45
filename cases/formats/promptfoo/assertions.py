"""promptfoo's assertions as checks. Its scripts are only ever named, never run."""

import re
from typing import Any

from cases.formats.foreign_checks import agrees_with, escaped, opposite, why_invalid
from cases.i18n import gettext as _
from cases.messages import short

_RUBRICS = {"llm-rubric", "model-graded-closedqa", "g-eval"}
_ITEM = re.compile(r' ?"([^"]+)"\s*(?![^,])|([^,]+)')  # In quotes, it may hold a comma.
_FACTS = {"factuality", "model-graded-factuality"}
_FENCE = r"^\s*(```|~~~)"  # `is_json` looks inside one, and promptfoo does not.
_FIELD = re.compile(
    r"(?:return +)?(?:output|JSON\.parse\( *output *\))"
    r"""((?:\??\.(?!length\b)\w+|\[(?:\d+|'\w+'|"\w+")\])*)(?:\.trim\(\))?;?"""
)


class Unsupported(Exception):
    """Its text says why."""


def listed(kind: str, text: str) -> list[str]:
    """A value that is one text, where the assertion takes several. The items of a list keep their commas."""
    if not kind.endswith(("-any", "-all")):
        return [text]
    return [quoted or bare.strip() for quoted, bare in _ITEM.findall(text) if quoted or bare.strip()]


def field_picked(kind: str, transforms: list[Any]) -> str:
    """The path of the field that an assertion sees, if its transforms do no more than pick one."""
    if kind.removeprefix("not-") == "latency":
        return ""
    path = ""
    for transform in transforms:
        if not (picked := _FIELD.fullmatch(str(transform).strip())):
            cause = _("The assertion “%(kind)s” checks the result of a script, which is never run.")
            raise Unsupported(cause % {"kind": short(kind)})
        path += re.sub(r"""\[['"](\w+)['"]\]""", r".\1", picked[1].replace("?", ""))
    return path.removeprefix(".")


def checks_for(kind: str, values: list[str], threshold: str) -> list[dict[str, Any]]:
    negated, plain = kind.startswith("not-"), kind.removeprefix("not-")
    checks = _without_text(plain, values, threshold) or (_with_text(plain, values) if values else [])
    if not checks:
        raise Unsupported(_("The assertion “%(kind)s” cannot be carried over.") % {"kind": short(kind)})
    checks = [opposite(checks)] if negated else checks
    if why := next(filter(None, map(why_invalid, checks)), ""):
        raise Unsupported(f"{short(kind)}: {why}")
    return checks


def _without_text(kind: str, values: list[str], threshold: str) -> list[dict[str, Any]]:
    if kind == "is-json" and not values:
        return [{"is_json": True}, {"not": {"matches": _FENCE}}]
    if kind == "latency" and re.fullmatch(r"\d{1,9}(\.\d+)?", threshold):
        return [{"max_seconds": float(threshold) / 1000}]
    return []


def _with_text(kind: str, values: list[str]) -> list[dict[str, Any]]:
    match kind:
        case "contains" | "contains-all":
            return [{"contains": value} for value in values]
        # Not `mentions`, which goes by whole words and finds no "S-52" in "S-520".
        case "icontains" | "icontains-any":
            return [{"matches": "(?i)" + "|".join(map(escaped, values))}]
        case "icontains-all":
            return [{"matches": f"(?i){escaped(value)}"} for value in values]
        case "contains-any":
            return [{"matches": "|".join(map(escaped, values))}]
        case "equals" if len(values) == 1:
            return [{"equals": values[0]}]
        case "starts-with":
            return [{"matches": f"^{escaped(values[0])}"}]
        case "regex":
            return [{"matches": values[0]}]
    if kind in _RUBRICS:
        return [{"judge": value.strip()} for value in values]
    return [agrees_with(value) for value in values if kind in _FACTS]
