from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from cases.models import Archivable, Suite
from cases.reasons import Reason
from runs.models.runs import Run
from runs.models.targets import Target


class Schedule(Archivable):
    """A gate or a simulation that starts itself, by the clock of the installation's time zone."""

    suite = models.ForeignKey(Suite, models.PROTECT, related_name="schedules")
    kind = models.CharField(max_length=20, choices=Run.Kind)
    target = models.ForeignKey(Target, models.PROTECT, related_name="+")
    simulator = models.ForeignKey(Target, models.PROTECT, null=True, related_name="+")
    repeats = models.PositiveIntegerField(default=1)  # Of each case, or of each scenario.
    token_cap = models.PositiveBigIntegerField(null=True, blank=True)
    cost_cap = models.FloatField(null=True, blank=True)
    allow_side_effects = models.BooleanField(default=False)

    weekday = models.PositiveSmallIntegerField(null=True, blank=True)  # Monday is 0; None is every day.
    time = models.TimeField()
    paused = models.BooleanField(default=False)
    # No start up to here is still owed. The next one is not stored, so it follows a change of time zone.
    settled_until = models.DateTimeField(default=timezone.now)
    skipped = models.JSONField(null=True)  # Why the last start did not happen.
    skipped_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="gate", simulator=None) | Q(kind="simulation", simulator__isnull=False),
                name="schedule_is_a_gate_or_a_simulation",
            ),
            models.CheckConstraint(
                condition=Q(token_cap__gt=0, cost_cap__gt=0) & ~Q(token_cap=None, cost_cap=None),
                name="schedule_has_a_cap",
            ),
            models.CheckConstraint(condition=Q(weekday__lt=7), name="schedule_has_a_weekday_if_weekly"),
        ]

    def __str__(self) -> str:
        text = _("Gate on %(target)s") if self.kind == Run.Kind.GATE else _("Simulation on %(target)s")
        return text % {"target": self.target}

    def get_absolute_url(self) -> str:
        return reverse("schedules", query={"suite": self.suite_id})

    @property
    def rhythm(self) -> str:
        time = f"{self.time:%H:%M}"
        if self.weekday is None:
            return _("Every day at %(time)s") % {"time": time}
        return _("Every %(weekday)s at %(time)s") % {"weekday": WEEKDAYS[self.weekday], "time": time}

    @property
    def skip_reason(self) -> Reason | None:
        return Reason.model_validate(self.skipped) if self.skipped else None

    @property
    def next_start(self) -> datetime:
        """In the past, if one is owed."""
        return min(start for start in self._starts_near(self.settled_until) if start > self.settled_until)

    def owed_start(self, now: datetime) -> datetime | None:
        """The latest start that has come and not happened. It stands for any missed before it."""
        latest = max(start for start in self._starts_near(now) if start <= now)
        return latest if latest > self.settled_until else None

    def _starts_near(self, moment: datetime) -> Iterator[datetime]:
        today = moment.astimezone(UTC).date()
        days = (today + timedelta(days=ahead) for ahead in range(-9, 10))
        return (self._start_on(day) for day in days if self.weekday in (None, day.weekday()))

    def _start_on(self, day: date) -> datetime:
        """A time that the clocks repeat is its first; one that they skip comes later by as much as they do.

        In UTC, since Python compares two times of one zone by what the clock shows.
        """
        return datetime.combine(day, self.time, timezone.get_default_timezone()).astimezone(UTC)
