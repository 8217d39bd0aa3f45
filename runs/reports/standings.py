"""How a case stands in its run. Gates on files and stored gates both decide it here."""

from collections.abc import Sequence
from dataclasses import dataclass

from cases.values import Verdict
from runs.engine.verdicts import CaseStanding, case_verdict
from runs.reports.values import ConversationReport


@dataclass(frozen=True)
class Allowance:
    """What may fail in one case without blocking its run."""

    known_failure: bool = False

    def __bool__(self) -> bool:
        return self != Allowance()


def settle(conversations: Sequence[ConversationReport], allowance: Allowance) -> tuple[Verdict, CaseStanding]:
    verdict = case_verdict(
        (0 if conversation.unsaid else conversation.wording, conversation.verdict)
        for conversation in conversations
    )
    if not allowance.known_failure or verdict == Verdict.ERROR:
        return verdict, CaseStanding(verdict)
    if any(conversation.untested for conversation in conversations):
        return verdict, CaseStanding.ERROR  # What excuses a failure never excuses an error.
    return verdict, CaseStanding.MENDED if verdict == Verdict.PASS else CaseStanding.KNOWN


def telling(conversations: Sequence[ConversationReport], standing: CaseStanding) -> ConversationReport | None:
    """The conversation that best shows why a case stands as it does. None if all of them passed."""
    if standing == CaseStanding.ERROR:
        return next((conversation for conversation in conversations if conversation.untested), None)
    return next(
        (conversation for conversation in conversations if conversation.verdict == Verdict.FAIL), None
    )
