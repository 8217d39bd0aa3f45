from django.db import models
from django.db.models import Q

from cases.models import Suite
from runs.models import Conversation


class Screened(models.Model):
    """That a live conversation has been counted. Unless it was queued, nothing else is kept of it."""

    suite = models.ForeignKey(Suite, models.PROTECT, related_name="+", db_index=False)
    digest = models.BigIntegerField()  # Keyed.
    day = models.DateField()
    reason = models.CharField(max_length=30, blank=True)  # Why it was queued.
    # Several may share one, where they have no id and the very same words.
    conversation = models.ForeignKey(
        Conversation, models.PROTECT, null=True, related_name="screenings", db_index=False
    )
    shown_in = models.PositiveIntegerField(null=True)  # The turn that shows the trouble.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["suite", "digest"], name="conversation_is_counted_once"),
            models.CheckConstraint(
                condition=Q(reason="", conversation=None) | ~Q(reason="") & Q(conversation__isnull=False),
                name="only_what_is_queued_is_stored",
            ),
        ]
        indexes = [
            models.Index(
                fields=["conversation"], condition=Q(conversation__isnull=False), name="screened_and_queued"
            )
        ]

    def __str__(self) -> str:
        return f"{self.day} {self.reason}"


class TrafficCount(models.Model):
    """How many `Screened` rows a day has for a reason, so that no page has to count millions."""

    suite = models.ForeignKey(Suite, models.PROTECT, related_name="+", db_index=False)
    day = models.DateField()
    reason = models.CharField(max_length=30, blank=True)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["suite", "day", "reason"], name="one_count_a_day")]

    def __str__(self) -> str:
        return f"{self.day} {self.reason}: {self.count}"
