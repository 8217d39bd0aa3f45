"""The small interface that every kind of check shares."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar

from cases.checks.vocabulary import Span, Vocabulary
from cases.reasons import Reason
from cases.transcript import Reply
from cases.values import Value, Verdict


class CheckInput(StrEnum):
    """What a form asks for to fill in a check's value."""

    PHRASES = "phrases"
    TERM = "term"
    GROUP = "group"
    TEXT = "text"
    NUMBER = "number"
    YES_NO = "yes_no"
    TOOL_CALL = "tool_call"
    TOOLS = "tools"
    SOURCE = "source"
    FIELD = "field"
    NOTHING = "nothing"
    CHECK = "check"
    CHECKS = "checks"


class Passage(Value):
    """A part of a long reference that the judge was shown."""

    start: int
    end: int
    line: int
    opening: str


class Outcome(Value):
    verdict: Verdict
    reason: Reason
    evidence: tuple[Span, ...] = ()  # Places in the reply's text.
    warning: bool = False  # It passes, but only because it is a warning.
    questions: tuple[str, ...] = ()  # It fails, but only because the rules were unsure of these properties.
    by_judge: bool = False  # The rules were unsure, and the judge decided.
    notes: tuple[Reason, ...] = ()  # What the judge's server refused, such as temperature 0.
    passages: tuple[Passage, ...] = ()  # Empty where the judge had the whole reference.
    uncovered: bool = False  # It fails on a claim that those passages say nothing of.

    @property
    def unsure(self) -> bool:
        return bool(self.questions) and self.verdict == Verdict.FAIL  # A warning passes all the same.


@dataclass(frozen=True, slots=True)
class Context:
    """What a check may know beside the reply."""

    vocabulary: Vocabulary
    standing: tuple[str, ...] = ()  # Terms that stand as constraints.
    settled: frozenset[str] = frozenset()  # Groups that the user has set or pointed to since their clearing.
    allows: tuple[str, ...] = ()
    judged: Mapping[str, Outcome] = field(default_factory=dict)  # The judge's answer for each property.


class Check(Value):
    """One expected property of a reply, written `{kind: value}`."""

    kind: ClassVar[str]
    label: ClassVar[str]  # The kind in plain words, marked with gettext_noop.
    help: ClassVar[str]  # When a reply passes, marked likewise.
    input: ClassVar[CheckInput]
    reads_text: ClassVar[bool] = True  # False if it needs a judge, a clock or anything else beside the text.
    decides: ClassVar[bool] = True  # False if it is no part of a verdict.

    value: Any

    def test(self, reply: Reply, context: Context) -> Outcome:
        raise NotImplementedError

    def describe(self) -> str:
        """The check as a sentence in the reader's language: "Must be about Classic"."""
        raise NotImplementedError

    def properties(self) -> Iterator[str]:
        """What the judge must have been asked before `test`; nothing for a rule."""
        return iter(())

    def properties_for(self, reply: Reply) -> Iterator[str]:
        """The same for one reply, which may make some needless or call for others."""
        return self.properties()

    def terms(self) -> Iterator[str]:
        """Names that must be terms."""
        return iter(())

    def groups(self) -> Iterator[str]:
        """Names that must be groups."""
        return iter(())

    def phrases(self) -> Iterator[str]:
        """Texts that stand for a term if they are one's name."""
        return iter(())

    def leaves(self) -> Iterator["Check"]:
        """The check itself or, for one that holds others, those at the bottom."""
        yield self

    def mapped(self, change: Callable[["Check"], "Check"]) -> "Check":
        """The check with each of its leaves changed."""
        return change(self)

    def written(self) -> dict[str, Any]:
        return {self.kind: self.model_dump(mode="json", by_alias=True)["value"]}


def rules_among(checks: Iterable[Check]) -> tuple[Check, ...]:
    """Those that need no judge."""
    return tuple(check for check in checks if not any(check.properties()))
