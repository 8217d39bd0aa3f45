"""Reading all that claimed conversations need, so that playing them touches no database."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models.functions import Coalesce

from runs.engine.played import PlayedTurn
from runs.models import Conversation, Run, Turn
from runs.worker.leases import Claim

_NEEDED = ("run_id", "run_case_id", "source", "wording", "seed", "lease", "reserved", "attempt", "marks")


@dataclass(frozen=True)
class Job:
    run: Run
    row: Conversation
    history: list[PlayedTurn]


def load(claim: Claim, known: Mapping[int, Run]) -> list[Job]:
    claimed = Conversation.objects.filter(pk__in=claim.ids, lease=claim.lease).order_by("id")
    rows = list(claimed.only(*_NEEDED).annotate(to_play=Coalesce("script", "run_case__version__script")))
    runs = {**known, **_runs({row.run_id for row in rows if row.run_id} - set(known))}
    histories = _histories([row.pk for row in rows if row.marks])
    jobs = []
    for row in rows:
        row.script = row.to_play
        run = runs[row.run_id or 0]
        if row.marks and not run.assistant.settings_value().stateless:
            # The old session may have heard a turn that was never stored, so it cannot be trusted.
            row.attempt += 1
            claimed.filter(pk=row.pk).update(attempt=row.attempt, marks="", first_failed_turn=None)
            del histories[row.pk]
        jobs.append(Job(run, row, histories[row.pk]))
    return jobs


def _runs(ids: Collection[int]) -> dict[int, Run]:
    return Run.objects.select_related("assistant__target", "judge__target", "simulator__target").in_bulk(ids)


def _histories(ids: Collection[int]) -> defaultdict[int, list[PlayedTurn]]:
    histories = defaultdict(list)
    for turn in Turn.objects.current().filter(conversation__in=ids).order_by("number"):
        histories[turn.conversation_id].append(turn.value())
    return histories
