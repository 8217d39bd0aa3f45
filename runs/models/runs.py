from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q, Value, When
from django.db.models.functions import Coalesce, NullIf
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases.models import Case, Marked, Suite, Version
from cases.reasons import Reason
from cases.transcript import Usage
from cases.values import Verdict
from runs.models.targets import Target, TargetSnapshot
from runs.reports.figures import PENDING
from runs.reports.values import ConversationReport


class Campaign(models.Model):
    """Simulations that were started together: one run for each assistant and simulator."""

    suite = models.ForeignKey(Suite, models.PROTECT, related_name="campaigns")
    label = models.CharField(max_length=200, blank=True)
    cost_cap = models.FloatField(null=True, blank=True)  # For its runs together.
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.label or _("Simulation %(number)s") % {"number": self.pk}


class Run(models.Model):
    class Kind(models.TextChoices):
        GATE = "gate", gettext_lazy("Gate")
        TRIAL = "trial", gettext_lazy("Trial")
        SIMULATION = "simulation", gettext_lazy("Simulation")

    suite = models.ForeignKey(Suite, models.PROTECT, related_name="runs")
    kind = models.CharField(max_length=20, choices=Kind)
    label = models.CharField(max_length=200, blank=True)
    request_key = models.CharField(max_length=200, blank=True)  # The same start twice makes one run.
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # Set where a schedule started it, with the time that it was due.
    schedule = models.ForeignKey("Schedule", models.PROTECT, null=True, related_name="runs", db_index=False)
    due_at = models.DateTimeField(null=True)

    target = models.ForeignKey(Target, models.PROTECT, null=True, related_name="runs")
    assistant = models.ForeignKey(TargetSnapshot, models.PROTECT, related_name="+")
    judge = models.ForeignKey(TargetSnapshot, models.PROTECT, null=True, related_name="+")
    simulator = models.ForeignKey(TargetSnapshot, models.PROTECT, null=True, related_name="+")
    reference = models.TextField(blank=True)

    variables = models.JSONField(default=dict, blank=True)  # In place of the suite's.
    repeats = models.PositiveIntegerField(default=1)
    need = models.PositiveIntegerField(null=True)  # The repeats of a wording that must pass, if not all.
    # Set where a baseline's failures do not block: those of the run `baseline`, or of a report.
    baseline_from = models.DateTimeField(null=True)
    baseline = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    fail_fast = models.BooleanField(default=False)
    partial = models.BooleanField(default=False)
    # As they were at the start, since the report of a gate must not follow the suite.
    drafts_left_out = models.PositiveIntegerField(default=0)
    cases_behind = models.PositiveIntegerField(default=0)
    judge_failing = models.BooleanField(default=False)
    rerun_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="reruns")
    # Set in a replayed run, which reuses replies of that time: those of `replay_of`, or of a report.
    replies_from = models.DateTimeField(null=True)
    replay_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="replays")
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="runs")
    sample_rate = models.FloatField(default=0)
    token_cap = models.PositiveBigIntegerField(null=True)
    cost_cap = models.FloatField(null=True)
    urgent = models.BooleanField(default=False)  # Someone is waiting in the editor.
    # Set for a run that one command plays alone, and renewed while that command lives.
    held_until = models.DateTimeField(null=True)

    total = models.PositiveIntegerField(default=0)  # Conversations.
    done = models.PositiveIntegerField(default=0)
    tokens_in = models.PositiveBigIntegerField(default=0)  # Judge and simulator included.
    tokens_out = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(default=0)
    stopped = models.JSONField(null=True)
    unmatched_paths = models.JSONField(default=list, blank=True)  # Of a gate; see `never_matched`.
    verdict = models.CharField(max_length=20, blank=True)  # A simulation never has one.
    finished_at = models.DateTimeField(null=True)
    wrapped_up = models.BooleanField(default=False)  # What follows a run's end has been done.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["request_key"], condition=~Q(request_key=""), name="request_starts_one_run"
            ),
            models.UniqueConstraint(
                fields=["schedule", "due_at"], condition=~Q(schedule=None), name="schedule_starts_once"
            ),
            models.CheckConstraint(
                condition=Q(done__lte=models.F("total")), name="run_counts_each_conversation_once"
            ),
            models.CheckConstraint(
                condition=Q(finished_at=None, verdict="")
                | Q(finished_at__isnull=False, done=models.F("total")),
                name="run_is_finished_when_its_rows_are",
            ),
            models.CheckConstraint(
                condition=Q(need__gt=0, need__lt=models.F("repeats")), name="run_needs_some_repeats_if_set"
            ),
            models.CheckConstraint(
                condition=Q(token_cap__gt=0) & Q(cost_cap__gt=0), name="run_caps_are_positive_if_set"
            ),
            models.CheckConstraint(
                condition=Q(target__isnull=False) | Q(held_until__isnull=False) | Q(replay_of__isnull=False),
                name="workers_play_only_stored_targets",
            ),
        ]
        indexes = [
            models.Index(fields=["suite", "kind", "target", "-id"]),
            models.Index(fields=["kind", "-id"]),
            models.Index(fields=["id"], condition=Q(wrapped_up=False), name="run_open"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} #{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def replayed(self) -> bool:
        return self.replies_from is not None

    @property
    def spent(self) -> Usage:
        return Usage(tokens_in=self.tokens_in, tokens_out=self.tokens_out, cost=self.cost)

    @property
    def unpriced(self) -> tuple[str, ...]:
        """The targets that its cost leaves out."""
        used = filter(None, (self.assistant, self.simulator, self.judge))
        return tuple(snapshot.name for snapshot in used if not snapshot.settings_value().has_prices)

    @property
    def cap_was_idle(self) -> bool:
        """Whether replies came under a cap, and none of them said what it had cost."""
        replied = self.verdict in (Verdict.PASS, Verdict.FAIL)
        return bool(self.token_cap or self.cost_cap) and replied and self.spent == Usage()

    @property
    def stop_reason(self) -> Reason | None:
        return Reason.model_validate(self.stopped) if self.stopped else None


class RunCaseQuerySet(models.QuerySet["RunCase"]):
    def with_standing(self) -> "models.QuerySet[Any]":
        """Adds each case's `standing`, and as `result` its verdict or that it counts as not tested."""
        standing = Coalesce(NullIf("counts_as", Value("")), NullIf("verdict", Value("")), Value(PENDING))
        result = models.Case(When(counts_as=Verdict.ERROR, then="counts_as"), default="verdict")
        return self.annotate(standing=standing, result=result)

    def blocking(self) -> "RunCaseQuerySet":
        return self.filter(verdict__in=(Verdict.FAIL, Verdict.FLAKY), counts_as="")


class RunCase(Marked):
    """A case as one run held it, and how it did."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="cases", db_index=False)
    case = models.ForeignKey(Case, models.PROTECT, related_name="results", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")  # None: a draft.
    kind = models.CharField(max_length=20)
    failed_before = models.JSONField(default=list)  # In the run's baseline; see `runs.reports.baseline`.
    verdict = models.CharField(max_length=20, blank=True)
    counts_as = models.CharField(max_length=20, blank=True)  # Its standing, where that is not its verdict.
    failed_tries = models.PositiveIntegerField(default=0)

    # Of the conversation that best explains the verdict.
    shown_id = models.BigIntegerField(null=True)
    marks = models.TextField(blank=True)
    first_failed_turn = models.PositiveIntegerField(null=True)

    objects = RunCaseQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "case"], name="run_holds_a_case_once")]
        indexes = [models.Index(fields=["case", "-id"]), models.Index(fields=["run", "verdict", "id"])]

    def __str__(self) -> str:
        return f"{self.case} in {self.run}"

    def reports(self) -> list[ConversationReport]:
        """Its conversations with their turns, once they are done."""
        rows = list(self.conversations.order_by("id").prefetch_related("turns"))
        case = rows[0].case_value()
        return [row.report(case) for row in rows]


class SuiteSettings(models.Model):
    suite = models.OneToOneField(Suite, models.CASCADE, related_name="run_settings")
    judge = models.ForeignKey(Target, models.PROTECT, null=True, blank=True, related_name="+")
    baseline = models.ForeignKey(Run, models.PROTECT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return str(self.suite)

    @classmethod
    def of(cls, suite: Suite) -> "SuiteSettings":
        """The suite's settings, unsaved if it has none yet."""
        return cls.objects.select_related("judge").filter(suite=suite).first() or cls(suite=suite)
