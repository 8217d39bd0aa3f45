"""A pass counts only if it rests on something that was not in the turn as sent."""

import re

from cases.checks.base import Check
from cases.checks.calls import Calls
from cases.checks.registry import AnyOf
from cases.checks.results import Result
from cases.checks.vocabulary import Span, Vocabulary
from cases.resolve import vocabulary_of
from cases.script import Case
from cases.values import Verdict
from runs.engine.diagnosis.finding import Mark
from runs.engine.played import Ended, Played, PlayedTurn

# Silence keeps a prohibition, an echo can have any length or form, and a judge may be content with either.
_BY_LETTERS = {"contains", "equals", "matches"}
_BY_CALLS = {"calls", "calls_in_order"}
_ON_THE_ANSWER = {
    "mentions",
    "mentions_any",
    "about",
    "refers_to",
    "affirms",
    "denies",
    *_BY_CALLS,
    *_BY_LETTERS,
}


def checks_the_answer(script: Case) -> bool:
    """Whether a pass of the last turn could prove anything."""
    return any(map(_on_the_answer, script.turns[-1].expect))


def _on_the_answer(check: Check) -> bool:
    if isinstance(check, AnyOf):
        return all(map(_on_the_answer, check.value))
    return check.kind in _ON_THE_ANSWER and not (isinstance(check, Calls) and check.call.times == 0)


def mark(script: Case, played: Played) -> Mark:
    if played.ending.ended != Ended.SCRIPT_END:
        return Mark.ERRED
    turn = played.turns[-1]
    if turn.verdict == Verdict.FAIL:
        return Mark.ERRED if turn.unsure else Mark.FAILED
    if turn.verdict == Verdict.ERROR or turn.reply is None:
        return Mark.ERRED
    vocabulary, own, reply = vocabulary_of(script), len(script.turns[-1].expect), turn.reply.text
    quoted = [span for turn in played.turns for span in _quotations(turn.user, reply)]
    for index, result in enumerate(turn.results):
        if result.kind in _BY_CALLS and _on_the_answer(result.check):
            return Mark.PASSED
        for start, end in result.evidence if _on_the_answer(result.check) else ():
            words = reply[start:end]
            if _is_a_rivals(words, result, vocabulary):
                continue
            echoed = any(start < b and a < end for a, b in quoted) or _was_sent(
                words, turn, result, vocabulary
            )
            # What every reply must have may be a mere greeting, so there only a term counts.
            if not echoed and (index < own or vocabulary.pointed_to(words)):
                return Mark.PASSED
    return Mark.HOLLOW


def _is_a_rivals(words: str, result: Result, vocabulary: Vocabulary) -> bool:
    """A pass by contrast also shows the rival's words, which are not the answer."""
    rivals = {rival.name for name in result.check.terms() for rival in vocabulary.rivals(name)}
    return not rivals.isdisjoint(vocabulary.pointed_to(words))


def _quotations(said: str, reply: str) -> list[Span]:
    whole_turn = rf"(?<!\w){re.escape(said.strip())}(?!\w)"
    return [match.span() for match in re.finditer(whole_turn, reply, re.IGNORECASE)]


def _was_sent(words: str, turn: PlayedTurn, result: Result, vocabulary: Vocabulary) -> bool:
    if result.kind in _BY_LETTERS and words.casefold() in turn.user.casefold():
        return True
    # Another name for a term that the user named is still an echo.
    renamed = (term for term, spans in vocabulary.named(words).items() if (0, len(words)) in spans)
    return any(vocabulary.find(phrase, turn.user) for phrase in (words, *renamed))
