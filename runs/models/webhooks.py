from django.db import models
from django.utils import timezone

from cases.models import Suite
from cases.reasons import Reason
from runs.models.runs import Run


class Webhook(models.Model):
    """Where to say that a gate has turned red or green. A Slack address is itself a secret."""

    name = models.CharField(max_length=200)
    suite = models.ForeignKey(Suite, models.CASCADE, null=True, blank=True, related_name="+")  # None: all.
    language = models.CharField(max_length=10)
    host = models.TextField()
    sealed_address = models.TextField()
    sealed_secret = models.TextField()

    def __str__(self) -> str:
        return self.name


class Delivery(models.Model):
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")  # None: a test.
    created_at = models.DateTimeField(default=timezone.now)
    failure = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["webhook", "run"], name="run_is_announced_once")]

    def __str__(self) -> str:
        return f"{self.webhook}, {self.created_at}"

    @property
    def reason(self) -> Reason | None:
        return Reason.model_validate(self.failure) if self.failure else None
