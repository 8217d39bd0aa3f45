"""Which simulated conversations a person should read. What the simulator claims plays no part in it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from cases.checks.base import Check
from cases.checks.results import Result
from cases.script import Scenario
from cases.values import Verdict
from runs.engine.played import Ended, Played, PlayedTurn
from runs.engine.simulator_course import holds_throughout


class ReviewReason(StrEnum):
    CONSTRAINT_BROKEN = "constraint_broken"
    CONSTRAINT_UNSURE = "constraint_unsure"
    GOAL_UNCONFIRMED = "goal_unconfirmed"
    NO_CHECKS = "no_checks"
    SAMPLE = "sample"


@dataclass(frozen=True, slots=True)
class Triage:
    review_reason: str  # A `Why`, or "" for a conversation that is not queued.
    suspected_turn: int | None
    results: tuple[Result, ...]  # For each check of `reached_when`, the result that decides it.


def triage(scenario: Scenario, played: Played, *, seed: int, sample: float) -> Triage:
    """`sample` is the share of confirmed conversations that is queued all the same, drawn by the seed."""
    answered = [turn for turn in played.turns if turn.reply]
    results = tuple(result for check in scenario.reached_when if (result := _deciding(check, answered)))
    if played.ending.ended not in (Ended.USER_DONE, Ended.TURN_LIMIT):
        return Triage("", None, results)

    failed = played.first_failed_turn
    passed = sum(result.verdict == Verdict.PASS for result in (*results, *played.overall))
    confirmed = passed == len(scenario.checks())
    broken = [
        (result.unsure, turn.number)
        for turn in answered
        for result in turn.results
        if result.kind == "constraint" and result.verdict == Verdict.FAIL
    ]
    if broken:
        unsure, number = min(broken)
        reason = ReviewReason.CONSTRAINT_UNSURE if unsure else ReviewReason.CONSTRAINT_BROKEN
        return Triage(reason, number if not unsure and broken[0][0] else failed, results)
    if not confirmed:
        return Triage(ReviewReason.GOAL_UNCONFIRMED, failed or _last_request(answered), results)
    if not any(check.decides for check in scenario.checks()):
        return Triage(ReviewReason.NO_CHECKS, None, results)
    drawn = random.Random(f"sample {seed}").random() < sample
    return Triage(ReviewReason.SAMPLE if drawn else "", None, results)


def _deciding(check: Check, turns: Sequence[PlayedTurn]) -> Result | None:
    """The first result that settles the check; else one that could not be tested; else the last."""
    results = [result for turn in turns for result in (*turn.results, *turn.goal) if result.check == check]
    settles = Verdict.FAIL if holds_throughout(check) else Verdict.PASS
    ranked = (
        result for verdict in (settles, Verdict.ERROR) for result in results if result.verdict == verdict
    )
    return next(ranked, results[-1] if results else None)


def _last_request(turns: Sequence[PlayedTurn]) -> int | None:
    """The last turn, unless that is only the user's farewell."""
    if len(turns) > 1 and turns[-1].last and "?" not in turns[-1].user:
        return turns[-2].number
    return turns[-1].number if turns else None
