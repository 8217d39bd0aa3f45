"""Other tools' expectations in terms of our checks."""

import re
from typing import Any

from cases.checks.judged import SAYS
from cases.checks.registry import parse_check


def pattern_for(text: str) -> str:
    return re.sub(r"\s+", r"\\s+", re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text))


def holds_any(texts: list[str], *, negated: bool = False, inside_words: bool = False) -> dict[str, Any]:
    """One of the texts in any letter case: a check in words where one can say it, else a pattern."""
    phrases = [re.sub(r"^(?=[^\W\d_])|(?<=[^\W\d_])$", "*", text) if inside_words else text for text in texts]
    check: dict[str, Any] = {
        "avoids" if negated else "mentions_any" if len(texts) > 1 else "mentions": phrases
    }
    if not any("*" in text for text in texts) and not why_invalid(check):
        return check
    check = {"matches": "(?i)" + "|".join(map(pattern_for, texts))}
    return {"not": check} if negated else check


def agrees_with(answer: str) -> dict[str, Any]:
    return {"judge": SAYS + answer.strip()}


def why_invalid(check: dict[str, Any]) -> str:
    try:
        parse_check(check)
    except ValueError as error:
        return str(error)
    return ""
