"""Proposals in which the user names their variant first, and asks without it some turns later."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from cases.derive.conversation import Conversation, Fault
from cases.derive.grammar import WOVEN_IN, CannotReword, Mention, words_in
from cases.derive.questions import Question, Questions
from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.script import Case
from cases.terms import Term

_Item = TypeVar("_Item")
_BETWEEN = 2  # Questions between the last word on the variant and the question that needs it.
_SAME_FOR_ALL = define(
    "derive.same_for_all", gettext_noop("Every variant has this answer, so forgetting one would not show.")
)


def pick(items: Sequence[_Item], number: int) -> _Item:
    return items[number % len(items)]


def rotated(items: Sequence[_Item], number: int) -> list[_Item]:
    start = number % len(items) if items else 0
    return [*items[start:], *items[:start]]


class Constraints:
    def __init__(self, suite: Questions, small_talk: Sequence[str]) -> None:
        self._suite, self._small_talk = suite, small_talk
        self.reworded: dict[Question, tuple[Term, str]] = {}  # The variant, and the question without it.
        self.refused: dict[str, Reason] = {}
        for question in suite.usable:
            for mention in question.mentions:
                if mention.term.group in suite.variants and question not in self.reworded:
                    try:
                        self.reworded[question] = mention.term, self._without(question, mention)
                        self.refused.pop(question.case.id, None)
                    except CannotReword as refusal:
                        self.refused[question.case.id] = refusal.reason
        self.refused |= {question.case.id: _SAME_FOR_ALL() for question in self._with_one_answer_for_all()}
        self._neutral = [
            question
            for question in suite.usable
            if not any(term.group in suite.variants for term in question.terms)
            and not suite.vocabulary.pointed_to(question.text).keys() - {term.name for term in question.terms}
        ]

    def _without(self, question: Question, mention: Mention) -> str:
        grammar, variants = self._suite.grammar, self._suite.variants[mention.term.group]
        others = [other for other in question.mentions if other is not mention]
        words = grammar.without(mention, others, variants)
        given_away = self._suite.vocabulary.pointed_to(words, among=mention.term)
        if given_away or not grammar.label(mention.term, variants):
            raise CannotReword(WOVEN_IN, mention.term)
        return words

    def _with_one_answer_for_all(self) -> Iterator[Question]:
        alike: dict[object, dict[Question, Term]] = defaultdict(dict)
        for question, (variant, _words) in self.reworded.items():
            alike[repr(question.checks), question.terms - {variant}, variant.group][question] = variant
        for variants in alike.values():
            named = set(variants.values())
            if named == set(self._suite.vocabulary.groups[next(iter(named)).group]):
                yield from variants

    def propose(self, question: Question, number: int) -> Case | None:
        """`number` counts the proposals so far, and varies the shape and the wording."""
        if question not in self.reworded or question.case.id in self.refused:
            return None
        (own, words), grammar = self.reworded[question], self._suite.grammar
        variants = self._suite.variants[own.group]
        other = pick(self._suite.vocabulary.rivals(own.name), number // 3)
        mine, theirs = grammar.label(own, variants), grammar.label(other, variants)
        shape = pick(("plain", "corrected", "distracted"), number) if theirs else "plain"
        relation, wording = variants.relation, number // 3
        between = self._between(question, own, number)
        talk = Conversation(self._suite)
        opening = pick(grammar.openings[relation], number + wording)
        if shape == "corrected":
            talk.say(opening.format(own=theirs), sets=other)
            talk.say(pick(grammar.corrections[relation], wording).format(own=mine, other=theirs), sets=own)
        else:
            talk.say(opening.format(own=mine), sets=own)
        for index, (source, text) in enumerate(between, 1):
            if shape == "distracted" and index == len(between):
                talk.say(pick(grammar.distractions[relation], wording).format(other=theirs))
            if source and own in source.terms and source in self.reworded:
                talk.ask(source, text)
            else:
                talk.say(text, question=source)
        talk.ask(question, words)
        named = f"{other.name} → {own.name}" if shape == "corrected" else own.name
        return talk.case(Fault.CONSTRAINT, f"{named} … {words}")

    def _between(self, question: Question, own: Term, number: int) -> list[tuple[Question | None, str]]:
        """One more question on the same variant, then others on none. None repeats or gives away the last."""

        def fits(other: Question) -> bool:
            return (
                other.gist != question.gist
                and other.goes_with(question)
                and not other.acts
                and self._suite.grammar.pronouns.isdisjoint(words_in(other.text)[:3])
                and all(t in question.terms or t.group not in self._suite.variants for t in other.terms)
            )

        same_variant = [(other, words) for other, (term, words) in self.reworded.items() if term == own]
        alike = (pair for pair in rotated(same_variant, 7 * number + 1) if fits(pair[0]))
        neutral = ((other, other.text) for other in rotated(self._neutral, number) if fits(other))
        small_talk = (
            (None, text)
            for text in rotated(self._small_talk, number)
            if not self._suite.vocabulary.pointed_to(text)
        )
        chosen: dict[str, Question | None] = {}
        for source, text in chain(islice(alike, 1), neutral, alike, small_talk):
            chosen.setdefault(text, source)
            if len(chosen) == _BETWEEN:
                break
        return [(source, text) for text, source in chosen.items()]
