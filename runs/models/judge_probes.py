from django.db import models
from django.utils import timezone

from cases.reasons import Reason
from runs.models.targets import TargetSnapshot


class JudgeProbe(models.Model):
    """The latest try of a judge on the probe. An earlier result stands until a new one is whole."""

    judge = models.OneToOneField(TargetSnapshot, models.CASCADE, related_name="+")
    result = models.JSONField(null=True)
    probed_at = models.DateTimeField(default=timezone.now)
    answered = models.PositiveIntegerField(null=True)  # While a worker is to ask: how far it has come.
    error = models.JSONField(null=True)  # Why the latest try has no result.

    def __str__(self) -> str:
        return str(self.judge)

    @property
    def last_error(self) -> Reason | None:
        return Reason.model_validate(self.error) if self.error else None
