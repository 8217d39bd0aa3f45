"""What a user's message says, as far as rules for English and German can tell."""

import re
from collections.abc import Iterator

from cases.checks.vocabulary import Vocabulary
from cases.terms import Term

_WORD = re.compile(r"[^\W_]+")
_SENTENCE = re.compile(r"[^\n]*?(?:[.!?]+(?=\s|$)|$)", re.MULTILINE)
_CLAUSE_END = re.compile(r"[,;:()—–]| - | (?:but|aber|sondern) ")
_STEM = 5  # Letters by which two forms of a word are taken for one.


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SMALL = _set(
    "a an the and or but so of for to in on at by with from as about if is are was be been am do does did "
    "have has had can could would will should it its this that these those there here what which who how "
    "when where why whether much many i m me my we our you your each now please not "
    "der die das den dem des ein eine einen einem einer und oder aber von für zu im an am auf bei mit aus ob "
    "ist sind bin hat habe haben wird werden kann es was wie wann wo welche welcher welchen viel ich mir "
    "mich mein meine meinen meinem meiner sie ihr ihre ihren ihrem ihrer du dein deine bitte nicht"
)
_OF_ANY_GOAL = _set(
    "find out learn get know ask want need like tell help user customer assistant "
    "finden herausfinden erfahren erfragen wissen fragen möchte möchten will wollen"
)
_KINDS = _set("plan tariff package subscription tier model version edition tarif paket abo vertrag modell")
_FIRST_PERSON = _set("i my mine we our ich mein meine meinen meinem meiner wir unser unsere unserem unserer")
_DEFINITE = _set("the der die das den dem") | _FIRST_PERSON
_HAVING = _set("have ve am m on use run habe haben bin nutze") | (_FIRST_PERSON - _set("i we ich wir"))
_GREETINGS = _set("hi hello hey there good morning afternoon evening hallo moin guten tag morgen abend")
_DENIALS = _set("not no t never without nicht kein keine keinen ohne")
_NOT_THEIRS = re.compile(
    r"\b(?:switch\w*|upgrad\w*|downgrad\w*|consider\w*|interested|instead|than|if|friend|colleague"
    r"|wechsel\w*|statt|wenn|falls|freund\w*|kolleg\w*)\b"
)
_HAS = re.compile(r"\b(?:(?:i m|i am|we re|we are) on|i have|i use|ich habe|ich nutze)(?: the| den)?$")
_POINTS_BACK = re.compile(
    r"^\W*(?:(?:ok|okay)\W+)?(?:and|und|what about|how about)\b"
    r"|\b(?:it|its|that|this|those|them|other|same|es|das|dies\w*|andere\w*|da(?:für|von|zu|mit|bei))\b",
    re.IGNORECASE,
)
_FAREWELL = re.compile(r"\b(?:thanks|thank you|(?:good)?bye|danke?|tschüss|wiedersehen)\b", re.IGNORECASE)
_OBJECTS = re.compile(
    r"\b(?:but|however|still|not|\w+n['’]t|aber|jedoch|leider|nicht|immer noch)\b", re.IGNORECASE
)
_WANTS_TO_KNOW = re.compile(
    r"\b(?:find out|learn|know|herausfinden|erfahren|erfragen|wissen)\b|\?", re.IGNORECASE
)
_YOUR = re.compile(r"\b(?:[Yy]our|Ihr(?:e[mnrs]?)?|[Dd]ein(?:e[mnrs]?)?) (\w+(?: \w+)?)")
_NEEDS_NO_MORE = re.compile(
    r"\b(?:no (?:further|more) (?:help|questions)|keine weiteren? (?:hilfe|fragen))\W*$", re.IGNORECASE
)


def words_in(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def topic_of(text: str) -> set[str]:
    """The words that say what a goal or a request is about."""
    return {word for word in words_in(text) if len(word) > 2} - _SMALL - _OF_ANY_GOAL


def touches(message: str, topic: set[str]) -> bool:
    """Whether the message has one of the words, in any form or as part of a compound."""
    return any(
        said[:_STEM] in word or word[:_STEM] in said if min(len(said), len(word)) > 3 else said == word
        for said in topic_of(message)
        for word in topic
    )


def points_back(message: str) -> bool:
    return bool(_POINTS_BACK.search(message)) or len(words_in(message)) <= 4


def is_greeting(message: str) -> bool:
    return _GREETINGS.issuperset(words_in(message))


def is_farewell(message: str) -> bool:
    if _NEEDS_NO_MORE.search(message):
        return "?" not in message
    rest = topic_of(_FAREWELL.sub("", message)) - _set("all great perfect good okay alles vielen super gut")
    return bool(_FAREWELL.search(message)) and "?" not in message and len(rest) <= 1


def opening_thanks(message: str) -> str:
    """The first sentence, if it thanks for a reply and the message finds no fault with that."""
    first = next(filter(None, _SENTENCE.findall(message)), "").strip()
    return first if _FAREWELL.search(first) and "?" not in first and not _OBJECTS.search(message) else ""


def ascribes(message: str, persona: str) -> bool:
    """Whether the user takes their own life for the assistant's, as a baker who asks about "your bakery"."""
    return any(topic_of(words) & topic_of(persona) for words in _YOUR.findall(message))


def wants_to_know(goal: str) -> bool:
    """Unlike a goal to get something done, which is named again at each of its steps."""
    return bool(_WANTS_TO_KNOW.search(goal))


def claims(message: str, term: Term, vocabulary: Vocabulary) -> bool:
    """Whether the user gives the term as their own. In doubt they do not, and are made to say it plainly."""
    return any(use.is_name and use.is_own for use in _uses(message, term, vocabulary))


def owns(message: str, term: Term, vocabulary: Vocabulary) -> bool:
    """Whether they also say that they have it, and do not merely want it."""
    uses = _uses(message, term, vocabulary)
    return any(
        use.may_be_name and use.is_own and (use.alone or not _HAVING.isdisjoint(use.before)) for use in uses
    )


def brings_up(message: str, term: Term, vocabulary: Vocabulary) -> bool:
    """Whether an assistant could take the message to be about the term. In doubt it could."""
    return any(use.may_be_name and not use.denied for use in _uses(message, term, vocabulary))


class _Use:
    """A place where a term's name stands. "Business" may be a tariff, or a word like any other."""

    def __init__(self, sentence: str, start: int, end: int, term: Term) -> None:
        self.term, self.sentence, self.written = term, sentence, sentence[start:end]
        self.before = words_in(_CLAUSE_END.split(sentence[:start])[-1])
        self.after = words_in(_CLAUSE_END.split(sentence[end:])[0])
        self.kinds = _KINDS.union(words_in(term.group))
        self.alone = not self.before and not self.after
        self.denied = not _DENIALS.isdisjoint(self.before[-4:])
        self.capitalised = self.written[0].isupper() or self.written in term.names

    @property
    def is_name(self) -> bool:
        if self.alone or not self.written.isalpha() or not self.kinds.isdisjoint(self.after[:1]):
            return True
        ends_phrase = not self.after or self.after[0] in _SMALL
        if ends_phrase and not self.kinds.isdisjoint(self.before[-2:]):
            return True
        definite = not _DEFINITE.isdisjoint(self.before[-1:])
        return self.capitalised and bool(self.before) and (ends_phrase or definite)

    @property
    def may_be_name(self) -> bool:
        has_it = _HAS.search(" ".join(self.before)) and (not self.after or self.after[0] in _SMALL)
        opens = self.capitalised and bool(self.after) and self.after[0] in _SMALL
        return self.is_name or bool(has_it) or opens or (self.capitalised and bool(self.before))

    @property
    def is_own(self) -> bool:
        if self.denied or _NOT_THEIRS.search(" ".join(self.before)):
            return False
        return self.alone or "?" not in self.sentence or not _FIRST_PERSON.isdisjoint(words_in(self.sentence))


def _uses(message: str, term: Term, vocabulary: Vocabulary) -> Iterator[_Use]:
    for sentence in filter(None, _SENTENCE.findall(message)):
        for start, end in vocabulary.named(sentence, among=term).get(term.name, []):
            yield _Use(sentence, start, end, term)
