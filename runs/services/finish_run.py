"""From finished conversations to the verdicts of their cases and their run.

Whoever changes a run's conversations locks the run first, so counts are exact and nobody deadlocks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Case, Q, Value, When
from django.utils import timezone

from cases.reasons import Reason
from cases.values import Verdict
from convlab.bulk_sql import batches, update_rows
from runs.engine.played import Ended
from runs.engine.scripted import went_unsaid
from runs.engine.verdicts import case_verdict, run_verdict
from runs.models import Conversation, Run, RunCase
from runs.services.diagnoses.advance import advance

_WORST_FIRST = (Verdict.FAIL, Verdict.ERROR, Verdict.PASS)


def lock_runs(ids: Iterable[int]) -> dict[int, Run]:
    locked = Run.objects.select_for_update(no_key=True).filter(pk__in=set(ids)).order_by("id")
    return {run.pk: run for run in locked.defer("reference")}


@transaction.atomic
def stop_run(run_id: int, reason: Reason) -> None:
    """End a run now. It needs no worker: those that hold its conversations find their leases gone."""
    run = lock_runs([run_id])[run_id]
    if run.finished_at is None:
        run.stopped = reason.dump()
        run.save(update_fields=["stopped"])
        give_up(run, ~Q(state=Conversation.State.DONE), reason)


def give_up(run: Run, which: Q, reason: Reason) -> None:
    """End some unfinished conversations of a locked run where they are."""
    rows = run.conversations.filter(which)
    case_ids = set(rows.exclude(run_case=None).values_list("run_case_id", flat=True))
    count = rows.update(
        state=Conversation.State.DONE,
        lease=None,
        ended=Ended.STOPPED,
        end_reason=reason.dump(),
        verdict=Case(
            When(~Q(source=Conversation.Source.SCRIPTED), then=Value("")),
            When(first_failed_turn=None, then=Value(Verdict.ERROR.value)),
            default=Value(Verdict.FAIL.value),
        ),
    )
    count_done(run, count, case_ids)


def count_done(run: Run, count: int, case_ids: Collection[int]) -> None:
    """Take note that some conversations of a locked run are done, and store what it has spent."""
    run.done += count
    run.save(update_fields=["done", "tokens_in", "tokens_out", "cost"])
    for batch in batches(list(case_ids)):
        _settle_cases(batch)
    finish_if_done(run)


def finish_if_done(run: Run) -> None:
    if run.finished_at or run.done < run.total:
        return
    if run.kind == Run.Kind.TRIAL and _goes_on(run):
        return
    if run.kind != Run.Kind.SIMULATION:
        blocking = run.cases.filter(known_failure="").values_list("verdict", flat=True).distinct()
        any_error = run.conversations.filter(verdict=Verdict.ERROR).exists()
        run.verdict = run_verdict(map(Verdict, blocking), any_error=any_error)
    run.finished_at = timezone.now()
    run.save(update_fields=["verdict", "finished_at"])


def _goes_on(run: Run) -> bool:
    advance(run)
    return run.done < run.total


def _settle_cases(ids: Collection[int]) -> None:
    by_case = defaultdict(list)
    fields = ("id", "run_case_id", "state", "wording", "verdict", "marks", "first_failed_turn")
    for row in Conversation.objects.filter(run_case_id__in=ids).values_list(*fields, named=True):
        by_case[row.run_case_id].append(row)
    settled = []
    for case_id, rows in by_case.items():
        if all(row.state == Conversation.State.DONE for row in rows):
            shown = min(rows, key=lambda row: (_WORST_FIRST.index(Verdict(row.verdict)), row.id))
            # Which wording a conversation counts for matters only where some failed and others passed.
            mixed = {Verdict.FAIL, Verdict.PASS} <= {row.verdict for row in rows}
            unsaid = _unsaid(case_id) if mixed and any(row.wording for row in rows) else set()
            verdicts = ((0 if row.id in unsaid else row.wording, Verdict(row.verdict)) for row in rows)
            settled.append(
                RunCase(
                    pk=case_id,
                    verdict=case_verdict(verdicts).value,
                    shown_id=shown.id,
                    marks=shown.marks,
                    first_failed_turn=shown.first_failed_turn,
                )
            )
    update_rows(settled, ["verdict", "shown_id", "marks", "first_failed_turn"])


def _unsaid(case_id: int) -> set[int]:
    rows = list(Conversation.objects.filter(run_case_id=case_id, wording__gt=0).prefetch_related("turns"))
    case = rows[0].case_value()
    return {row.pk for row in rows if went_unsaid(case, row.wording, row.played())}
