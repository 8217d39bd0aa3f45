"""Terms for a suite that has none, from what its questions set side by side."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from cases.checks.phrases import phrase
from cases.derive.grammar import PRICE, Grammar
from cases.derive.questions import GRAMMARS, LONGEST
from cases.terms import Language, Term

_FREQUENT = 3  # Questions with a phrase, from which it is taken for a subject of the suite.


def suggest_terms(texts: Iterable[str], language: Language) -> tuple[Term, ...]:
    """Rivals share a head (“Pro plan”, “Basic plan”), or take each other's place in the same question."""
    grammar = GRAMMARS[language]
    found = {text: list(grammar.noun_phrases(text)) for text in texts if len(text) <= LONGEST}
    names = _Names(grammar, [words for phrases in found.values() for words in phrases])
    groups: list[list[str]] = []
    for rivals in (*names.by_head(), *_in_the_same_place(found, names, grammar)):
        # A head's group is complete: seals do not join valves because both have a price.
        joined = [group for group in groups if not set(group).isdisjoint(rivals)]
        if len({names.head(group) for group in joined} - {""}) < 2:
            groups = [group for group in groups if group not in joined]
            groups.append(list(dict.fromkeys([*(name for group in joined for name in group), *rivals])))
    terms: list[Term] = []
    for group in sorted(groups, key=lambda group: -sum(names.counts[name] for name in group)):
        title = names.head(group)
        title = grammar.stem(title) if title.islower() else title
        if not title or any(term.group.lower() == title.lower() for term in terms):
            title = " / ".join(group[:3])
        terms += [Term(name=name, group=title) for name in group]
    return tuple(terms)


class _Names:
    """Noun phrases as names: “Tarif Basis” and “Basis-Tarif” are both Basis, with the head Tarif."""

    def __init__(self, grammar: Grammar, phrases: Sequence[str]) -> None:
        self._grammar = grammar
        self._heads: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self.of = {
            words: self._name(words) for words in sorted(set(phrases), key=lambda words: (len(words), words))
        }
        self.counts = Counter(self.of[words] for words in phrases)

    def _name(self, words: str) -> str:
        parts, sort_in = re.split(r"[ -]", words), self._grammar.sort_in
        name, head = words, sort_in(parts[-1]) or (parts[-1] if " " in words else "")
        if (
            len(parts) > 1
            and sort_in(parts[0]) == parts[0]
            and self._grammar.leads_name(parts[0], frozenset())
        ):
            name, head = words[len(parts[0]) + 1 :], parts[0]
        elif len(parts) > 1 and sort_in(parts[-1]) == parts[-1] and self._is_a_name(words[: -len(head) - 1]):
            name = words[: -len(head) - 1]
        elif len(parts) > 1 and not parts[-1].islower() and not parts[0].islower() and not sort_in(parts[-1]):
            head = ""  # “New York”
        name = self._spellings.setdefault(self._key(name), name)
        if head and head.lower() != name.lower():
            self._heads.setdefault(name, head)
        return name

    def _key(self, name: str) -> str:
        return " ".join(map(self._grammar.stem, phrase(name).key.split()))

    def _is_a_name(self, words: str) -> bool:
        return not words[0].islower() or self._key(words) in self._spellings

    def by_head(self) -> Iterator[list[str]]:
        sharing: dict[str, list[str]] = defaultdict(list)
        for name, head in self._heads.items():
            if self._grammar.sort_in(head) or self.counts[name] >= _FREQUENT:
                sharing[self._grammar.stem(head.lower())].append(name)
        return (names for names in sharing.values() if len(names) > 1)

    def head(self, group: Sequence[str]) -> str:
        heads = Counter(self._heads[name] for name in group if name in self._heads).most_common(1)
        return heads[0][0] if heads and heads[0][1] > 1 else ""


def _in_the_same_place(found: dict[str, list[str]], names: _Names, grammar: Grammar) -> Iterator[list[str]]:
    places: dict[object, list[str]] = defaultdict(list)
    for text, phrases in found.items():
        for words in phrases:
            name = names.of[words]
            if grammar.sort_in(name).lower() == name.lower() or PRICE in grammar.gist(name):
                continue
            rest = text.replace(words, " ", 1)
            others = [other for other in phrases if other != words]
            keys: list[object] = [grammar.gist(rest)]
            if others and names.counts[name] >= _FREQUENT:  # The other subject may differ too.
                for other in others:
                    if names.counts[names.of[other]] >= _FREQUENT:
                        rest = rest.replace(other, " ", 1)
                keys.append((tuple(rest.lower().split()), phrases.index(words)))
            for key in keys:
                # Names are rivals of names: “the older pump” is more likely another word for one.
                places[key, name[0].islower()].append(name)
    return (rivals for alike in places.values() if len(rivals := list(dict.fromkeys(alike))) > 1)
