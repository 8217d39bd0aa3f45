"""How a case stands in its run. Gates on files and stored gates both decide it here."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from cases.excuses import OVERALL, Excuse, excuses_for
from cases.values import Verdict
from runs.engine.verdicts import CaseStanding, case_verdict
from runs.reports.baseline import has_failed
from runs.reports.values import CheckReport, ConversationReport

_FAILING = (Verdict.FAIL, Verdict.FLAKY)


@dataclass(frozen=True)
class Allowance:
    """What may fail in one case without blocking its run."""

    known_failure: str = ""
    excuses: Sequence[Excuse] = ()
    until: date | None = None
    day: date = date.max  # When the run began.
    repeats: int = 1
    need: int | None = None  # The repeats that must pass, if not all.
    failed_before: Collection[str] = ()  # In the baseline; see `runs.reports.baseline`.

    @property
    def expired(self) -> bool:
        return self.until is not None and self.until < self.day

    @property
    def known(self) -> bool:
        return bool(self.known_failure) and not self.expired

    def __bool__(self) -> bool:
        return bool(self.known_failure or self.need or self.failed_before)

    def applied_to(self, conversation: ConversationReport) -> ConversationReport:
        """The conversation with `excused` set on each failed check that does not block."""
        # An excuse that has ended blocks again, even though the baseline will have the same failure.
        if conversation.verdict != Verdict.FAIL or not self or self.expired:
            return conversation
        turns = tuple(
            turn.model_copy(update={"checks": self._excused(turn.place_in_script, turn.number, turn.checks)})
            for turn in conversation.turns
        )
        overall = self._excused(OVERALL, 0, conversation.overall)
        return conversation.model_copy(update={"turns": turns, "overall": overall})

    def _excused(self, place: str, number: int, checks: Sequence[CheckReport]) -> tuple[CheckReport, ...]:
        marked = []
        for check, named in zip(checks, excuses_for(place, (check.kind for check in checks)), strict=True):
            by = None
            if check.verdict == Verdict.FAIL:
                if self.known and (not self.excuses or any(excuse.covers(named) for excuse in self.excuses)):
                    by = "known_failure"
                elif has_failed(self.failed_before, place, number, check):
                    by = "baseline"
            marked.append(check.model_copy(update={"excused": by}) if by else check)
        return tuple(marked)


def settle(conversations: Sequence[ConversationReport], allowance: Allowance) -> tuple[Verdict, CaseStanding]:
    """The allowance must have been `applied_to` the conversations."""
    verdict = _verdict(conversations, allowance)
    standing = CaseStanding.MENDED if allowance.known_failure else CaseStanding.PASS
    if verdict in _FAILING:
        if _verdict(conversations, allowance, "known_failure") not in _FAILING:
            standing = CaseStanding.KNOWN
        elif _verdict(conversations, allowance, "known_failure", "baseline") not in _FAILING:
            standing = CaseStanding.STILL_FAILING
        else:
            return verdict, CaseStanding(verdict)
    if verdict == Verdict.ERROR or any(conversation.untested for conversation in conversations):
        # What excuses a failure never excuses an error.
        return Verdict.ERROR if verdict == Verdict.PASS else verdict, CaseStanding.ERROR
    return verdict, standing


def _verdict(conversations: Sequence[ConversationReport], allowance: Allowance, *excused: str) -> Verdict:
    """The case's verdict, where a try passes if all that it failed is excused in one of these ways."""
    tries: dict[int, list[Verdict]] = defaultdict(list)
    for conversation in conversations:
        ways = {check.excused for _turn, check in conversation.failures()}
        verdict = Verdict.PASS if ways and ways.issubset(excused) else conversation.verdict
        tries[0 if conversation.unsaid else conversation.wording].append(verdict)
    spare = allowance.repeats - (allowance.need or allowance.repeats)
    for verdicts in tries.values():
        # As a share, since a wording in a branch may have been said in only some of its tries.
        if verdicts.count(Verdict.FAIL) * allowance.repeats <= spare * len(verdicts):
            verdicts[:] = [verdict for verdict in verdicts if verdict != Verdict.FAIL]
    return case_verdict((wording, verdict) for wording, verdicts in tries.items() for verdict in verdicts)


def telling(conversations: Sequence[ConversationReport], standing: CaseStanding) -> ConversationReport | None:
    """The conversation that best shows why a case stands as it does. None if all of them passed."""
    if standing == CaseStanding.ERROR:
        return next((conversation for conversation in conversations if conversation.untested), None)
    failed = [conversation for conversation in conversations if conversation.verdict == Verdict.FAIL]
    return min(failed, key=ConversationReport.is_excused, default=None)
