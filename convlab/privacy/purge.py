"""A purge: every copy of a text is blanked in one transaction, and ids and verdicts stay."""

from collections.abc import Collection, Iterator, Sequence

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from cases import script
from cases.checks.results import Result
from cases.formats.masking import Masker
from cases.models import Case
from cases.reasons import Reason
from cases.transcript import Transcript
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import batches, update_rows
from convlab.jobs.queue import forget_answers
from convlab.privacy import blanking, copies, events, scenarios, scripts
from review.models import Candidate
from review.services import claims
from review.services.purge import purge_reviews
from runs import reasons
from runs.models import Conversation, JudgeVerdict, Run, Turn
from runs.services.diagnoses.start_diagnosis import purge_diagnoses
from runs.services.finish_run import give_up, lock_runs

BATCH = 500

_TEXT = (
    "script",
    "end_reason",
    "warning",
    "simulator_prompt",
    "goal_results",
    "overall",
    "goal",
    "system",
    "outside_id",
)


@transaction.atomic
def purge(conversation: Conversation, cases: Sequence[Case], by: User) -> None:
    """Purge a conversation, and these cases with all that played them."""
    if conversation.review_reason:
        claims.lock(conversation.pk)  # A promotion at this very moment must not make a copy behind our back.
    own = {conversation.pk} | copies.carried_over(conversation)
    # Nor must a correction, which keeps a reply as an example.
    finished = Conversation.objects.filter(pk__in=own, state=Conversation.State.DONE)
    list(finished.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    scripts.drop_words(own | copies.replays_of(own), by)
    blank(own | copies.played_by([case.pk for case in cases]))
    if not conversation.purged_at:
        audit.record(by, events.PURGED(number=conversation.pk), conversation)
    for case in cases:
        scripts.blank_case(case, by)
        audit.record(by, events.PURGED_CASE(case=copies.purged_key(case)), case)


def blank(conversations: Collection[int]) -> None:
    """Blank these conversations and those that were played from their words. Call it in a transaction."""
    simulated = {pk for ids in _batches(conversations) for pk in scenarios.blank_scenarios(ids)}
    found, fresh = {*conversations, *simulated}, {*conversations, *simulated}
    while fresh:
        quoting = {pk for ids in _batches(fresh) for pk in purge_diagnoses(ids) | copies.replays_of(ids)}
        fresh = quoting - found
        found |= fresh
    for ids in _batches(found):
        _stop(ids)
        purge_reviews(ids)
        Candidate.objects.filter(pk__in=ids).update(family="")
        JudgeVerdict.objects.filter(conversations__in=ids).delete()
        _blank_rows(ids)
    forget_answers()
    transaction.on_commit(empty_the_log)


def _batches(ids: Collection[int]) -> Iterator[Sequence[int]]:
    return batches(sorted(ids), BATCH)


def _stop(ids: Sequence[int]) -> None:
    """A worker that is playing one of them loses its lease, and so stores no further turn."""
    unfinished = Q(pk__in=ids) & ~Q(state=Conversation.State.DONE)
    for run in lock_runs(Conversation.objects.filter(unfinished).values_list("run", flat=True)).values():
        give_up(run, unfinished, reasons.CANCELLED())


def _blank_rows(ids: Sequence[int]) -> None:
    rows = list(Conversation.objects.filter(pk__in=ids, purged_at=None))
    turns = list(Turn.objects.filter(conversation__in=rows))
    for turn in turns:
        turn.data = blanking.turn(turn.value()).dump()
    update_rows(turns, ["data"])
    for row in rows:
        _blank_fields(row)
    update_rows(rows, [*_TEXT, "purged_at"])
    runs = {row.run_id for row in rows if row.run_id}
    _blank_stops(runs)
    unpurged = Conversation.objects.filter(run=OuterRef("pk"), purged_at=None)
    Run.objects.filter(~Exists(unpurged), pk__in=runs).update(variables={})


def _blank_stops(runs: Collection[int]) -> None:
    """An assistant's error may repeat what it was sent. The run and all that it cut short quote it."""
    for run in Run.objects.filter(pk__in=runs, stopped__params__has_key="cause"):
        assert run.stopped
        run.stopped["params"]["cause"] = blanking.BLANK
        run.save(update_fields=["stopped"])
        run.conversations.filter(end_reason__code=run.stopped["code"]).update(end_reason=run.stopped)


def _blank_fields(row: Conversation) -> None:
    # A simulation's script is the team's own scenario.
    if row.script and row.source == Conversation.Source.SCRIPTED:
        row.script = blanking.case(script.Case.model_validate(row.script), blanking.BLANK).dump()
    elif row.script:
        row.script.pop("variables", None)
    if row.end_reason:
        row.end_reason = blanking.reason(Reason.model_validate(row.end_reason)).dump()
    if row.warning_reason:
        row.warning = blanking.reason(row.warning_reason).dump()
    if row.goal_results:
        row.goal_results = [
            blanking.result(Result.model_validate(result)).dump() for result in row.goal_results
        ]
    if row.overall:
        row.overall["results"] = [blanking.result(result).dump() for result in row.overall_results()]
    if row.outside_id and Masker(()).mask(Transcript(exchanges=(), outside_id=row.outside_id))[1]:
        row.outside_id = ""  # It is an e-mail address or a phone number.
    row.simulator_prompt = row.goal = row.system = ""
    row.purged_at = timezone.now()


def empty_the_log() -> None:
    """SQLite overwrites what is deleted, but its write-ahead log still has the old pages."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
