"""Reading all that claimed conversations need, so that playing them touches no database."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.db.models.functions import Coalesce

from cases.reasons import Reason
from runs.engine.played import PlayedTurn
from runs.engine.replay import Recording, inputs_of
from runs.models import Conversation, Run, Turn
from runs.models.conversations import RECORDED
from runs.worker.leases import Claim

_NEEDED = (
    *("run_id", "run_case_id", "source", "wording", "seed", "lease", "reserved", "attempt", "marks"),
    *("replayed", "replay_of_id", "end_reason"),
)


@dataclass(frozen=True)
class Job:
    run: Run
    row: Conversation
    history: list[PlayedTurn]
    recording: Recording | None  # Stands in for the assistant.


def load(claim: Claim, known: Mapping[int, Run]) -> list[Job]:
    claimed = Conversation.objects.filter(pk__in=claim.ids, lease=claim.lease).order_by("id")
    rows = list(claimed.only(*_NEEDED).annotate(to_play=Coalesce("script", "run_case__version__script")))
    runs = {**known, **_runs({row.run_id for row in rows if row.run_id} - set(known))}
    histories = _histories([row.pk for row in rows if row.marks])
    for row in rows:
        row.script = row.to_play
    recordings = _recordings([row for row in rows if row.replayed])
    jobs = []
    for row in rows:
        run = runs[row.run_id or 0]
        if row.marks and not run.assistant.settings_value().stateless:
            # The old session may have heard a turn that was never stored, so it cannot be trusted.
            row.attempt += 1
            claimed.filter(pk=row.pk).update(attempt=row.attempt, marks="", first_failed_turn=None)
            del histories[row.pk]
        jobs.append(Job(run, row, histories[row.pk], recordings.get(row.pk)))
    return jobs


def _runs(ids: Collection[int]) -> dict[int, Run]:
    return Run.objects.select_related("assistant__target", "judge__target", "simulator__target").in_bulk(ids)


def _histories(ids: Collection[int]) -> defaultdict[int, list[PlayedTurn]]:
    histories = defaultdict(list)
    for turn in Turn.objects.current().filter(conversation__in=ids).order_by("number"):
        histories[turn.conversation_id].append(turn.value())
    return histories


def _left_out(row: Conversation) -> Reason | None:
    return Reason.model_validate(row.end_reason) if row.end_reason else None


def _recordings(rows: Sequence[Conversation]) -> dict[int, Recording]:
    if not rows:
        return {}
    sources = Conversation.objects.filter(purged_at=None).select_related("run_case__version")
    earlier = sources.prefetch_related("turns").in_bulk(
        [row.replay_of_id for row in rows if row.replay_of_id]
    )
    brought = defaultdict(list)
    for turn in Turn.objects.filter(conversation__in=rows, attempt=RECORDED).order_by("number"):
        brought[turn.conversation_id].append(turn.value())
    return {
        row.pk: Recording(source.played_turns(), inputs_of(source.case_value()))
        if (source := earlier.get(row.replay_of_id))
        else Recording(brought[row.pk], inputs_of(row.case_value()), _left_out(row))
        for row in rows
    }
