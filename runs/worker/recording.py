"""Storing what was played, in batches, if the lease still holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from cases.reasons import Reason
from cases.transcript import Usage
from convlab.bulk_sql import insert_rows, update_rows
from runs.engine.caps import FAILED_FAST, Caps
from runs.engine.played import PlayedTurn
from runs.models import Conversation, Run, Turn
from runs.services.finish_run import count_done, lock_runs, stop_run

_PROGRESS = ("marks", "first_failed_turn", "reserved")  # Whatever has progress has begun.
_ENDING = (
    *_PROGRESS,
    *("state", "lease", "verdict", "ended", "end_reason", "warning", "overall"),
    *("simulator_prompt", "goal_results", "review_reason", "suspected_turn"),
)


@dataclass
class UnstoredProgress:
    """What has happened in one conversation since it was last stored."""

    claimed: Conversation
    turns: list[PlayedTurn] = field(default_factory=list)
    ending: dict[str, Any] | None = None  # The fields that a finished conversation gets.
    spent: Usage = field(default_factory=Usage)  # Beside the turns.


def record(batch: Sequence[UnstoredProgress]) -> bool:
    """Store the batch, and return whether that took a run to its cap, or to the failure that ends it.

    It is safe to call again with the same batch, as after a connection that broke during the commit.
    """
    with transaction.atomic():
        runs = lock_runs(progress.claimed.run_id for progress in batch if progress.claimed.run_id)
        stored = Conversation.objects.filter(pk__in=[progress.claimed.pk for progress in batch])
        state = {row[0]: row[1:] for row in stored.values_list("id", "lease", "marks", "first_failed_turn")}
        turns: list[Turn] = []
        going: list[Conversation] = []
        finished: dict[int, list[Conversation]] = defaultdict(list)
        for progress in batch:
            row = progress.claimed
            lease, marks, first_failed_turn = state[row.pk]
            if lease != row.lease or row.run_id is None:
                continue
            now = Conversation(
                pk=row.pk,
                run_case_id=row.run_case_id,
                attempt=row.attempt,
                marks=marks,
                first_failed_turn=first_failed_turn,
                **(progress.ending or {}),
            )
            fresh = [turn for turn in progress.turns if turn.number > len(marks)]
            turns += [Turn.of(now, turn) for turn in fresh]
            _spend(runs[row.run_id], [progress.spent, *(turn.spent for turn in fresh)])
            (finished[row.run_id] if progress.ending else going).append(now)
        insert_rows(turns)
        update_rows(going, _PROGRESS)
        for run in runs.values():
            rows = finished[run.pk]
            update_rows(rows, _ENDING)
            count_done(run, len(rows), {row.run_case_id for row in rows if row.run_case_id})
    capped = {run_id: reason for run in runs.values() for run_id, reason in _capped(run)}
    for run_id, reason in capped.items():
        stop_run(run_id, reason)
    return bool(capped)


def _spend(run: Run, amounts: Sequence[Usage]) -> None:
    for amount in amounts:
        run.tokens_in += amount.tokens_in
        run.tokens_out += amount.tokens_out
        run.cost += amount.cost


def _capped(run: Run) -> Iterator[tuple[int, Reason]]:
    if run.fail_fast and run.cases.blocking().exists():
        yield run.pk, FAILED_FAST()
    if reason := Caps(tokens=run.token_cap, cost=run.cost_cap).reached(run.spent):
        yield run.pk, reason
    if run.campaign and run.campaign.cost_cap:
        costs = dict(run.campaign.runs.values_list("id", "cost"))
        if reason := Caps(cost=run.campaign.cost_cap).reached(Usage(cost=sum(costs.values()))):
            yield from ((run_id, reason) for run_id in costs)
