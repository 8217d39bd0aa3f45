"""Asking judges for their opinions on stored questions, a few at a time and under a lease."""

import asyncio
from collections.abc import Sequence

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from cases.checks.base import Outcome
from cases.values import Verdict
from review.models import Opinion
from review.services import opinions
from runs.engine.judge import ModelJudge
from runs.models import TargetSnapshot
from runs.targets.base import Model, Secrets
from runs.targets.registry import open_model
from runs.worker.database import Database
from runs.worker.pace import shared_pace
from runs.worker.run_context import CannotOpen, secrets_of

_MOST_AT_ONCE = 16


def ask_some() -> None:
    """Ask one judge its next few questions. Those of a worker that dies fall to another."""
    due = Opinion.objects.filter(Q(held_until=None) | Q(held_until__lt=Now()), verdict="")
    due = due.order_by("-urgent", "id")
    first = due.select_related("judge__target").first()
    if first is None:
        return
    judge = first.judge
    room = min(judge.target.concurrency if judge.target else 1, _MOST_AT_ONCE)
    wanted = list(due.filter(judge=judge).values_list("pk", flat=True)[:room])
    # Whoever changes the row has the job.
    ids = [pk for pk in wanted if due.filter(pk=pk).update(held_until=Now() + settings.LEASE)]
    try:
        secrets = secrets_of(judge, Secrets())
    except CannotOpen as error:
        _store(ids, Outcome(verdict=Verdict.ERROR, reason=error.reason))
        return
    rows = _open(ids).select_related("reply__conversation__run", "reply__conversation__suite")
    asyncio.run(_ask_all(judge, secrets, list(rows.prefetch_related("reply__conversation__turns"))))


async def _ask_all(judge: TargetSnapshot, secrets: Secrets, rows: Sequence[Opinion]) -> None:
    database = Database()
    database.patient = False
    model = open_model(judge.settings_value(), secrets, pace=shared_pace(database, judge.target))

    async def ask(row: Opinion) -> None:
        await database(_store, [row.pk], await _answer(model, judge, row))

    try:
        asking = asyncio.gather(*map(ask, rows))
        while not (await asyncio.wait([asking], timeout=settings.LEASE.total_seconds() / 3))[0]:
            await database(_renew, [row.pk for row in rows])
        asking.result()
    finally:
        await model.close()
        database.close()


async def _answer(model: Model, judge: TargetSnapshot, row: Opinion) -> Outcome:
    conversation = row.reply.conversation
    if conversation.purged_at:
        return Outcome(verdict=Verdict.ERROR, reason=opinions.PURGED())
    # A label is about what the run's judge was shown; a new case will be judged by today's reference.
    run = None if row.urgent else conversation.run
    reference = run.reference if run else conversation.suite.reference
    turns = conversation.played_turns()[: row.reply.turn]
    asked = ModelJudge(model, identity=judge.digest, reference=reference)
    return (await asked.ask(row.reply.sentence, turns))[0]


def _open(ids: Sequence[int]) -> QuerySet[Opinion]:
    return Opinion.objects.filter(pk__in=ids, verdict="")


def _renew(ids: Sequence[int]) -> None:
    _open(ids).update(held_until=Now() + settings.LEASE)


def _store(ids: Sequence[int], outcome: Outcome) -> None:
    _open(ids).update(verdict=outcome.verdict.value, reason=outcome.reason.dump(), held_until=None)
