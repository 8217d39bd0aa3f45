"""Langfuse's traces and observations, as its pages, its API and its scheduled export write them."""

from collections.abc import Iterator
from typing import Any

from cases.formats.chats.dialogue import moment
from cases.formats.fields import as_list, field, text_field
from cases.formats.traces.assembly import Step
from cases.i18n import gettext_noop

NAME = "Langfuse"
NO_MESSAGES = gettext_noop(
    "No trace holds the messages of a conversation. Export the input and the output too, and see that they "
    "hold what the user and the assistant said."
)

_TIMES = ("timestamp", "startTime", "start_time")
_OWNERS = ("sessionId", "session_id", "traceId", "trace_id", "projectId", "project_id")


def fits(record: dict[str, Any]) -> bool:
    return _is_row(record) or _is_row(record.get("trace"))


def _is_row(row: Any) -> bool:
    if not (isinstance(row, dict) and "id" in row and "input" in row and "output" in row):
        return False
    return "messages" not in row and not (row.keys().isdisjoint(_TIMES) or row.keys().isdisjoint(_OWNERS))


def calls(record: dict[str, Any]) -> Iterator[tuple[Step, Any, Any]]:
    """Each trace and observation with its input and output."""
    rows = [record, record.get("trace"), *as_list(record.get("observations"))]
    for row in filter(_is_row, rows):
        time = text_field(row, "start_time") or text_field(row, "timestamp")
        start = moment(time).timestamp() if time else 0
        step = Step(
            text_field(row, "trace_id") or text_field(row, "id"), text_field(row, "session_id"), start
        )
        kind, asked, answered = text_field(row, "type").upper(), field(row, "input"), field(row, "output")
        if kind == "GENERATION":
            yield step, asked, answered
        elif kind in ("", "SPAN", "AGENT", "CHAIN") and not text_field(row, "parent_observation_id"):
            # Beside a trace's own row, spans without a parent are only its steps.
            yield step._replace(depth=1 if kind else 0), asked, answered
        else:
            yield step, None, None
