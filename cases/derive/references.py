"""Proposals in which a question is followed by its siblings as people ask them: “And the rear brake?”"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from cases.derive.constraints import pick, rotated
from cases.derive.conversation import Conversation, Fault
from cases.derive.grammar import PRICE, Mention, words_in
from cases.derive.questions import Question, Questions
from cases.script import Case
from cases.terms import Term

# Given a question and a number to vary by: the questions that it can follow, and its words after each.
_Links = Callable[[Question, int], Iterator[tuple[Question, str]]]
_LONG = 3  # Follow-ups in a row, by when the question itself is some way back.


class References:
    def __init__(self, suite: Questions, reworded: Mapping[Question, tuple[Term, str]]) -> None:
        self._suite, self._reworded = suite, reworded
        self._by_gist: dict[frozenset[str], list[Question]] = defaultdict(list)
        self._by_terms: dict[frozenset[Term], list[Question]] = defaultdict(list)
        for question in suite.usable:
            if question.terms:
                self._by_gist[question.gist].append(question)
                self._by_terms[question.terms].append(question)

    def propose(self, question: Question, number: int) -> Case | None:
        """Three in five are ellipses, where the suite has both sorts, and one in five is short."""
        sorts = [self._ellipses, self._pronouns]
        length = 1 if number % 5 == 2 else _LONG
        preferred = reversed(sorts) if number % 5 in (1, 3) else sorts
        steps = max((self._chain(question, links, length, number) for links in preferred), key=len)
        if len(steps) == 1:
            return None
        talk = Conversation(self._suite)
        talk.ask(*steps[0])
        for asked, words in steps[1:]:
            talk.ask(asked, words, means=self._meaning(asked, words))
        return talk.case(Fault.REFERENCE, f"{steps[0][1]} … {steps[-1][1]}")

    def _chain(self, last: Question, links: _Links, length: int, number: int) -> list[tuple[Question, str]]:
        """Built backwards, so that it ends in `last`. The first question is asked as it was written."""
        steps: list[tuple[Question, str]] = []
        seen, question = {(last.gist, last.terms)}, last
        while len(steps) < length:
            fresh = (
                (earlier, words)
                for earlier, words in links(question, number + len(steps))
                if (earlier.gist, earlier.terms) not in seen and earlier.goes_with(last)
            )
            if not (link := next(fresh, None)):
                break
            steps.insert(0, (question, link[1]))
            question = link[0]
            seen.add((question.gist, question.terms))
        return [(question, question.text), *steps]

    def _meaning(self, question: Question, words: str) -> str:
        """Without a variant that stands from earlier, so that a diagnosis can tell the two faults apart."""
        variant, without = self._reworded.get(question, (None, ""))
        inherited = (
            variant and len(question.terms) > 1 and variant.name not in self._suite.vocabulary.named(words)
        )
        return without if inherited else question.text

    def _ellipses(self, question: Question, number: int) -> Iterator[tuple[Question, str]]:
        for sibling in rotated(self._by_gist[question.gist], number):
            new = [mention for mention in question.mentions if mention.term not in sibling.terms]
            old = [mention for mention in sibling.mentions if mention.term not in question.terms]
            # With the same answer, an assistant that only repeats itself would pass.
            if len(new) == len(old) == 1 and sibling.checks != question.checks:
                ways = self._suite.grammar.ellipses(new[0])
                if ways and self._takes_the_place(new[0], old[0]):
                    yield sibling, pick(ways, number)

    def _takes_the_place(self, new: Mention, old: Mention) -> bool:
        if new.term.group and new.term.group == old.term.group:
            return True
        things = self._suite.variants.keys().isdisjoint({new.term.group, old.term.group})
        return things and new.preposition == old.preposition

    def _pronouns(self, question: Question, number: int) -> Iterator[tuple[Question, str]]:
        grammar, subject = self._suite.grammar, self._subject(question)
        if not subject or question.acts or subject.article in grammar.indefinite or subject.opens_sentence:
            return
        words = grammar.with_pronoun(subject)
        if not words or not words.endswith("?") or any(mark in words[:-1] for mark in "?!") or ". " in words:
            return
        for earlier in rotated(self._by_terms[question.terms], number):
            if earlier.checks != question.checks and self._leads_to_it(earlier, question, subject):
                yield earlier, words

    def _leads_to_it(self, earlier: Question, question: Question, subject: Mention) -> bool:
        """Whether “it” can mean only the subject, unlike after “Does the Nova come with a lock?”"""
        grammar, before = self._suite.grammar, self._subject(earlier)
        if (
            not before
            or earlier.acts
            or not grammar.is_whole(before)
            or (subject.head and not before.article)
        ):
            return False
        rest = (before.before + before.after).lower()
        return (
            before.preposition in ("", "of", "von")
            and not grammar.is_person(before)
            and grammar.indefinite.isdisjoint(words_in(rest))
            and not (PRICE in question.gist and grammar.including.search(rest))
        )

    def _subject(self, question: Question) -> Mention | None:
        """The one thing that a question is about, once a variant that qualifies it is left out."""
        mentions = question.mentions
        if len(mentions) == 2 and question in self._reworded:
            mentions = self._suite.mentions_in(self._reworded[question][1])
        if len(mentions) != 1 or self._suite.grammar.statement.search(mentions[0].before):
            return None
        variants = self._suite.variants.get(mentions[0].term.group)
        return mentions[0] if not variants or variants.relation == "owner" else None
