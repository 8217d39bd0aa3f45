"""Claiming conversations, keeping them, and taking them back from workers that have gone quiet."""

import uuid
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Now

from cases.reasons import Reason
from runs import reasons
from runs.models import Conversation, Run, Target
from runs.services.finish_run import give_up, lock_runs, stop_run

MOST_LAPSES = 3

_WAITING = Q(state=Conversation.State.WAITING)
_PLAYING = Q(state=Conversation.State.PLAYING)


@dataclass(frozen=True)
class Demand:
    run_id: int
    target_id: int | None
    urgent: bool
    left: int  # Conversations that are not done.
    held: bool  # A command plays it alone.
    plain: bool  # A gate with no cap, so nothing needs adding up before its next conversation.


@dataclass(frozen=True)
class Claim:
    lease: uuid.UUID
    ids: list[int]


def open_runs(only: int | None = None) -> QuerySet[Run]:
    """The runs that the workers share, or the one that this process plays alone."""
    runs = Run.objects.filter(wrapped_up=False, finished_at=None)
    return runs.filter(pk=only) if only else runs.filter(held_until=None)


@transaction.atomic
def claim(room: int, only: int | None = None, reserves: Mapping[int, int] | None = None) -> Claim | None:
    """Lease up to `room` conversations to start now, within each target's limit across all workers.

    `reserves` asks, by run, for more that will take over the slots of the caller's own as those end.
    """
    every = _demands()
    demands = [run for run in every if (run.run_id == only if only else not run.held)]
    if not demands:
        return None
    # Whoever holds a target's row counts its leases alone.
    targets = Target.objects.select_for_update(no_key=True).filter(
        pk__in={demand.target_id for demand in demands}
    )
    free = dict(targets.order_by("id").values_list("id", "concurrency"))
    leased: Counter[int] = Counter()
    rows = Conversation.objects.filter(_PLAYING).values_list("run_id", "run__target_id", "reserved")
    for run_id, target_id, reserved, count in rows.annotate(Count("id")):
        leased[run_id] += count
        if target_id in free and not reserved:
            free[target_id] -= count

    given = share_out(demands, leased, free, room)
    wanting = [run for run in every if run.left > leased[run.run_id]]
    claimed = Claim(uuid.uuid4(), [])
    for demand in demands:
        now = given[demand.run_id]
        # A slot that is handed on is not offered to other runs, so none of them may want it.
        hands_on = demand.plain and wanting == [demand] and free.get(demand.target_id or 0, now + 1) <= now
        later = (reserves or {}).get(demand.run_id, 0) if hands_on else 0
        claimed.ids.extend(_lease(demand.run_id, claimed.lease, now, later))
    return claimed if claimed.ids else None


def _demands() -> list[Demand]:
    runs = Run.objects.filter(wrapped_up=False, finished_at=None).order_by("id")
    rows = runs.annotate(
        left=F("total") - F("done"),
        held=Q(held_until__isnull=False),
        plain=Q(kind=Run.Kind.GATE, token_cap=None, cost_cap=None),
    )
    return [Demand(*row) for row in rows.values_list("id", "target_id", "urgent", "left", "held", "plain")]


def _lease(run_id: int, lease: uuid.UUID, now: int, later: int) -> list[int]:
    if not now + later:
        return []
    waiting = Conversation.objects.select_for_update(skip_locked=True).filter(_WAITING, run_id=run_id)
    ids = list(waiting.order_by("id").values_list("id", flat=True)[: now + later])
    Conversation.objects.filter(pk__in=ids).update(
        state=Conversation.State.PLAYING,
        lease=lease,
        lease_expires_at=Now() + settings.LEASE,
        reserved=Q(pk__gte=ids[now]) if len(ids) > now else False,
    )
    return ids


def share_out(
    demands: Iterable[Demand], playing: Counter[int], free: dict[int, int], room: int
) -> Counter[int]:
    """How many conversations each run may start: urgent runs first, then whichever has the fewest playing."""
    given: Counter[int] = Counter()
    taken: Counter[int | None] = Counter()

    def may_start(demand: Demand) -> bool:
        if playing[demand.run_id] + given[demand.run_id] >= demand.left:
            return False
        # An expert in the editor gets one slot above the limit, and so never waits for a gate.
        return demand.target_id is None or taken[demand.target_id] < free[demand.target_id] + demand.urgent

    for _ in range(room):
        demands = [demand for demand in demands if may_start(demand)]
        if not demands:
            break
        first = min(
            demands,
            key=lambda demand: (
                not demand.urgent,
                playing[demand.run_id] + given[demand.run_id],
                demand.left,
            ),
        )
        given[first.run_id] += 1
        taken[first.target_id] += 1
    return given


@transaction.atomic
def renew(held: Collection[Conversation]) -> set[int]:
    """Extend these leases, and return the ids of the conversations whose lease is gone."""
    lock_runs(row.run_id for row in held if row.run_id)
    mine = _still_held(held)
    mine.update(lease_expires_at=Now() + settings.LEASE)
    kept = set(mine.values_list("id", "lease"))
    return {row.pk for row in held if (row.pk, row.lease) not in kept}


@transaction.atomic
def release(held: Collection[Conversation]) -> None:
    """Hand conversations back for another worker to go on with."""
    lock_runs(row.run_id for row in held if row.run_id)
    _still_held(held).update(state=Conversation.State.WAITING, lease=None)


@transaction.atomic
def abandon(row: Conversation, reason: Reason) -> None:
    """End a conversation that this worker holds but cannot play."""
    for run in lock_runs([row.run_id or 0]).values():
        give_up(run, Q(pk=row.pk, lease=row.lease), reason)


def hold(run_id: int) -> bool:
    """Show that the command which plays this run alone still lives. False once the run has finished."""
    return open_runs(run_id).update(held_until=Now() + settings.LEASE) > 0


def _still_held(held: Collection[Conversation]) -> QuerySet[Conversation]:
    ids, leases = [row.pk for row in held], {row.lease for row in held}
    return Conversation.objects.filter(_PLAYING, pk__in=ids, lease__in=leases)


def sweep() -> None:
    """Take back what has lapsed, and end the runs whose command has died."""
    lapsed = _PLAYING & Q(lease_expires_at__lt=Now())
    run_ids = set(Conversation.objects.filter(lapsed).values_list("run_id", flat=True))
    if run_ids:
        with transaction.atomic():
            for run in lock_runs(run_ids).values():
                give_up(run, lapsed & Q(lapses__gte=MOST_LAPSES - 1), reasons.LAPSED(times=MOST_LAPSES))
                run.conversations.filter(lapsed).update(
                    state=Conversation.State.WAITING, lease=None, lapses=F("lapses") + 1
                )
    orphans = Run.objects.filter(wrapped_up=False, finished_at=None, held_until__lt=Now())
    for run_id in orphans.values_list("id", flat=True):
        stop_run(run_id, reasons.PROCESS_DIED())
