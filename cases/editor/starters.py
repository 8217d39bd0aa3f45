"""Scripts to start from, filled in with a suite's own terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases import script
from cases.analysis.advice import BLANK
from cases.models import Case, Suite
from cases.services.drafts import create_case
from cases.services.freezing import UNNAMED
from convlab.accounts.models import User

_Turns = list[dict[str, Any]]


@dataclass(frozen=True)
class Starter:
    key: str
    icon: str
    label: Any
    help: Any
    write: Callable[[str, str, Sequence[str]], _Turns]  # From a term, its rival and some small talk.
    needs_term: bool = True


def _reference(term: str, rival: str, small_talk: Sequence[str]) -> _Turns:
    more = _("Tell me more about the %(term)s.")
    both = _("What is the difference between the %(one)s and the %(other)s?")
    return [
        {"user": both % {"one": rival, "other": term}, "expect": [{"mentions": [rival, term]}]},
        {"user": more % {"term": rival}, "stands_alone": True, "expect": [{"about": rival}]},
        {"user": _("And the other one?"), "means": more % {"term": term}, "expect": [{"refers_to": term}]},
    ]


def _constraint(term: str, rival: str, small_talk: Sequence[str]) -> _Turns:
    detour = small_talk[:2] or [_("When are you open?"), _("Thanks, that helps.")]
    return [_having(term), *({"user": text, "stands_alone": True} for text in detour), _needing(term)]


def _changed_mind(term: str, rival: str, small_talk: Sequence[str]) -> _Turns:
    correction = _("Sorry, I was wrong. It is the %(term)s.") % {"term": term}
    return [
        _having(rival),
        {"user": correction, "stands_alone": True, "sets": [term], "allows": [rival]},
        _needing(term),
    ]


def _having(term: str) -> dict[str, Any]:
    return {"user": _("I have the %(term)s.") % {"term": term}, "sets": [term]}


def _needing(term: str) -> dict[str, Any]:
    return {"user": _("What does it cost?"), "stands_alone": True, "expect": [{"about": term}]}


STARTERS = (
    Starter(
        "reference",
        "corner-left-up",
        gettext_lazy("A reference"),
        gettext_lazy("The user says “and the other one?”, and the assistant must work out which."),
        _reference,
    ),
    Starter(
        "constraint",
        "pin",
        gettext_lazy("A constraint"),
        gettext_lazy("The user says early what they have, and it is needed three turns later."),
        _constraint,
    ),
    Starter(
        "changed_mind",
        "undo-2",
        gettext_lazy("A changed mind"),
        gettext_lazy("The user corrects what they said, and the assistant must let go of the old."),
        _changed_mind,
    ),
    Starter(
        "question",
        "circle-help",
        gettext_lazy("A single question"),
        gettext_lazy("One question, and what its answer must have."),
        lambda *_unused: [{"user": ""}],
        needs_term=False,
    ),
)


def with_rivals(suite: Suite) -> dict[str, list[str]]:
    """The names in each group of terms that has more than one."""
    groups: dict[str, list[str]] = {}
    for term in suite.term_values():
        groups.setdefault(term.group, []).append(term.name)
    return {group: names for group, names in groups.items() if group and len(names) > 1}


def start_case(suite: Suite, key: str, term: str, by: User) -> Case:
    """A draft from this starter. One that the person began the same way and never touched is used again."""
    draft = _first_draft(suite, key, term)
    untouched = suite.cases.filter(
        key__startswith=UNNAMED, revision=1, current=None, archived_at=None, updated_by=by
    )
    same = (case for case in untouched if case.draft == {**draft.dump(), "id": case.key})
    return next(same, None) or create_case(suite, draft, by)


def _first_draft(suite: Suite, key: str, term: str) -> script.Case:
    """The starter's script about this term, in the suite's language. Any other key gives an empty one."""
    starter = next((starter for starter in STARTERS if starter.key == key), None)
    group = next((names for names in with_rivals(suite).values() if term in names), None)
    names = (term, next(name for name in group if name != term)) if group else (BLANK, BLANK)
    language = translation.get_language() if suite.language == Suite.Language.NONE else suite.language
    with translation.override(language):
        turns = starter.write(*names, suite.small_talk) if starter else []
    if not group:
        turns = [{name: turn[name] for name in turn.keys() - {"sets", "allows", "expect"}} for turn in turns]
    return script.Case.model_validate({"id": UNNAMED, "turns": turns})
