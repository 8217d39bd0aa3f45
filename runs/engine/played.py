"""What the loop makes: turns with their results, and how the conversation ended."""

from enum import StrEnum

from cases.checks.results import Result
from cases.checks.retrieval import Retrieval
from cases.reasons import Reason
from cases.transcript import NO_USAGE, Exchange, Usage
from cases.values import Value, Verdict


class Ended(StrEnum):
    SCRIPT_END = "script_end"
    USER_DONE = "user_done"
    TURN_LIMIT = "turn_limit"
    SIMULATOR_FAULT = "simulator_fault"
    TARGET_ERROR = "target_error"
    NOT_RECORDED = "not_recorded"  # In a replay, the earlier replies do not answer it.
    STOPPED = "stopped"  # Cancelled, capped, or given up by the workers.


class Ending(Value):
    ended: Ended
    reason: Reason | None = None
    # What a simulated user spent on an answer that became no turn, or the judge on `overall`.
    usage: Usage = NO_USAGE


class PlayedTurn(Exchange):
    number: int
    place: str = ""  # Where the turn stands in its script; see `cases.script.walk`.
    sets: tuple[str, ...] = ()
    clears: tuple[str, ...] = ()
    standing: tuple[str, ...] = ()
    last: bool = False  # A simulated user said that it was done with this message.
    plain: bool = False  # A simulated user's model missed this step, so it has plain wording.
    error: Reason | None = None
    results: tuple[Result, ...] = ()
    retrieval: Retrieval | None = None  # What the sources say about a failure.
    goal: tuple[Result, ...] = ()  # How near a scenario's goal is; no part of the verdict.
    overhead: Usage = NO_USAGE  # What the judge, the simulated user and an unusable reply cost.

    @property
    def verdict(self) -> Verdict | None:
        """None where nothing was checked."""
        verdicts = {result.verdict for result in self.results if result.check.decides}
        if Verdict.FAIL in verdicts:
            return Verdict.FAIL
        if self.error or Verdict.ERROR in verdicts:
            return Verdict.ERROR
        return Verdict.PASS if verdicts else None

    @property
    def unsure(self) -> bool:
        """Whether it fails only because the rules could not tell."""
        failed = [result for result in self.results if result.verdict == Verdict.FAIL]
        return bool(failed) and all(result.unsure for result in failed)

    @property
    def spent(self) -> Usage:
        return self.reply.usage + self.overhead if self.reply else self.overhead


class Played(Value):
    turns: tuple[PlayedTurn, ...]
    ending: Ending
    warning: Reason | None = None  # The session could not be closed.
    overall: tuple[Result, ...] = ()  # Of the checks on the whole conversation, if it came to its end.

    def results(self) -> list[Result]:
        return [*(result for turn in self.turns for result in turn.results), *self.overall]

    @property
    def first_failed_turn(self) -> int | None:
        """None also where only a check on the whole conversation failed."""
        return next((turn.number for turn in self.turns if turn.verdict == Verdict.FAIL), None)
