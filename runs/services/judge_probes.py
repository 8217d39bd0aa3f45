"""Trying a stored judge on the probe, in the background."""

import asyncio

from django.db import transaction
from django.db.models import F, QuerySet

from cases.reasons import Reason
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.jobs.queue import enqueue
from runs import events
from runs.engine.judge_probe import JudgeNotAsked, ProbeResult, probe
from runs.models import JudgeProbe, TargetSnapshot
from runs.services.judge_trust import store_probe
from runs.targets.base import Secrets
from runs.targets.registry import open_model
from runs.worker.database import Database
from runs.worker.pace import shared_pace
from runs.worker.run_context import CannotOpen, secrets_of


class _Cancelled(Exception):
    pass


@transaction.atomic
def start_probe(judge: TargetSnapshot, by: User) -> None:
    """A second click while it is going starts nothing."""
    JudgeProbe.objects.get_or_create(judge=judge)
    if JudgeProbe.objects.filter(judge=judge, answered=None).update(answered=0, error=None):
        enqueue("runs.probe_judge", judge.pk)
        audit.record(by, events.PROBED_JUDGE(judge=judge.name), judge.target or judge)


def run_probe(judge_id: int) -> None:
    if not _going(judge_id).update(answered=0):
        return
    judge = TargetSnapshot.objects.select_related("target").get(pk=judge_id)
    try:
        store_probe(judge, asyncio.run(_ask(judge, secrets_of(judge, Secrets()))))
    except* (CannotOpen, JudgeNotAsked) as failed:
        end_probe(failed.exceptions[0].reason, judge_id)  # type: ignore[union-attr]
    except* _Cancelled:
        pass


def end_probe(error: Reason | None, judge_id: int) -> None:
    """Without an error, this cancels it."""
    _going(judge_id).update(answered=None, error=error and error.dump())


def _going(judge_id: int) -> QuerySet[JudgeProbe]:
    return JudgeProbe.objects.filter(judge=judge_id, answered__isnull=False)


async def _ask(judge: TargetSnapshot, secrets: Secrets) -> ProbeResult:
    database, settings = Database(), judge.settings_value()
    database.patient = False
    model = open_model(settings, secrets, pace=shared_pace(database, judge.target))

    async def count() -> None:
        if not await database(lambda: _going(judge.pk).update(answered=F("answered") + 1)):
            raise _Cancelled

    try:
        return await probe(model, settings, judge.target.concurrency if judge.target else 1, count)
    finally:
        await model.close()
        database.close()
