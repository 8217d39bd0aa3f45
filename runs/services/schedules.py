"""Runs that start themselves. Every worker looks for what is due, and the database lets one start it."""

import logging
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.database import OUTAGES
from convlab.jobs.models import CRASHED
from runs import events
from runs.models import Run, Schedule, SuiteSettings, TargetSnapshot
from runs.news.schedules import announce_skip
from runs.services.campaigns import USUAL_SAMPLE_RATE, CampaignPlan, check_campaign, start_campaign
from runs.services.side_effects import with_side_effects
from runs.services.start_run import CannotStart, check_whole_gate, new_run, start_gate

logger = logging.getLogger(__name__)

COULD_NOT_RUN = define("schedule.could_not_run", gettext_noop("The schedule could not run at that time."))
RESTORED = define("schedule.restored", gettext_noop("It fell between a backup and its restore."))


@dataclass(frozen=True)
class ScheduleState:
    """A schedule as pages show it."""

    schedule: Schedule
    obstacle: str
    last_run: Run | None
    late: bool  # Its start is owed, and a worker would have made it by now.

    @property
    def needs_attention(self) -> bool:
        return not self.schedule.paused and bool(self.obstacle or self.late or self.schedule.skipped)


def running_schedules() -> QuerySet[Schedule]:
    rows: QuerySet[Schedule] = Schedule.objects.active().filter(paused=False)
    return rows.select_related("suite", "target", "simulator").order_by("id")


def state_of(schedule: Schedule) -> ScheduleState:
    late = not schedule.paused and (timezone.now() - schedule.next_start).total_seconds() > 60
    last_run = schedule.runs.defer("reference").order_by("-due_at").first()
    return ScheduleState(schedule, obstacle(schedule), last_run, late)


def obstacle(schedule: Schedule) -> str:
    """Why it could not start now, or "". Nothing is written, so pages can say it before the night."""
    try:
        _check(schedule)
    except CannotStart as error:
        return str(error)
    return ""


def start_due(now: datetime) -> None:
    for schedule in running_schedules():
        if schedule.owed_start(now):
            _start_once(schedule.pk, now)


def skip_missed() -> int:
    """After a restore, when every schedule would make up a start at once. Returns how many are running."""
    now, schedules = timezone.now(), running_schedules()
    for schedule in schedules:
        if due := schedule.owed_start(now):
            _settle(schedule, due, RESTORED())
    return len(schedules)


@transaction.atomic
def save_schedule(schedule: Schedule, by: User) -> None:
    before = Schedule.objects.filter(pk=schedule.pk).values_list("weekday", "time").first()
    if before != (schedule.weekday, schedule.time):
        schedule.settled_until = timezone.now()  # A time that has passed today is not a missed start.
    schedule.skipped = schedule.skipped_at = None
    schedule.save()
    event = events.SCHEDULE_CHANGED if before else events.SCHEDULE_ADDED
    audit.record(by, event(**_named(schedule)), schedule)


@transaction.atomic
def set_paused(schedule: Schedule, paused: bool, by: User) -> None:
    """What fell into a pause is not made up."""
    row = Schedule.objects.filter(pk=schedule.pk, paused=not paused)
    if row.update(paused=paused, settled_until=timezone.now(), skipped=None, skipped_at=None):
        event = events.SCHEDULE_PAUSED if paused else events.SCHEDULE_RESUMED
        audit.record(by, event(**_named(schedule)), schedule)


@transaction.atomic
def remove_schedule(schedule: Schedule, by: User) -> None:
    if Schedule.objects.active().filter(pk=schedule.pk).update(archived_at=timezone.now()):
        audit.record(by, events.SCHEDULE_REMOVED(**_named(schedule)), schedule)


@transaction.atomic
def _start_once(pk: int, now: datetime) -> None:
    """The lock spares the other workers the attempt; `schedule_starts_once` is what forbids a second run."""
    locked = running_schedules().select_for_update(of=["self"], no_key=True, skip_locked=True)
    schedule = locked.filter(pk=pk).first()
    if not schedule or not (due := schedule.owed_start(now)):
        return
    if schedule.runs.filter(finished_at=None).exists():
        return  # It stays owed, so that runs do not pile up behind a slow one.
    try:
        with transaction.atomic():
            _start(schedule, due)
    except OUTAGES:
        raise
    except CannotStart as error:
        logger.warning("The schedule %s could not run: %s", pk, error)
        _settle(schedule, due, COULD_NOT_RUN())
    except Exception as error:  # Else it would be tried again and again, and hold up those after it.
        started = schedule.runs.filter(due_at=due).exists()  # Then it was the constraint that refused.
        if not started:
            logger.exception("The schedule %s failed to start", pk)
        _settle(schedule, due, None if started else CRASHED(error=type(error).__name__))
    else:
        _settle(schedule, due, None)


def _start(schedule: Schedule, due: datetime) -> None:
    _check(schedule)
    if schedule.kind == Run.Kind.GATE:
        kept = {name: getattr(schedule, name) for name in ("repeats", "token_cap", "cost_cap")}
        run = start_gate(new_run(schedule.suite, Run.Kind.GATE, schedule.target, None, **kept))
    else:
        run = start_campaign(_plan(schedule), None).runs.get()
    Run.objects.filter(pk=run.pk).update(schedule=schedule, due_at=due)


def _settle(schedule: Schedule, due: datetime, skipped: Reason | None) -> None:
    Schedule.objects.filter(pk=schedule.pk).update(
        settled_until=due, skipped=skipped.dump() if skipped else None, skipped_at=due if skipped else None
    )
    if skipped:
        audit.record(None, events.SCHEDULE_SKIPPED(**_named(schedule)), schedule)
        if skipped != RESTORED():
            announce_skip(schedule, again=schedule.skip_reason not in (None, RESTORED()))


def _check(schedule: Schedule) -> None:
    if schedule.suite.archived_at:
        raise CannotStart(_("The suite %(name)s is archived.") % {"name": schedule.suite.name})
    for target in filter(None, (schedule.target, schedule.simulator)):
        if target.archived_at:
            raise CannotStart(_("The target %(name)s is archived.") % {"name": target.name})
    if with_side_effects([schedule.target]) and not schedule.allow_side_effects:
        message = _("%(name)s really does things, and this schedule does not allow side effects.")
        raise CannotStart(message % {"name": schedule.target.name})
    run = _unsaved_run(schedule)
    if schedule.kind == Run.Kind.GATE:
        check_whole_gate(run)
    else:
        check_campaign(_plan(schedule), run)


def _unsaved_run(schedule: Schedule) -> Run:
    """As much of the run as the checks read. `new_run` would store its targets' snapshots."""
    judge = SuiteSettings.of(schedule.suite).judge
    targets = {"assistant": schedule.target, "simulator": schedule.simulator, "judge": judge}
    snapshots = {
        role: TargetSnapshot(target=target, name=target.name, settings=target.settings)
        for role, target in targets.items()
        if target and not target.archived_at
    }
    return Run(suite=schedule.suite, cost_cap=schedule.cost_cap, **snapshots)


def _plan(schedule: Schedule) -> CampaignPlan:
    assert schedule.simulator
    return CampaignPlan(
        schedule.suite,
        list(schedule.suite.scenarios.filter(archived_at=None).order_by("id")),
        [schedule.target],
        [schedule.simulator],
        count=schedule.repeats,
        sample_rate=USUAL_SAMPLE_RATE,
        token_cap=schedule.token_cap,
        cost_cap=schedule.cost_cap,
        allow_side_effects=schedule.allow_side_effects,
    )


def _named(schedule: Schedule) -> dict[str, str | int]:
    return {"number": schedule.pk, "suite": schedule.suite.name, "target": schedule.target.name}
