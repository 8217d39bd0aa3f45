"""Why a case or scenario cannot be frozen or played, and why terms cannot be used."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cases.checks.base import Check
from cases.checks.phrases import phrase
from cases.checks.vocabulary import Vocabulary
from cases.filling import variables_used_by
from cases.i18n import gettext as _
from cases.messages import with_suggestion
from cases.resolve import vocabulary_of
from cases.script import Case, Scenario, Turn, walk
from cases.terms import Term
from cases.variables import lookalikes


class Problem(NamedTuple):
    place: str  # A turn's place (see `cases.script.walk`), or "" for the whole script.
    text: str

    def __str__(self) -> str:
        return _("Turn %(place)s: %(text)s") % self._asdict() if self.place else self.text


def problems(script: Case | Scenario, suite_terms: Sequence[Term] = ()) -> list[Problem]:
    """The problems of a resolved script.

    A mistyped name embeds no term, so pass the suite's terms to have the right one suggested.
    """
    names = _Names(vocabulary_of(script), suite_terms)
    used = variables_used_by(script) if script.variables else []
    whole = term_problems(script.terms or ()) + lookalikes([*script.variables, *used])
    if isinstance(script, Scenario):
        whole += [*names.of_sets(script.sets), *names.of_checks(script.checks())]
        return [Problem("", text) for text in dict.fromkeys(whole)]
    if not script.turns:
        whole.append(_("The case has no turns."))
    elif not any(check.decides for check in script.checks()):
        whole.append(_("The case has no check, so it would prove nothing. Add one to a turn."))
    found = [Problem("", text) for text in (*whole, *names.of_checks((*script.always, *script.overall)))]
    found += [Problem(place, text) for place, turn in walk(script.turns) for text in _of_turn(turn, names)]
    return list(dict.fromkeys(found))


def term_problems(terms: Sequence[Term]) -> list[str]:
    found = [
        _("There is more than one term “%(name)s”.") % {"name": name}
        for name, count in Counter(term.name for term in terms).items()
        if count > 1
    ]
    owners: dict[tuple[str, str], str] = {}
    groups: dict[str, str] = {}
    for term in terms:
        if (group := groups.setdefault(term.group.casefold(), term.group)) != term.group:
            message = _("The groups “%(one)s” and “%(other)s” differ only in letter case. Write them alike.")
            found.append(message % {"one": group, "other": term.group})
        for words in (*term.names, *term.signs):
            if not phrase(words).length:
                found.append(_("“%(phrase)s” holds nothing to look for.") % {"phrase": words})
            elif term.group:
                owner = owners.setdefault((term.group, phrase(words).key), term.name)
                if owner != term.name:
                    message = _("“%(words)s” points to both %(one)s and its rival %(other)s.")
                    found.append(message % {"words": words, "one": owner, "other": term.name})
    return list(dict.fromkeys(found))


class _Names:
    """Says which names are no term or no group."""

    def __init__(self, vocabulary: Vocabulary, suite_terms: Sequence[Term]) -> None:
        self._vocabulary = vocabulary
        self._suite_terms = suite_terms

    def of_terms(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            if not self._vocabulary.term(name):
                message = _("There is no term “%(name)s”.") % {"name": name}
                terms = self._others(name)
                # Another name or a sign is best answered with the term that has it.
                owners = [term.name for term in terms if name in (*term.also, *term.signs)]
                yield with_suggestion(message, owners[0] if owners else name, (term.name for term in terms))

    def of_groups(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            if name not in self._vocabulary.groups:
                message = _("There is no group of terms “%(name)s”.") % {"name": name}
                terms = [term for term in self._others("") if term.group not in ("", name)]
                owners = [term.group for term in terms if name in term.names]
                yield with_suggestion(message, owners[0] if owners else name, (term.group for term in terms))

    def of_checks(self, checks: Iterable[Check]) -> Iterator[str]:
        for check in checks:
            yield from self.of_terms(check.terms())
            yield from self.of_groups(check.groups())

    def of_sets(self, names: Sequence[str]) -> Iterator[str]:
        yield from self.of_terms(names)
        for index, name in enumerate(names):
            for rival in self._vocabulary.rivals(name):
                if rival.name in names[index:]:
                    message = _("%(one)s and %(other)s are rivals, so only one of them can be set.")
                    yield message % {"one": name, "other": rival.name}

    def _others(self, name: str) -> list[Term]:
        return [term for term in (*self._vocabulary.terms, *self._suite_terms) if term.name != name]


def _of_turn(turn: Turn, names: _Names) -> Iterator[str]:
    if not turn.user.strip():
        yield _("The user says nothing.")
    yield from names.of_sets(turn.sets)
    yield from names.of_terms(turn.allows)
    yield from names.of_groups(turn.clears)
    yield from names.of_checks(turn.expect)
    for number, branch in enumerate(turn.branches, 1):
        yield from names.of_checks(branch.when)
        if any(any(check.properties()) for check in branch.when):
            message = _("Branch %(number)s depends on the judge. Only rules may choose a branch.")
            yield message % {"number": number}
