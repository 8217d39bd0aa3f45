"""A suite's single questions, read for what they name and ask."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from cases.analysis.problems import problems
from cases.checks.about import About, RefersTo
from cases.checks.base import Check
from cases.checks.natural.ordinary_words import is_likely_ordinary
from cases.checks.vocabulary import vocabulary_for
from cases.derive.english import English
from cases.derive.german import German
from cases.derive.grammar import Grammar, Mention, Variants, word_set, words_in
from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.resolve import resolve
from cases.script import Case, SuiteDefaults
from cases.terms import Language, Term

GRAMMARS: dict[Language, Grammar] = {"en": English(), "de": German()}
LONGEST = 300  # Characters in a question.
_IN_BOTH = word_set("a also am an in online per pro so still vs was will")  # English and German.

_NO_ANSWER = define("derive.no_answer", gettext_noop("It has no approved answer: add a check."))
_FAULTY = define("derive.faulty", gettext_noop("It cannot be played: %(problem)s"))
_KNOWN_FAILURE = define("derive.known_failure", gettext_noop("It is known to fail alone."))
_TOO_LONG = define("derive.too_long", gettext_noop("It is too long for the rules to reword."))
_OWN_SETTINGS = define("derive.own_settings", gettext_noop("It has a language or terms of its own."))
_OTHER_LANGUAGE = define("derive.other_language", gettext_noop("It is not in the suite’s language."))
_NEEDS_NO_HISTORY = define(
    "derive.needs_no_history", gettext_noop("Its checks hold only for the first turn of a conversation.")
)
_SEVERAL = define("derive.several", gettext_noop("It names rivals, or one term more than once: “%(term)s”."))


@dataclass(frozen=True, eq=False)
class Question:
    case: Case
    mentions: Sequence[Mention]
    gist: frozenset[str]  # What it asks of its terms.

    @property
    def text(self) -> str:
        return self.case.turns[0].user.strip()

    @cached_property
    def terms(self) -> frozenset[Term]:
        return frozenset(mention.term for mention in self.mentions)

    @property
    def checks(self) -> tuple[Check, ...]:
        return tuple(self.case.checks())

    @property
    def acts(self) -> bool:
        """Whether it makes the assistant use a tool, which may change things and need not be used twice."""
        kinds = {leaf.kind for check in self.checks for leaf in check.leaves()}
        return bool(self.case.turns[0].tool_results or kinds & {"calls", "calls_in_order"})

    def goes_with(self, other: "Question") -> bool:
        """Whether the same user could ask both in one conversation."""
        mine, theirs = self.case, other.case
        return (mine.variables, mine.reading) == (theirs.variables, theirs.reading)


class Questions:
    """Those that can be used, and for each of the others the reason."""

    def __init__(self, cases: Iterable[Case], defaults: SuiteDefaults, language: Language) -> None:
        self.defaults, self.grammar = defaults, GRAMMARS[language]
        self.vocabulary = vocabulary_for(defaults.terms, language)
        self._heads = {group: _heads(group, terms) for group, terms in self.vocabulary.groups.items()}
        self.usable: list[Question] = []
        self.unusable: dict[str, Reason] = {}
        for case in cases:
            if why := self._objection(case):
                self.unusable[case.id] = why
            else:
                self.usable.append(self._read(case))
        self.variants = self._variants()

    def mentions_in(self, text: str) -> list[Mention]:
        places = [
            (span, term)
            for name, spans in self.vocabulary.named(text).items()
            for span in spans
            if (term := self.vocabulary.term(name)) and not is_likely_ordinary(text, span, term)
        ]
        return [
            self.grammar.mention(text, span, term, frozenset(self._heads.get(term.group, ())))
            for span, term in sorted(places, key=lambda place: place[0])
            if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other, _ in places)
        ]

    def _objection(self, case: Case) -> Reason | None:
        text = case.turns[0].user.strip()
        if not any(check.decides for check in case.checks()):
            return _NO_ANSWER()
        if case.known_failure:
            return _KNOWN_FAILURE()
        if len(text) > LONGEST or "\n" in text:
            return _TOO_LONG()
        if case.language not in (None, self.defaults.language) or case.terms:
            return _OWN_SETTINGS()
        if self._is_in_another_language(text):
            return _OTHER_LANGUAGE()
        if found := problems(resolve(case, self.defaults), self.defaults.terms):
            return _FAULTY(problem=found[0].text)
        if any(_needs_no_history(check) for check in case.checks()):
            return _NEEDS_NO_HISTORY()
        mentions = self.mentions_in(text)
        counts = Counter(mention.term.group or mention.term.name for mention in mentions)
        twice = (m.term.name for m in mentions if counts[m.term.group or m.term.name] > 1)
        return _SEVERAL(term=name) if (name := next(twice, "")) else None

    def _is_in_another_language(self, text: str) -> bool:
        """By its small words outside the terms' names, which may be in any language."""
        for mention in self.mentions_in(text):
            text = text.replace(mention.name, " ")
        words = [word for word in words_in(text) if word not in _IN_BOTH]
        return any(
            _small_words(rules, words) > _small_words(self.grammar, words) for rules in GRAMMARS.values()
        )

    def _read(self, case: Case) -> Question:
        text = rest = case.turns[0].user.strip()
        mentions = self.mentions_in(text)
        for mention in mentions:
            # Flights to Paris are not flights from Paris.
            way = "_to" if mention.preposition in ("to", "nach", "zu") else ""
            rest = rest.replace(mention.noun, f" {way} ", 1)
        return Question(case, mentions, self.grammar.gist(rest))

    def _variants(self) -> dict[str, Variants]:
        by_group: dict[str, list[Mention]] = defaultdict(list)
        for question in self.usable:
            for mention in question.mentions:
                if self.vocabulary.rivals(mention.term.name):
                    by_group[mention.term.group].append(mention)
        variants = {}
        for group, mentions in by_group.items():
            if relation := self.grammar.relation(mentions):
                fitting = [m for m in mentions if relation == "role" or not self.grammar.is_person(m)]
                variants[group] = Variants(relation, self._head(group, fitting), fitting)
        return variants

    def _head(self, group: str, mentions: Sequence[Mention]) -> str:
        """The word that the questions have for the group's sort, else that of its terms, else its name."""
        heads = self._heads[group]
        beside_names = [mention.head for mention in mentions if mention.head not in mention.name]
        in_names = [word for term in self.vocabulary.groups[group] for word in _last_words(term)]
        words = (
            beside_names
            or [word for word in in_names if word.lower() in heads]
            or [mention.head for mention in mentions if mention.head]
            or list(heads.values())
        )
        return min(words, key=lambda word: (-words.count(word), len(word)), default="")


def _last_words(term: Term) -> list[str]:
    return [name.split()[-1] for name in term.names if " " in name and name.split()[-1] != "one"]


def _heads(group: str, terms: Sequence[Term]) -> dict[str, str]:
    """By their lower case, the words for a group's sort: its name, and what ends several terms' names."""
    counts = Counter(word for term in terms for word in dict.fromkeys(_last_words(term)))
    shared = [word for word, count in counts.items() if count > 1]
    return {word.lower(): word for word in (*shared, group) if re.fullmatch(r"[^\W\d]+", word)}


def _needs_no_history(check: Check) -> bool:
    """Earlier turns may answer what the assistant should ask, and a constraint changes an inner `about`."""
    return any(
        leaf.kind == "assumes_no"
        or (leaf.kind == "asks_back" and leaf.value)
        or (isinstance(leaf, About | RefersTo) and leaf is not check and check.decides)
        for leaf in check.leaves()
    )


def language_of(cases: Iterable[Case], stated: Language) -> Language:
    """The suite's language or, if it has none, the one whose small words fill its questions."""
    if stated != "none":
        return stated
    words = [word for case in cases for word in words_in(case.turns[0].user[:LONGEST])]
    counts = {name: _small_words(rules, words) for name, rules in GRAMMARS.items()}
    best = max(counts, key=counts.__getitem__)
    return best if 4 * counts[best] > len(words) else "none"


def _small_words(rules: Grammar, words: Sequence[str]) -> int:
    return sum(word in rules.small_words for word in words)


def digest_of(question: Case) -> str:
    """Changes with a question's words, checks and variables, but not with their order or its title."""
    checks = {
        json.dumps([kind, part], sort_keys=True)
        for check in question.checks()
        for kind, value in check.written().items()
        for part in (value if kind in ("mentions", "avoids") and isinstance(value, list) else [value])
    }
    texts = [turn.user.strip() for turn in question.turns]
    content = json.dumps([question.id, texts, sorted(checks), question.variables], sort_keys=True)
    return "q" + sha256(content.encode()).hexdigest()[:7]  # A letter first, or a sheet may see a number.
