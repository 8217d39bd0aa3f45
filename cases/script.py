"""The script as typed values: the one schema behind editor, files, API and storage."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from cases.checks.base import Check
from cases.checks.registry import AnyCheck
from cases.terms import Language, Term
from cases.values import Text, Value, Words

CASE_FILE_VERSION = 1

Id = Annotated[Words, Field(max_length=200)]


class Kind(StrEnum):
    QUESTION = "question"
    CONVERSATION = "conversation"


class Examples(Value):
    """Replies that a turn's checks should accept and reject."""

    right: tuple[Words, ...] = ()
    wrong: tuple[Words, ...] = ()


class Branch(Value):
    when: tuple[AnyCheck, ...]
    turns: tuple["Turn", ...]


class Turn(Value):
    user: Text  # Empty only in a draft.
    also_said: tuple[Words, ...] = ()
    means: Text = ""
    stands_alone: bool = False
    sets: tuple[Words, ...] = ()
    clears: tuple[Words, ...] = ()
    allows: tuple[Words, ...] = ()
    tool_results: dict[Words, Text] = {}  # By the tool's name.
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
    title: Text = ""
    goal: Text = ""
    tags: tuple[Id, ...] = ()
    known_failure: Text = ""
    language: Language | None = None  # None means the suite's, as for the terms.
    terms: tuple[Term, ...] | None = None
    always: tuple[AnyCheck, ...] = ()
    turns: tuple[Turn, ...]

    @property
    def kind(self) -> Kind:
        return Kind.CONVERSATION if len(list(walk(self.turns))) > 1 else Kind.QUESTION

    def checks(self) -> Iterator[Check]:
        """The checks that decide a verdict; a branch's conditions do not."""
        for _, turn in walk(self.turns):
            yield from turn.expect
        yield from self.always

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
    goal: Words
    persona: Text = ""
    facts: Text = ""  # What the user knows, and tells when asked.
    habits: tuple[Habit, ...] = ()
    language: Language | None = None
    terms: tuple[Term, ...] | None = None
    sets: tuple[Words, ...] = ()
    tool_results: dict[Words, Text] = {}
    max_turns: Annotated[int, Field(ge=1, le=100)] = 8
    reached_when: tuple[AnyCheck, ...] = ()


class CaseFile(Value):
    convlab: Literal[1]
    suite: Text = ""
    language: Language = "none"
    reference: Text = ""  # What the judge may hold replies against, such as a manual.
    small_talk: tuple[Words, ...] = ()  # Neutral turns for measuring how far a constraint holds.
    terms: tuple[Term, ...] = ()
    cases: tuple[Case, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
