"""A piece of news in words, before a channel's format is chosen. All of its text is plain."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from cases.messages import clipped

MOST_LISTED = 10  # In one list. With `plain`, this keeps any message within what Slack and Teams take.

_SIGNS = {"good": "✅", "bad": "❌", "warning": "⚠️", "neutral": "🔔"}
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def plain(name: str, limit: int = 80) -> str:
    """A name on one line, without what could end a header or turn the text around it."""
    kept = (" " if unicodedata.category(c) == "Cc" else c for c in name if c not in _DIRECTION_MARKS)
    return clipped(" ".join("".join(kept).split()), limit)


@dataclass(frozen=True)
class Link:
    text: str
    url: str
    note: str = ""


@dataclass(frozen=True)
class Listing:
    heading: str
    links: list[Link]


@dataclass(frozen=True)
class Message:
    tone: Literal["good", "bad", "warning", "neutral"]
    headline: str
    lines: list[str]
    listings: list[Listing]
    action: Link

    @property
    def title(self) -> str:
        return f"{_SIGNS[self.tone]} {self.headline}"
