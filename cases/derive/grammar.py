"""What the rules know of a language, and the phrase in which a question names a term."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.terms import Term

WORD = re.compile(r"\w+(?:[-'’.]\w+)*")
PRICE = "_price"  # In a gist, however it was asked.
_LAST_WORD = re.compile(rf"(?<![\w'’-])({WORD.pattern})\s+$")
_NEXT_WORD = re.compile(rf"\s+({WORD.pattern})")

WOVEN_IN = define(
    "derive.woven_in", gettext_noop("The rules cannot take “%(term)s” out and leave a sound sentence.")
)
NOT_THEIRS = define(
    "derive.not_theirs", gettext_noop("It is about getting or leaving “%(term)s”, not about having it.")
)

# How a user stands to their variant: they have it, are in it, or are one.
Relation = Literal["owner", "place", "role"]


class CannotReword(Exception):
    def __init__(self, why: Callable[..., Reason], term: Term) -> None:
        self.reason = why(term=term.name)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def words_in(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def last_word(text: str) -> str:
    """The word before a place. Empty if there is punctuation between them."""
    return found[1] if (found := _LAST_WORD.search(text)) else ""


def next_word(text: str) -> str:
    return found[1] if (found := _NEXT_WORD.match(text)) else ""


def without_last_word(text: str) -> str:
    return text.rstrip().removesuffix(last_word(text))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Mention:
    """A term in its phrase: “on the Pro plan” has a preposition, an article, the name and a head."""

    term: Term
    before: str
    preposition: str  # In lower case, as is the article. German “im” is “in” and “dem”.
    article: str
    noun: str  # The name with its head, as written.
    name: str  # As written.
    head: str  # The word for its sort, which may also end the name itself, as in “Girokonto”.
    after: str

    @property
    def previous(self) -> str:
        return last_word(self.before).lower().replace("’", "'")

    @property
    def following(self) -> str:
        return next_word(self.after)

    @property
    def opens_sentence(self) -> bool:
        return self.before.rstrip()[-1:] in ".?!"

    def replaced(self, words: str) -> str:
        """The question with other words, or none, in place of the whole phrase."""
        if words:
            return self.before + (capitalised(words) if self.opens_sentence else words) + self.after
        if self.opens_sentence:
            return self.before + capitalised(self.after.lstrip(" ,:;–-"))
        before = self.before.rstrip()
        if before.endswith("(") and self.after.startswith(")"):
            return before[:-1].rstrip() + self.after[1:]
        if before[-1] in ",–-" and self.after[:1] in ",.?!":
            return before[:-1].rstrip() + self.after.removeprefix(",")
        return before + self.after


@dataclass(frozen=True)
class Variants:
    """A group of which a user has one, as the suite's questions speak of it."""

    relation: Relation
    head: str  # “plan”, or empty if the questions have no such word.
    mentions: Sequence[Mention]

    def usual(self, term: Term) -> Mention:
        """The mention to copy when the term is named anew: its own by its name, else a rival's."""
        return max(
            self.mentions,
            key=lambda mention: (
                mention.name.lower() == mention.term.name.lower(),
                mention.term == term,
                bool(mention.article),
            ),
        )

    def noun(self, term: Term) -> str:
        usual = self.usual(term)
        return usual.noun.replace(usual.name, term.name)


class Grammar(ABC):
    articles: ClassVar[frozenset[str]]
    prepositions: ClassVar[frozenset[str]]
    fused: ClassVar[Mapping[str, tuple[str, str]]] = {}  # A preposition and an article in one word.
    filler_words: ClassVar[frozenset[str]]  # Two questions that differ only in these ask the same.
    small_words: ClassVar[frozenset[str]]  # No part of any name.
    verbs: ClassVar[frozenset[str]]
    pronouns: ClassVar[frozenset[str]]  # Those that could point back to an earlier turn.
    indefinite: ClassVar[frozenset[str]]
    price: ClassVar[re.Pattern[str]]  # The ways to ask what something costs.
    statement: ClassVar[re.Pattern[str]]  # What stands before the phrase in “I have the Classic.”
    acquiring: ClassVar[re.Pattern[str]]  # With “…” for the phrase, as in “upgrade to …”.
    including: ClassVar[re.Pattern[str]]  # A verb whose object could be what a later “it” means.
    # By the user's relation to the variant, wordings with {own} and {other}.
    openings: ClassVar[Mapping[Relation, Sequence[str]]]
    corrections: ClassVar[Mapping[Relation, Sequence[str]]]
    distractions: ClassVar[Mapping[Relation, Sequence[str]]]

    @abstractmethod
    def sort_in(self, word: str) -> str:
        """The word for a sort of variant, such as “plan”, that this word is or ends in. Else empty."""

    @abstractmethod
    def stem(self, word: str) -> str: ...

    @abstractmethod
    def is_whole(self, mention: Mention) -> bool:
        """Whether the phrase is known to begin and end there, unlike “the Nova” in “the Nova charger”."""

    @abstractmethod
    def relation(self, mentions: Sequence[Mention]) -> Relation | None:
        """How users stand to the terms of one group. None if those are things to ask about."""

    @abstractmethod
    def can_drop(self, mention: Mention) -> bool:
        """Whether the sentence is sound without the whole phrase."""

    @abstractmethod
    def as_mine(self, mention: Mention, variants: Variants) -> str | None:
        """The question with “my plan” in place of the phrase."""

    @abstractmethod
    def label(self, term: Term, variants: Variants) -> str | None:
        """The term as it stands in an opening: “the Pro plan”."""

    @abstractmethod
    def ellipses(self, mention: Mention) -> Sequence[str]:
        """Ways to ask the last question again, for this term."""

    @abstractmethod
    def with_pronoun(self, mention: Mention) -> str | None: ...

    @abstractmethod
    def noun_phrases(self, text: str) -> Iterator[str]:
        """What might be a term."""

    def is_person(self, mention: Mention) -> bool:
        """Whether the phrase means those who have the term, as “Premium members” does."""
        return False

    def without_modifier(self, mention: Mention, others: Sequence[Mention]) -> str | None:
        """The question without a name that only qualifies the next noun."""
        return None

    def mention(self, text: str, span: tuple[int, int], term: Term, heads: frozenset[str]) -> Mention:
        """`heads` are the group's own words for its sort, in lower case."""
        start, end = span
        name = text[start:end]
        head = self.sort_in(re.split(r"[\s-]", name)[-1])
        behind = re.match(r"[ -](\w+)(?![\w-])", text[end:])
        ahead = last_word(text[:start])
        if behind and (behind[1].lower() in heads or self.sort_in(behind[1]).lower() == behind[1].lower()):
            head, end = behind[1], end + behind.end()
        elif ahead and self.leads_name(ahead, heads):
            head, start = ahead, len(without_last_word(text[:start]))
        before, article, preposition = text[:start], "", ""
        word = last_word(before).lower()
        if word in self.fused:
            (preposition, article), before = self.fused[word], without_last_word(before)
        else:
            if word in self.articles:
                article, before = word, without_last_word(before)
            if (word := last_word(before).lower()) in self.prepositions:
                preposition, before = word, without_last_word(before)
        return Mention(term, before, preposition, article, text[start:end], name, head, text[end:])

    def leads_name(self, word: str, heads: frozenset[str]) -> bool:
        """Whether this word before a name is its head, as in “Tarif Basis”."""
        return False

    def gist(self, text: str) -> frozenset[str]:
        """What a text asks, whatever its order, endings and politeness."""
        words = words_in(self.price.sub(f" {PRICE} ", text.lower().replace("’", "'")))
        return frozenset(self.stem(word) for word in words if word not in self.filler_words)

    def without(self, mention: Mention, others: Sequence[Mention], variants: Variants) -> str:
        """The question as someone asks it who has said earlier which variant is theirs."""
        if self.acquiring.search(f"{mention.before}{mention.preposition} … {mention.after}"):
            raise CannotReword(NOT_THEIRS, mention.term)
        if self.statement.search(mention.before):
            reworded = self._without_statement(mention)
        elif not self.is_whole(mention):
            reworded = self.without_modifier(mention, others)
        elif self._is_needless(mention, others, variants):
            reworded = mention.replaced("")
        else:
            reworded = self.as_mine(mention, variants)
        if not reworded:
            raise CannotReword(WOVEN_IN, mention.term)
        return reworded

    def _is_needless(self, mention: Mention, others: Sequence[Mention], variants: Variants) -> bool:
        if mention.before.endswith("(") and mention.after.startswith(")"):
            return True
        if mention.preposition == "of":
            return any(mention.before.rstrip().endswith(other.noun) for other in others)
        clear = variants.relation == "role" or bool(others) or self._is_specific(mention.replaced(""))
        return clear and self.can_drop(mention)

    def _without_statement(self, mention: Mention) -> str | None:
        rest = re.fullmatch(r"\s*[.,;:!–-]+\s+(.+)", mention.after)
        if not rest or self.pronouns.intersection(words_in(rest[1])) or not self._is_specific(rest[1]):
            return None
        return capitalised(rest[1])

    def _is_specific(self, text: str) -> bool:
        """A bare “What is the fee?” would be taken for a follow-up to the turn before it."""
        gist = self.gist(text)
        return len(gist - {self.stem(word) for word in self.small_words}) >= 2 + 2 * (PRICE in gist)
