"""The script as typed values: the one schema behind editor, files, API and storage."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cases.checks.base import Check
from cases.checks.registry import AnyCheck
from cases.excuses import Day, Excuse
from cases.i18n import gettext as _
from cases.terms import Language, Reading, Term
from cases.values import Name, Text, Value, Words
from cases.variables import Variables

CASE_FILE_VERSION = 1

MAX_ID = 200
MAX_TEXT = 200_000  # Characters in one message.
MAX_REFERENCE = 2_000_000
MAX_TURNS = 500  # In one case, with those of its branches.
MAX_BRANCH_DEPTH = 8
MAX_CASES = 100_000  # In one file.

_DENIALS = {
    "",
    "false",
    "no",
    "n",
    "none",
    "null",
    "~",
    "0",
    "-",
    "–",
    "n/a",
    "#n/a",
    "#nv",
    "falsch",
    "nein",
}


def unless_denied(reason: str) -> str:
    """Taken as a reason, `known_failure: false` would excuse the very case that it means to hold."""
    return "" if reason.strip().casefold() in _DENIALS else reason


Id = Annotated[Words, Field(max_length=MAX_ID), AfterValidator(str.strip)]
_Message = Annotated[Text, Field(max_length=MAX_TEXT)]
_Wording = Annotated[Words, Field(max_length=MAX_TEXT)]


# A case's known-failure mark, which stands outside its frozen versions, when it has none.
UNMARKED: dict[str, Any] = {"known_failure": "", "excuses": (), "until": None}


class Kind(StrEnum):
    QUESTION = "question"
    CONVERSATION = "conversation"


class Examples(Value):
    """Replies that a turn's checks should accept and reject."""

    right: tuple[_Wording, ...] = ()
    wrong: tuple[_Wording, ...] = ()


class Branch(Value):
    when: tuple[AnyCheck, ...]
    turns: tuple["Turn", ...]


class Turn(Value):
    user: _Message  # Empty only in a draft.
    also_said: tuple[_Wording, ...] = ()
    means: _Message = ""
    stands_alone: bool = False
    sets: tuple[Name, ...] = ()
    clears: tuple[Name, ...] = ()
    allows: tuple[Name, ...] = ()
    tool_results: dict[Words, _Message] = {}  # By the tool's name.
    expect: tuple[AnyCheck, ...] = ()
    examples: Examples = Examples()
    branches: tuple[Branch, ...] = ()


def walk(turns: Sequence[Turn], prefix: str = "") -> Iterator[tuple[str, Turn]]:
    """Every turn with its place: "2" is the second turn, "2.1.3" the third turn of its first branch."""
    for number, turn in enumerate(turns, 1):
        place = f"{prefix}{number}"
        yield place, turn
        for index, branch in enumerate(turn.branches, 1):
            yield from walk(branch.turns, f"{place}.{index}.")


class Case(Value):
    id: Id
    title: _Message = ""
    goal: _Message = ""
    tags: tuple[Id, ...] = ()
    known_failure: Annotated[_Message, AfterValidator(unless_denied)] = ""
    excuses: tuple[Excuse, ...] = ()  # With none, any check of a known failure may fail.
    until: Day = None
    derived_from: tuple[
        Id, ...
    ] = ()  # The single questions that it was made from, in the order of its turns.
    derived_digests: tuple[Id, ...] = ()  # Of those questions as they then were.
    language: Language | None = None  # None means the suite's, as for the terms.
    terms: tuple[Term, ...] | None = None
    reading: Reading | None = None
    variables: Variables = {}
    always: tuple[AnyCheck, ...] = ()
    suite_always: bool = True  # Whether the suite's `always` is added to its own.
    overall: tuple[AnyCheck, ...] = ()  # Held once, to the whole conversation.
    turns: tuple[Turn, ...]

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        places = [place for place, _turn in walk(self.turns)]
        if len(places) > MAX_TURNS:
            raise ValueError(_("A case can have at most %(limit)s turns.") % {"limit": MAX_TURNS})
        if any(place.count(".") > 2 * MAX_BRANCH_DEPTH for place in places):
            raise ValueError(
                _("Branches can be nested at most %(limit)s deep.") % {"limit": MAX_BRANCH_DEPTH}
            )
        return self

    @model_validator(mode="after")
    def _limits_have_a_mark(self) -> Self:
        if (self.excuses or self.until) and not self.known_failure:
            raise ValueError(
                _("“excuses” and “until” limit a “known_failure”. Give its reason, or remove them.")
            )
        return self

    @property
    def mark(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in UNMARKED}

    @property
    def kind(self) -> Kind:
        return Kind.CONVERSATION if len(list(walk(self.turns))) > 1 else Kind.QUESTION

    def checks(self) -> Iterator[Check]:
        """The checks that replies are held to; a branch's conditions are none."""
        for _place, turn in walk(self.turns):
            yield from turn.expect
        yield from self.always
        yield from self.overall

    @property
    def needs_judge(self) -> bool:
        return any(any(check.properties()) for check in self.checks())


class Habit(StrEnum):
    SAYS_ONCE = "says_once"
    REFERS_BACK = "refers_back"
    DIGRESSES = "digresses"
    CHANGES_MIND = "changes_mind"
    TERSE = "terse"


class Scenario(Value):
    id: Id
    goal: _Wording
    persona: _Message = ""
    facts: _Message = ""  # What the user knows, and tells when asked.
    habits: tuple[Habit, ...] = ()
    language: Language | None = None
    terms: tuple[Term, ...] | None = None
    reading: Reading | None = None
    variables: Variables = {}
    sets: tuple[Name, ...] = ()
    tool_results: dict[Words, _Message] = {}
    max_turns: Annotated[int, Field(ge=1, le=100)] = 8
    reached_when: tuple[AnyCheck, ...] = ()
    overall: tuple[AnyCheck, ...] = ()  # Held once, to the whole conversation.

    def checks(self) -> tuple[Check, ...]:
        return (*self.reached_when, *self.overall)


class SuiteDefaults(Value):
    """What a suite gives its cases and scenarios, and a frozen version embeds; see `cases.resolve`."""

    language: Language = "none"
    reading: Reading = "literal"
    variables: Variables = {}
    terms: tuple[Term, ...] = ()
    always: tuple[AnyCheck, ...] = ()


class CaseFile(Value):
    convlab: Literal[1]
    suite: Text = ""
    base: Annotated[Text, Field(max_length=64)] = ""  # Names the export that the file was made from.
    language: Language = "none"
    reading: Reading = "literal"
    variables: Variables = {}
    # What the judge may hold replies against, such as a manual.
    reference: Annotated[Text, Field(max_length=MAX_REFERENCE)] = ""
    small_talk: tuple[Words, ...] = ()  # Neutral turns for measuring how far a constraint holds.
    terms: tuple[Term, ...] = ()
    always: tuple[AnyCheck, ...] = ()
    cases: Annotated[tuple[Case, ...], Field(max_length=MAX_CASES)] = ()
    scenarios: Annotated[tuple[Scenario, ...], Field(max_length=MAX_CASES)] = ()

    def defaults(self) -> SuiteDefaults:
        return SuiteDefaults(**{name: getattr(self, name) for name in SuiteDefaults.model_fields})
