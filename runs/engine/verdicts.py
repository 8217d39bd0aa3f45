"""From checks to conversations, cases and runs. Wrong, flaky and could-not-test stay apart."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import StrEnum

from cases.values import Verdict
from runs.engine.played import Ended, Played


class CaseStanding(StrEnum):
    """What a case means for its run, the most urgent first."""

    FAIL = "fail"
    FLAKY = "flaky"
    ERROR = "error"
    STILL_FAILING = "still_failing"  # Only checks that failed in the baseline too.
    KNOWN = "known"  # A known failure that still fails.
    MENDED = "mended"  # A known failure that passes.
    PASS = "pass"

    @property
    def blocks(self) -> bool:
        return self in (CaseStanding.FAIL, CaseStanding.FLAKY)


def conversation_verdict(played: Played) -> Verdict:
    """The verdict of a scripted conversation."""
    verdicts = {turn.verdict for turn in played.turns} | {result.verdict for result in played.overall}
    if Verdict.FAIL in verdicts:
        return Verdict.FAIL
    # A standing constraint alone proves nothing: "I don't know" keeps it.
    checked = any(result.check.decides and result.kind != "constraint" for result in played.results())
    if Verdict.ERROR in verdicts or played.ending.ended != Ended.SCRIPT_END or not checked:
        return Verdict.ERROR
    return Verdict.PASS


def case_verdict(conversations: Iterable[tuple[int, Verdict]]) -> Verdict:
    """The verdict of a case, from the wording and the verdict of each of its conversations."""
    by_wording: dict[int, set[Verdict]] = defaultdict(set)
    for wording, verdict in conversations:
        by_wording[wording].add(verdict)
    failed = [verdicts for verdicts in by_wording.values() if Verdict.FAIL in verdicts]
    if any(Verdict.PASS not in verdicts for verdicts in failed):
        return Verdict.FAIL
    if failed:
        return Verdict.FLAKY
    if not by_wording or any(Verdict.ERROR in verdicts for verdicts in by_wording.values()):
        return Verdict.ERROR
    return Verdict.PASS


def never_matched(of_each_reply: Iterable[Collection[str]]) -> list[str]:
    """The paths that found nothing in any reply. One answer may rightly have no sources, but hardly all."""
    replies = iter(of_each_reply)
    paths = list(dict.fromkeys(next(replies, ())))
    while paths and (unmatched := next(replies, None)) is not None:
        paths = [path for path in paths if path in unmatched]
    return paths


def run_verdict(standings: Iterable[CaseStanding], unmatched_paths: Collection[str] = ()) -> Verdict:
    """Known failures alone prove nothing, so some other case must have been tested."""
    present = set(standings)
    if any(standing.blocks for standing in present):
        return Verdict.FAIL
    if (
        unmatched_paths
        or CaseStanding.ERROR in present
        or present <= {CaseStanding.KNOWN, CaseStanding.MENDED}
    ):
        return Verdict.INCOMPLETE
    return Verdict.PASS
