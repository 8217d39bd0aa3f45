"""From checks to conversations, cases and runs. Wrong, flaky and could-not-test stay apart."""

from collections import defaultdict
from collections.abc import Iterable

from cases.values import Verdict
from runs.engine.played import Ended, Played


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


def run_verdict(blocking: Iterable[Verdict], *, any_error: bool) -> Verdict:
    """The verdict of a run, from its cases that are no known failure and whether any conversation erred."""
    verdicts = set(blocking)
    if verdicts & {Verdict.FAIL, Verdict.FLAKY}:
        return Verdict.FAIL
    if any_error or verdicts != {Verdict.PASS}:
        return Verdict.INCOMPLETE
    return Verdict.PASS
