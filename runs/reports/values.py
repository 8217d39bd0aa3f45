"""What a report holds. These are the JSON report's keys, so none may be renamed or removed."""

from collections.abc import Iterator
from datetime import date, datetime
from operator import not_
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_serializer

from cases.checks.base import Passage
from cases.excuses import Excuse
from cases.script import Kind
from cases.transcript import Source, ToolCall, Usage
from cases.values import Verdict
from runs.engine.judge_trust import JudgeStanding
from runs.engine.verdicts import CaseStanding


class ReportPart(BaseModel):
    """Unknown keys are ignored, since a server may be newer than the command that reads its report."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class CheckReport(ReportPart):
    kind: str
    verdict: Verdict
    reason: str
    evidence: tuple[tuple[int, int], ...] = ()
    warning: bool = Field(default=False, exclude_if=lambda value: not value)  # A `warn` whose check failed.
    unsure: bool = Field(default=False, exclude_if=not_)  # It fails because the rules could not tell.
    by_judge: bool = Field(default=False, exclude_if=not_)  # They could not tell, and the judge decided.
    passages: tuple[Passage, ...] = Field(default=(), exclude_if=not_)  # What the judge saw of the reference.
    digest: str = Field(default="", exclude_if=not_)  # Of a check that failed: which one it is.
    excused: str | None = Field(default=None, exclude_if=not_)  # By a "known_failure" or the "baseline".


class RetrievalReport(ReportPart):
    finding: Literal["never_retrieved", "misused"]
    sentence: str


class TurnReport(ReportPart):
    number: int
    place: str = Field(default="", exclude_if=not_)  # In the script, where a branch makes that differ.
    user: str
    reply: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    sources: tuple[Source, ...] = ()
    sources_seen: bool = False  # Whether a path of the target led to them, so that none means none.
    fields: dict[str, JsonValue] = {}
    unmatched_paths: tuple[str, ...] = Field(default=(), exclude_if=not_)  # To sources and fields.
    retrieval: RetrievalReport | None = Field(default=None, exclude_if=lambda value: value is None)
    standing: tuple[str, ...] = ()
    verdict: Verdict | None = None
    error: str | None = None
    checks: tuple[CheckReport, ...] = ()
    seconds: float | None = None
    notes: tuple[str, ...] = ()

    @property
    def place_in_script(self) -> str:
        return self.place or str(self.number)


class DiagnosisReport(ReportPart):
    cause: str
    sentence: str


class ConversationReport(ReportPart):
    verdict: Verdict
    wording: int = 0  # 0 is the script as written.
    unsaid: bool = False  # The wording's branch was not taken, so this was the script as written.
    repeat: int = 1
    replayed: bool = False  # Its replies are those of an earlier run.
    first_failed_turn: int | None = None
    error: str | None = None  # Why it could not be tested to its end; a failed conversation can have one too.
    warning: str | None = Field(default=None, exclude_if=lambda value: value is None)  # Its session is open.
    variables: dict[str, str] = {}  # The case's, and those that the assistant's server added.
    usage: Usage = Usage()
    turns: tuple[TurnReport, ...] = ()
    overall: tuple[CheckReport, ...] = ()
    diagnosis: DiagnosisReport | None = Field(default=None, exclude_if=lambda value: value is None)

    @property
    def untested(self) -> bool:
        """In whole or in part."""
        return self.verdict == Verdict.ERROR or bool(self.error)

    @property
    def failure(self) -> TurnReport | None:
        """The turn of the `main_failure`."""
        return found[0] if (found := self.main_failure()) else None

    def failures(self) -> Iterator[tuple[TurnReport | None, CheckReport]]:
        """The failed checks with their turns. Those on the whole conversation have none."""
        for turn, checks in (*((turn, turn.checks) for turn in self.turns), (None, self.overall)):
            yield from ((turn, check) for check in checks if check.verdict == Verdict.FAIL)

    def main_failure(self) -> tuple[TurnReport | None, CheckReport] | None:
        """The first that blocks, or else the first."""
        return min(self.failures(), key=lambda failure: bool(failure[1].excused), default=None)

    def is_excused(self) -> bool:
        return all(check.excused for _turn, check in self.failures())


def _unrecorded_standing(case: dict[str, Any]) -> CaseStanding:
    """For the reports of 0.1.0."""
    if not case["known_failure"]:
        return CaseStanding(case["verdict"])
    if any(conversation.verdict == Verdict.ERROR for conversation in case["conversations"]):
        return CaseStanding.ERROR
    return CaseStanding.MENDED if case["verdict"] == Verdict.PASS else CaseStanding.KNOWN


class CaseReport(ReportPart):
    id: str
    verdict: Verdict
    kind: Kind
    title: str = ""
    goal: str = ""
    tags: tuple[str, ...] = ()
    known_failure: str = ""
    excuses: tuple[Excuse, ...] = Field(default=(), exclude_if=not_)
    until: date | None = Field(default=None, exclude_if=not_)
    expired: bool = Field(default=False, exclude_if=not_)  # The run began after `until`.
    newly_broken: bool = Field(default=False, exclude_if=not_)  # It passed in the stored gate before.
    warnings: tuple[str, ...] = ()  # Parts of a passing case that tested nothing, and what `warn` found.
    warned: tuple[str, ...] = Field(default=(), exclude_if=not_)  # Of those, what `warn` found.
    inputs: str = ""  # See `runs.engine.replay.inputs_of`.
    conversations: tuple[ConversationReport, ...] = ()
    standing: CaseStanding = Field(default_factory=_unrecorded_standing)

    @field_serializer("excuses")
    def _as_in_a_case_file(self, excuses: tuple[Excuse, ...]) -> list[dict[str, Any]]:
        return [excuse.dump() for excuse in excuses]

    def having(self, verdict: Verdict) -> list[ConversationReport]:
        return [conversation for conversation in self.conversations if conversation.verdict == verdict]


class About(ReportPart):
    """What is known of a run beside its cases."""

    suite: str
    target: str
    started_at: datetime
    seconds: float = 0
    judge: str = ""
    judge_standing: JudgeStanding | None = None  # If a verdict rests on the judge.
    judge_note: str = ""  # The same as a sentence, with its figures.
    label: str = ""
    repeats: int = 1
    need: int | None = None  # The repeats of a wording that must pass, if not all.
    baseline_from: datetime | None = None  # When the run began whose failures do not block.
    partial: bool = False
    replayed: bool = False
    replies_from: datetime | None = None  # When the reused replies were given.
    stopped: str | None = None  # Why the run ended early.
    unmatched_paths: tuple[str, ...] = Field(default=(), exclude_if=not_)  # In every one of its replies.
    warnings: tuple[str, ...] = ()  # Such as that the judge is not known to be any good.
    run: int | None = None  # The id of a stored run.
    url: str | None = None
    diagnosis_usage: Usage = Usage()
    unpriced: tuple[str, ...] = Field(default=(), exclude_if=not_)  # Targets that its cost leaves out.
