from typing import Any

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases.checks.results import Result
from cases.models import Persona, Scenario, Suite
from cases.reasons import Reason
from cases.script import Case
from cases.values import Verdict
from runs.engine.played import Ended, Ending, Played, PlayedTurn
from runs.engine.scripted import went_unsaid
from runs.models.runs import Run, RunCase
from runs.reports.build import conversation_report
from runs.reports.values import ConversationReport

MARKS = {Verdict.PASS: "p", Verdict.FAIL: "f", Verdict.ERROR: "e", None: "-"}
RECORDED = 0  # The attempt that holds the replies which a report brought.


def stored_overall(played: Played) -> dict[str, Any] | None:
    if not played.overall:
        return None
    return {"results": [result.dump() for result in played.overall], "usage": played.ending.usage.dump()}


class Conversation(models.Model):
    """One played or imported transcript. While it is played, the row is also the lease on that work."""

    class Source(models.TextChoices):
        SCRIPTED = "scripted", gettext_lazy("Scripted")
        SIMULATED = "simulated", gettext_lazy("Simulated")
        IMPORTED = "imported", gettext_lazy("Real conversation")

    class State(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        DONE = "done"

    class ReviewReason(models.TextChoices):
        GOAL_UNCONFIRMED = "goal_unconfirmed", gettext_lazy("The checks did not confirm the goal")
        CONSTRAINT_BROKEN = "constraint_broken", gettext_lazy("A standing constraint was broken")
        CONSTRAINT_UNSURE = "constraint_unsure", gettext_lazy("The rules were unsure of a constraint")
        CONSTRAINT_UNNAMED = "constraint_unnamed", gettext_lazy("The user never named the constraint")
        NO_CHECKS = "no_checks", gettext_lazy("The scenario has no checks")
        SAMPLE = "sample", gettext_lazy("Random sample of conversations that looked fine")
        ESCALATION = "escalation", gettext_lazy("A real conversation that was escalated")
        RULE_BROKEN = "rule_broken", gettext_lazy("A rule for every reply was broken")
        USER_CORRECTED = "user_corrected", gettext_lazy("The user corrected the assistant")
        USER_REPEATED = "user_repeated", gettext_lazy("The user repeated the question")
        PROBE = "probe", gettext_lazy("A passing case broke when it was stretched")

    suite = models.ForeignKey(Suite, models.PROTECT, related_name="conversations", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="conversations")
    source = models.CharField(max_length=20, choices=Source, default=Source.SCRIPTED)
    created_at = models.DateTimeField(default=timezone.now)

    run_case = models.ForeignKey(RunCase, models.CASCADE, null=True, related_name="conversations")
    script = models.JSONField(null=True)  # A draft, an experiment or a scenario; else the version has it.
    wording = models.PositiveIntegerField(default=0)
    repeat = models.PositiveIntegerField(default=1)
    # The assistant is not asked. The replies are those of `replay_of`, or else its own turns of RECORDED.
    replayed = models.BooleanField(default=False)
    replay_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="replays", db_index=False)

    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    lease = models.UUIDField(null=True)
    lease_expires_at = models.DateTimeField(null=True)
    reserved = models.BooleanField(default=False)  # Leased, but waiting for the slot of another.
    lapses = models.PositiveSmallIntegerField(default=0)
    attempt = models.PositiveSmallIntegerField(default=1)

    marks = models.TextField(blank=True)  # One of MARKS for each turn of the current attempt.
    verdict = models.CharField(max_length=20, blank=True)  # Scripted conversations only.
    first_failed_turn = models.PositiveIntegerField(null=True)
    ended = models.CharField(max_length=20, blank=True)
    end_reason = models.JSONField(null=True)
    warning = models.JSONField(null=True)  # Why its session could not be closed.
    overall = models.JSONField(null=True)  # See `stored_overall`.

    scenario = models.ForeignKey(Scenario, models.PROTECT, null=True, related_name="+", db_index=False)
    persona = models.ForeignKey(Persona, models.PROTECT, null=True, related_name="+", db_index=False)
    seed = models.PositiveIntegerField(null=True)
    simulator_prompt = models.TextField(blank=True)
    goal_results = models.JSONField(null=True)

    goal = models.TextField(blank=True)
    system = models.TextField(blank=True)  # An imported conversation's system prompt.
    outside_id = models.CharField(max_length=200, blank=True)
    fingerprint = models.CharField(max_length=64, blank=True)  # So that importing twice makes one.
    # Keyed hashes of its personal details, which tell apart two customers who said the same.
    detail_prints = models.CharField(max_length=1300, blank=True)
    happened_at = models.DateTimeField(null=True)
    # The scenario that was made from a real conversation. It holds the user's words, so a purge must find it.
    explored_as = models.ForeignKey(Scenario, models.PROTECT, null=True, related_name="+", db_index=False)

    review_reason = models.CharField(max_length=30, choices=ReviewReason, blank=True)
    suspected_turn = models.PositiveIntegerField(null=True)
    dequeued = models.BooleanField(default=False)  # Decided, or grouped with a near-duplicate.
    purged_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(state="playing", lease__isnull=False, lease_expires_at__isnull=False)
                | Q(state__in=["waiting", "done"], lease=None),
                name="conversation_is_leased_while_it_plays",
            ),
            models.CheckConstraint(
                condition=Q(state="done") | Q(verdict="", ended="", review_reason=""),
                name="conversation_is_judged_only_when_done",
            ),
            models.CheckConstraint(
                condition=Q(run__isnull=False) | Q(source="imported", state="done"),
                name="conversation_is_played_in_a_run",
            ),
            models.UniqueConstraint(
                fields=["suite", "outside_id"], condition=~Q(outside_id=""), name="outside_id_is_unique"
            ),
            models.UniqueConstraint(
                fields=["suite", "fingerprint", "detail_prints"],
                condition=~Q(fingerprint=""),
                name="transcript_is_unique",
            ),
        ]
        indexes = [
            models.Index(fields=["run", "id"], condition=Q(state="waiting"), name="conversation_waiting"),
            models.Index(fields=["lease"], condition=Q(state="playing"), name="conversation_playing"),
            models.Index(
                fields=["id"],
                condition=~Q(review_reason="") & Q(dequeued=False),
                name="conversation_queued",
            ),
            models.Index(fields=["id"], condition=Q(review_reason="sample"), name="conversation_sampled"),
            models.Index(
                fields=["replay_of"], condition=Q(replay_of__isnull=False), name="conversation_replay"
            ),
        ]

    def __str__(self) -> str:
        return _("Conversation %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        """Opens at the first failing turn."""
        turn = self.first_failed_turn
        return reverse("conversation", args=[self.pk]) + (f"#turn-{turn}" if turn else "")

    def case_value(self) -> Case:
        """The script that a scripted conversation plays."""
        if self.script is None and self.run_case and self.run_case.version:
            return self.run_case.version.value()
        return Case.model_validate(self.script)

    def played_turns(self) -> list[PlayedTurn]:
        """The current attempt's turns; `prefetch_related("turns")` saves the query."""
        rows = (turn for turn in self.turns.all() if turn.attempt == self.attempt)
        return [turn.value() for turn in sorted(rows, key=lambda turn: turn.number)]

    @property
    def ending(self) -> Ending | None:
        usage = (self.overall or {}).get("usage", {})
        return Ending(ended=Ended(self.ended), reason=self.end_reason, usage=usage) if self.ended else None

    @property
    def warning_reason(self) -> Reason | None:
        return Reason.model_validate(self.warning) if self.warning else None

    def overall_results(self) -> tuple[Result, ...]:
        """Of the checks on the whole conversation."""
        return tuple(map(Result.model_validate, self.overall["results"])) if self.overall else ()

    def played(self) -> Played:
        return Played(
            turns=tuple(self.played_turns()),
            ending=self.ending or Ending(ended=Ended.STOPPED),
            warning=self.warning_reason,
            overall=self.overall_results(),
        )

    def report(self, case: Case) -> ConversationReport:
        """Of a scripted conversation that is done. It has the recorded verdict, whatever a purge has left."""
        played = self.played()
        unsaid = went_unsaid(case, self.wording, played)
        report = conversation_report(played, self.wording, self.repeat, unsaid=unsaid, replayed=self.replayed)
        return report.model_copy(update={"verdict": Verdict(self.verdict)})


class TurnQuerySet(models.QuerySet["Turn"]):
    def current(self) -> "TurnQuerySet":
        """Without the turns of attempts that had to be started again."""
        return self.filter(attempt=F("conversation__attempt"))


class Turn(models.Model):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns", db_index=False)
    attempt = models.PositiveSmallIntegerField(default=1)
    number = models.PositiveIntegerField()
    data = models.JSONField()

    objects = TurnQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "attempt", "number"], name="turn_is_stored_once")
        ]

    def __str__(self) -> str:
        return f"{self.conversation}, turn {self.number}"

    @classmethod
    def of(cls, conversation: Conversation, turn: PlayedTurn) -> "Turn":
        """An unsaved row. It also brings the conversation's marks up to date, without saving them."""
        conversation.marks += MARKS[turn.verdict]
        if turn.verdict == Verdict.FAIL and not conversation.first_failed_turn:
            conversation.first_failed_turn = turn.number
        return cls(
            conversation=conversation, attempt=conversation.attempt, number=turn.number, data=turn.dump()
        )

    def value(self) -> PlayedTurn:
        return PlayedTurn.model_validate(self.data)


class JudgeVerdict(models.Model):
    """A judge's answer, reused for the same judge, property and transcript."""

    key = models.CharField(max_length=64, unique=True)
    outcome = models.JSONField()
    # It quotes these conversations, so a purge of any of them must find it.
    conversations = models.ManyToManyField(Conversation, related_name="judge_verdicts")

    def __str__(self) -> str:
        return self.key
