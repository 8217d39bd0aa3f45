"""What a report holds. These are the JSON report's keys, so none may be renamed or removed."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from cases.script import Kind
from cases.transcript import ToolCall, Usage
from cases.values import Verdict


class ReportPart(BaseModel):
    """Unknown keys are ignored, since a server may be newer than the command that reads its report."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class CheckReport(ReportPart):
    kind: str
    verdict: Verdict
    reason: str
    evidence: tuple[tuple[int, int], ...] = ()
    warning: bool = Field(default=False, exclude_if=lambda value: not value)  # A `warn` whose check failed.


class TurnReport(ReportPart):
    number: int
    user: str
    reply: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    standing: tuple[str, ...] = ()
    verdict: Verdict | None = None
    error: str | None = None
    checks: tuple[CheckReport, ...] = ()
    seconds: float | None = None
    notes: tuple[str, ...] = ()


class DiagnosisReport(ReportPart):
    cause: str
    sentence: str


class ConversationReport(ReportPart):
    verdict: Verdict
    wording: int = 0  # 0 is the script as written.
    unsaid: bool = False  # The wording's branch was not taken, so this was the script as written.
    repeat: int = 1
    first_failed_turn: int | None = None
    error: str | None = None  # Why it could not be tested to its end; a failed conversation can have one too.
    usage: Usage = Usage()
    turns: tuple[TurnReport, ...] = ()
    overall: tuple[CheckReport, ...] = ()
    diagnosis: DiagnosisReport | None = Field(default=None, exclude_if=lambda value: value is None)

    @property
    def failure(self) -> TurnReport | None:
        return self.turns[self.first_failed_turn - 1] if self.first_failed_turn else None


class CaseStanding(StrEnum):
    """What a case means for its run, the most urgent first."""

    FAIL = "fail"
    FLAKY = "flaky"
    ERROR = "error"
    KNOWN = "known"  # A known failure that still fails.
    MENDED = "mended"  # A known failure that passes.
    PASS = "pass"


class CaseReport(ReportPart):
    id: str
    verdict: Verdict
    kind: Kind
    title: str = ""
    goal: str = ""
    tags: tuple[str, ...] = ()
    known_failure: str = ""
    warnings: tuple[str, ...] = ()  # Parts of a passing case that tested nothing, and what `warn` found.
    conversations: tuple[ConversationReport, ...] = ()

    def having(self, verdict: Verdict) -> list[ConversationReport]:
        return [conversation for conversation in self.conversations if conversation.verdict == verdict]

    @property
    def standing(self) -> CaseStanding:
        if not self.known_failure:
            return CaseStanding(self.verdict)
        if self.having(Verdict.ERROR):
            return CaseStanding.ERROR  # It leaves the run incomplete like any other.
        return CaseStanding.MENDED if self.verdict == Verdict.PASS else CaseStanding.KNOWN


class About(ReportPart):
    """What is known of a run beside its cases."""

    suite: str
    target: str
    started_at: datetime
    seconds: float = 0
    judge: str = ""
    label: str = ""
    repeats: int = 1
    partial: bool = False
    stopped: str | None = None  # Why the run ended early.
    warnings: tuple[str, ...] = ()  # Such as that the judge is not known to be any good.
    run: int | None = None  # The id of a stored run.
    url: str | None = None
    diagnosis_usage: Usage = Usage()
