from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from cases.reasons import Reason
from runs.models import Conversation, TargetSnapshot


class JudgedReply(models.Model):
    """A question that judges and people answer: does this reply have this property?"""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="judged_replies", db_index=False
    )
    turn = models.PositiveIntegerField()
    sentence = models.TextField()
    digest = models.CharField(max_length=64)  # Of all that the judge is shown, so repeats share it.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "turn", "digest"], name="reply_is_judged_once")
        ]

    def __str__(self) -> str:
        return self.sentence

    @property
    def key(self) -> str:
        """Names it within its conversation."""
        return f"{self.turn}-{self.digest}"


class Label(models.Model):
    """A person's answer."""

    reply = models.ForeignKey(JudgedReply, models.CASCADE, related_name="labels", db_index=False)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    holds = models.BooleanField()
    blind = models.BooleanField(default=False)  # Given without seeing the judge's verdict.
    created_at = models.DateTimeField(default=timezone.now)  # A changed answer is a new one.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reply", "by"], name="person_labels_a_reply_once")]

    def __str__(self) -> str:
        return f"{self.reply}: {self.holds}"


class Opinion(models.Model):
    """A judge's answer: copied from a run, which is never changed, or still to be asked by a worker."""

    reply = models.ForeignKey(JudgedReply, models.CASCADE, related_name="opinions", db_index=False)
    judge = models.ForeignKey(TargetSnapshot, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=20, blank=True)  # Empty until the judge has been asked.
    reason = models.JSONField(null=True)
    urgent = models.BooleanField(default=False)  # Someone is waiting to freeze a case.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reply", "judge"], name="judge_answers_once")]
        indexes = [models.Index(fields=["id"], condition=Q(verdict=""), name="opinion_unasked")]

    def __str__(self) -> str:
        return f"{self.reply}: {self.verdict}"

    @property
    def explanation(self) -> Reason | None:
        return Reason.model_validate(self.reason) if self.reason else None
