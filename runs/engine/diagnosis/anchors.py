"""The earlier turns that a shorter script must keep, or it would fail only because it makes no sense."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cases.resolve import vocabulary_of
from cases.script import Case
from cases.transcript import Exchange
from runs.engine.diagnosis.subject import last_context, setter
from runs.engine.diagnosis.variations import has_means


def anchors(subject: Case, said: Sequence[Exchange]) -> set[int]:
    """The numbers of the turns that set a constraint or introduce what the last turn refers to."""
    earlier = said[: len(subject.turns) - 1]
    kept = {setter(subject, term) for term in last_context(subject).standing}
    introducing = {number for term in _referents(subject) for number in _introducing(subject, term, earlier)}
    if not introducing and has_means(subject):
        introducing = set(_closest_in_words(subject, earlier))
    return kept | introducing


def _referents(subject: Case) -> set[str]:
    """The terms that the last turn is about without naming them."""
    turn, vocabulary = subject.turns[-1], vocabulary_of(subject)
    meant = {*vocabulary.named(turn.means), *(name for check in turn.expect for name in check.terms())}
    return meant - vocabulary.named(turn.user).keys() - set(last_context(subject).standing)


def _introducing(subject: Case, term: str, earlier: Sequence[Exchange]) -> Iterator[int]:
    vocabulary = vocabulary_of(subject)
    asked = {number: vocabulary.pointed_to(turn.user).keys() for number, turn in enumerate(earlier, 1)}
    by_user = [number for number, terms in asked.items() if term in terms]
    by_reply = [
        number
        for number, turn in enumerate(earlier, 1)
        if turn.reply and term in vocabulary.pointed_to(turn.reply.text)
    ]
    for introduced in by_user[-1:] or by_reply[:1]:
        yield introduced
        # "The other one" needs the turn about the first one as well.
        rivals = {rival.name for rival in vocabulary.rivals(term)}
        yield from [number for number, terms in asked.items() if number > introduced and terms & rivals][-1:]


def _closest_in_words(subject: Case, earlier: Sequence[Exchange]) -> Iterator[int]:
    """Where the thing is no term: the turn with most of what spelling out adds, rare words counting more."""
    turn = subject.turns[-1]
    added = _words(turn.means) - _words(turn.user)
    found = [added & _words(f"{turn.user} {turn.reply.text if turn.reply else ''}") for turn in earlier]
    spread = Counter(word for words in found for word in words)
    scores = [sum(len(word) / spread[word] for word in sorted(words)) for words in found]
    if any(scores):
        yield scores.index(max(scores)) + 1
    elif earlier:
        yield len(earlier)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
