"""Botium's ways of comparing a reply with a text, as checks."""

import re
from dataclasses import dataclass
from typing import Any, Self

from cases.formats.foreign_checks import escaped, why_invalid

VARIABLE = re.compile(r"\$[A-Za-z]\w*(?:\([^()]*\))?")

_ASSERTER = re.compile(r"TEXT(?:_EQUALS|_(CONTAINS|WILDCARD|WILDCARDEXACT|REGEXP)_(ANY|ALL))?(_IC)?")
_MODE = re.compile(r"(regexp|wildcardExact|wildcard|include|equals)(IgnoreCase|LowerCase)?")

CheckData = dict[str, Any]


@dataclass(frozen=True)
class Comparison:
    way: str  # contains, wildcard, wildcardexact, regexp or equals.
    any_case: bool
    needs_all: bool = False

    @classmethod
    def of_asserter(cls, name: str) -> Self | None:
        parts = _ASSERTER.fullmatch(name)
        return cls((parts[1] or "equals").lower(), bool(parts[3]), parts[2] == "ALL") if parts else None

    @classmethod
    def of_mode(cls, mode: str) -> Self | None:
        """From a project's SCRIPTING_MATCHING_MODE, which holds for the plain text of #bot."""
        parts = _MODE.fullmatch(mode)
        return cls(parts[1].lower().replace("include", "contains"), bool(parts[2])) if parts else None

    def checks(self, texts: list[str]) -> list[CheckData]:
        """All of them must pass."""
        if not texts:
            return [{"min_words": 1}] if self.way == "equals" else []
        groups = [[text] for text in texts] if self.needs_all else [texts]
        return [self._any_of(group) for group in groups]

    def _any_of(self, texts: list[str]) -> CheckData:
        plain = len(texts) == 1 and not self.any_case and not VARIABLE.search(texts[0])
        if plain and self.way in ("contains", "equals") and not re.search(r"\s\s|\n", texts[0]):
            return {self.way: texts[0]}
        pattern = "|".join(texts if self.way == "regexp" else map(self._pattern, texts))
        if self.way in ("equals", "wildcardexact"):
            pattern = rf"^\s*(?:{pattern})\s*$"
        flags = "i" * self.any_case + "s" * (".*" in pattern)
        return {"matches": f"(?{flags}){pattern}" if flags else pattern}

    def _pattern(self, text: str) -> str:
        """A variable stands for anything, and Botium makes one space of any whitespace."""
        parts = VARIABLE.split(text)
        if self.way.startswith("wildcard"):
            parts = [piece for part in parts for piece in part.split("*")]
        return ".*".join(re.sub(r"\s+", r"\\s+", escaped(part)) for part in parts)


DEFAULT = Comparison("wildcard", any_case=True)


def plain_text_checks(wordings: list[str], comparison: Comparison) -> list[CheckData]:
    """For the text of #bot: a check in words where one can say it, else a pattern."""
    if comparison == DEFAULT:
        if not all(VARIABLE.sub("", wording).replace("*", "").strip() for wording in wordings):
            return []  # Any reply would do, which is no check.
        check = {"mentions_any" if len(wordings) > 1 else "mentions": wordings}
        if not any("*" in text or VARIABLE.search(text) for text in wordings) and not why_invalid(check):
            return [check]
    return comparison.checks(wordings)
