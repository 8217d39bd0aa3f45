"""Pairs of checks that no reply can pass together."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from cases.analysis.steps import reads_text
from cases.checks.about import About, Constraint, RefersTo
from cases.checks.base import Check, CheckInput, Context
from cases.checks.claims import Affirms, Denies
from cases.checks.limits import MaxWords, MinWords
from cases.checks.literal import Contains, Equals
from cases.checks.mentions import Avoids, Mentions, MentionsAny
from cases.checks.phrases import phrase
from cases.checks.registry import Not
from cases.checks.vocabulary import Vocabulary
from cases.transcript import Reply
from cases.values import Verdict


def contradictions(checks: Sequence[Check], context: Context) -> Iterator[tuple[Check, Check]]:
    """The pairs among one reply's checks and its standing constraints."""
    constraints = [Constraint(value=name) for name in context.standing]
    for one, other in combinations([*checks, *constraints], 2):
        if _excludes(one, other, context) or _excludes(other, one, context):
            yield one, other


def _excludes(one: Check, other: Check, context: Context) -> bool:
    if isinstance(other, Not) and other.value == one:
        return True
    if one.input == CheckInput.YES_NO and one.kind == other.kind:
        return one.value != other.value
    if isinstance(one, MinWords) and isinstance(other, MaxWords):
        return one.value > other.value
    if isinstance(one, Affirms) and isinstance(other, Denies):
        return any(
            phrase(mine).key == phrase(theirs).key for mine in one.phrases() for theirs in other.phrases()
        )
    if isinstance(one, Equals):
        return reads_text(other) and _fails(other, one.value, context)
    ban = _ban(other)
    if ban is None:
        return False
    if isinstance(ban, Constraint) and not isinstance(one, About | RefersTo) and context.vocabulary.natural:
        return False  # The rival may stand in contrast.
    # What the other check asks for may meet both: "Nova Plus" contains "Nova" and points to no rival.
    for choices in _demands(other, context.vocabulary):
        if any(not _fails(one, text, context) and not _fails(ban, text, context) for text in choices):
            return False
    return any(
        all(_fails(ban, text, context) for text in choices) for choices in _demands(one, context.vocabulary)
    )


def _demands(check: Check, vocabulary: Vocabulary) -> list[tuple[str, ...]]:
    """What a passing reply holds: one text of each tuple."""

    def wordings(words: str) -> tuple[str, ...]:
        term = vocabulary.stands_for(words)
        return tuple(name.replace("*", "x") for name in (term.names if term else (words,)))

    if isinstance(check, Mentions | Affirms):
        return [wordings(words) for words in check.phrases()]
    if isinstance(check, MentionsAny):
        return [tuple(text for words in check.phrases() for text in wordings(words))]
    if isinstance(check, About | RefersTo) and (term := vocabulary.term(check.value)):
        return [wordings(term.name) + (term.signs if isinstance(check, About) else ())]
    return [(check.value,)] if isinstance(check, Contains) else []


def _ban(check: Check) -> Check | None:
    """The part of a check that, once a text fails it, no further words can satisfy."""
    if isinstance(check, About | RefersTo):
        return Constraint(value=check.value)
    if isinstance(check, Not):
        return check if isinstance(check.value, Mentions | MentionsAny | Contains) else None
    return check if isinstance(check, Avoids | Constraint | MaxWords) else None


def _fails(check: Check, text: str, context: Context) -> bool:
    outcome = check.test(Reply(text=text), context)
    return outcome.verdict == Verdict.FAIL and not outcome.unsure
