"""A simulation as JSON data. Scripts rely on these keys, so none may be renamed or removed."""

from typing import Any

from cases.checks.results import Result
from cases.transcript import variables_of
from runs.models import Conversation, Run
from runs.reports.build import conversation_report


def conversation_reports(run: Run) -> list[dict[str, Any]]:
    rows = run.conversations.select_related("scenario").prefetch_related("turns").order_by("id")
    return [_report(row) for row in rows.iterator(200)]


def goal_results(conversation: Conversation) -> list[Result]:
    """Of all the scenario's checks."""
    if conversation.goal_results is None:
        return []
    return [*map(Result.model_validate, conversation.goal_results), *conversation.overall_results()]


def _written(result: Result) -> dict[str, str]:
    return {"kind": result.kind, "verdict": result.verdict, "reason": str(result)}


def _report(row: Conversation) -> dict[str, Any]:
    played = row.played()
    return {
        "id": row.pk,
        "scenario": row.scenario and row.scenario.key,
        "seed": row.seed,
        "variables": variables_of(played.turns),
        "ended": played.ending.ended,
        "reason": played.ending.reason and str(played.ending.reason),
        "warning": played.warning and str(played.warning),
        "plain_turns": [turn.number for turn in played.turns if turn.plain],
        "queued": bool(row.review_reason),
        "queued_because": row.review_reason or None,
        "suspected_turn": row.suspected_turn,
        "reached_when": [_written(Result.model_validate(data)) for data in row.goal_results or ()],
        "overall": list(map(_written, played.overall)),
        "turns": [turn.model_dump(mode="json") for turn in conversation_report(played, 0, row.repeat).turns],
    }
