"""Asking a judge for its opinions on stored questions."""

import asyncio
from collections.abc import Sequence

from django.db.models import QuerySet

from cases.checks.base import Outcome
from cases.reasons import Reason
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


def ask(ids: Sequence[int]) -> None:
    """Those of these questions to one judge that are still open."""
    unasked = _open(ids).select_related(
        "judge__target", "reply__conversation__run", "reply__conversation__suite"
    )
    if rows := list(unasked.prefetch_related("reply__conversation__turns").order_by("id")):
        try:
            asyncio.run(_ask_all(rows[0].judge, secrets_of(rows[0].judge, Secrets()), rows))
        except CannotOpen as error:
            give_up(error.reason, *ids)


def give_up(reason: Reason, *ids: int) -> None:
    _store(ids, Outcome(verdict=Verdict.ERROR, reason=reason))


async def _ask_all(judge: TargetSnapshot, secrets: Secrets, rows: Sequence[Opinion]) -> None:
    database = Database()
    database.patient = False
    model = open_model(judge.settings_value(), secrets, pace=shared_pace(database, judge.target))
    places = asyncio.Semaphore(judge.target.concurrency if judge.target else 1)

    async def ask_one(row: Opinion) -> None:
        async with places:
            if await database(_open([row.pk]).exists):  # It may have been cancelled meanwhile.
                await database(_store, [row.pk], await _answer(model, judge, row))

    try:
        await asyncio.gather(*map(ask_one, rows))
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


def _store(ids: Sequence[int], outcome: Outcome) -> None:
    _open(ids).update(verdict=outcome.verdict.value, reason=outcome.reason.dump())
