"""From finished conversations to the verdicts of their cases and their run.

Whoever changes a run's conversations locks the run first, so counts are exact and nobody deadlocks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Case, Q, Value, When
from django.utils import timezone

from cases.reasons import Reason
from cases.values import Verdict
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import batches, update_rows
from convlab.jobs.queue import enqueue
from runs import events, reasons
from runs.engine.played import Ended
from runs.engine.verdicts import CaseStanding, never_matched, run_verdict
from runs.models import Conversation, Run, RunCase, Turn
from runs.reports.standings import Allowance, settle, telling
from runs.reports.values import ConversationReport
from runs.services.allowances import allowance_of, failed_in
from runs.services.diagnoses.advance import advance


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
        _settle_cases(run, batch)
    finish_if_done(run)


def finish_if_done(run: Run) -> None:
    if run.finished_at or run.done < run.total:
        return
    if run.kind == Run.Kind.TRIAL and _goes_on(run):
        return
    if run.kind == Run.Kind.GATE:
        run.unmatched_paths = _unmatched_paths(run)
    if run.kind != Run.Kind.SIMULATION:
        standings = run.cases.with_standing().values_list("standing", flat=True).distinct()
        run.verdict = run_verdict(map(CaseStanding, standings), run.unmatched_paths)
    run.finished_at = timezone.now()
    run.save(update_fields=["unmatched_paths", "verdict", "finished_at"])
    enqueue("runs.after_run", run.pk)


def _unmatched_paths(run: Run) -> list[str]:
    replies = Turn.objects.current().filter(conversation__run=run, data__has_key="reply")
    of_each = replies.values_list("data__reply__unmatched_paths", flat=True)
    if not any(of_each[:1]):  # As in most runs, which then need not be read through while they are locked.
        return []
    return never_matched(paths or () for paths in of_each.distinct())


def _goes_on(run: Run) -> bool:
    advance(run)
    return run.done < run.total


def _settle_cases(run: Run, ids: Collection[int]) -> None:
    by_case = defaultdict(list)
    fields = ("id", "run_case_id", "state", "wording", "verdict", "marks", "first_failed_turn")
    rows = Conversation.objects.filter(run_case_id__in=ids).order_by("id")
    for row in rows.values_list(*fields, "run_case__known_failure", named=True):
        by_case[row.run_case_id].append(row)
    settled = [
        _settled(run, case_id, rows)
        for case_id, rows in by_case.items()
        if all(row.state == Conversation.State.DONE for row in rows)
    ]
    update_rows(settled, ["verdict", "counts_as", "failed_tries", "shown_id", "marks", "first_failed_turn"])


def _settled(run: Run, case_id: int, rows: Sequence[Any]) -> RunCase:
    verdicts = [row.verdict for row in rows]
    allowance = Allowance(known_failure=rows[0].run_case__known_failure)
    # Turns are read only where they matter: for what failed, and for which wording a try counts.
    mixed_wordings = Verdict.PASS in verdicts and any(row.wording for row in rows)
    if Verdict.FAIL in verdicts and (allowance or run.need or run.baseline_from or mixed_wordings):
        held = RunCase.objects.get(pk=case_id)
        if run.baseline_id:
            held.failed_before = failed_in(run.baseline_id, held.case_id)
            held.save(update_fields=["failed_before"])
        allowance = allowance_of(run, held)
        conversations = [allowance.applied_to(conversation) for conversation in held.reports()]
    else:
        conversations = [ConversationReport(verdict=row.verdict, wording=row.wording) for row in rows]
    verdict, standing = settle(conversations, allowance)
    shown = rows[conversations.index(telling(conversations, standing) or conversations[0])]
    return RunCase(
        pk=case_id,
        verdict=verdict.value,
        counts_as="" if standing.value == verdict.value else standing.value,
        failed_tries=verdicts.count(Verdict.FAIL),
        shown_id=shown.id,
        marks=shown.marks,
        first_failed_turn=shown.first_failed_turn,
    )


def cancel_run(run: Run, by: User) -> None:
    """Stop a run because a person asked. One that has finished stays as it is."""
    if not run.finished_at:
        stop_run(run.pk, reasons.CANCELLED())
        audit.record(by, events.GATE_CANCELLED(run=run.pk), run)
