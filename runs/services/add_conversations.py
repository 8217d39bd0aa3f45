"""Giving a run conversations to play: at its start, and in each further round of a diagnosis."""

from collections.abc import Iterable
from itertools import islice

from convlab.bulk_sql import insert_rows
from convlab.jobs.announce import announce
from runs.models import Conversation, Run

_BATCH = 1000


def add_conversations(run: Run, conversations: Iterable[Conversation]) -> None:
    """Give more work to a run that is new, or locked in this transaction."""
    remaining = iter(conversations)
    while rows := list(islice(remaining, _BATCH)):
        for row in rows:
            row.run_id, row.suite_id = run.pk, run.suite_id
        insert_rows(rows)
        run.total += len(rows)
    run.save(update_fields=["total"])
    if run.held_until is None:
        announce("runs.play")
