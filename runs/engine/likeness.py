"""Telling that two conversations show the same thing, so that a reviewer decides once.

One decision then covers conversations that nobody reads, so in doubt two conversations are different.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from cases.transcript import Exchange

Key = TypeVar("Key")

_ALIKE = 0.7  # The share of their words that two texts must have in common.
_WORD = re.compile(r"[^\W_]+")
# One of these turns a reply into its opposite; "t" is what is left of "can't".
_NEGATIONS = frozenset(
    {"no", "not", "t", "never", "cannot", "nein", "nicht", "nie", "kein", "keine", "keinen", "keiner"}
)


@dataclass(frozen=True, slots=True)
class Likeness:
    asked: frozenset[str]
    answered: frozenset[str]
    decisive: frozenset[str]  # Numbers and negations in the replies, which must be the very same.


def likeness(exchanges: Sequence[Exchange], suspected_turn: int | None) -> Likeness:
    """What is compared: the user's turns up to the suspected one and its reply, or else everything."""
    exchanges = exchanges[:suspected_turn]
    replies = exchanges[-1:] if suspected_turn else exchanges
    answered = _words(reply.reply.text for reply in replies if reply.reply)
    calls = {
        f"{call.name}({call.arguments})"
        for reply in replies
        if reply.reply
        for call in reply.reply.tool_calls
    }
    decisive = {word for word in answered if word in _NEGATIONS or any(map(str.isdigit, word))}
    return Likeness(_words(exchange.user for exchange in exchanges), answered, frozenset(decisive | calls))


def closest(one: Likeness, others: Iterable[tuple[Key, Likeness]]) -> Key | None:
    """The key of the most similar near-duplicate, if there is one.

    Offer one conversation per group, so that groups do not drift, and only those of the same scenario that
    are queued for the same reason.
    """
    scored = [
        (min(_overlap(one.asked, other.asked), _overlap(one.answered, other.answered)), key)
        for key, other in others
        if other.decisive == one.decisive
    ]
    score, key = max(scored, key=lambda pair: pair[0], default=(0, None))
    return key if score >= _ALIKE else None


def _words(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(word for text in texts for word in _WORD.findall(text.casefold()))


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1
