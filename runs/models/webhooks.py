from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cases.models import Suite
from cases.reasons import Reason
from runs.models.runs import Run


class Topic(models.TextChoices):
    GATES = "gates", _("Gates: newly red, green again, could not be tested")
    EXCUSES = "excuses", _("Excuses that are about to end")
    CANDIDATES = "candidates", _("Candidates that wait for review")


class WebhookQuerySet(models.QuerySet["Webhook"]):
    def of_suite(self, suite_id: int) -> "WebhookQuerySet":
        return self.filter(Q(suite=None) | Q(suite=suite_id))

    def hearing(self, topic: Topic) -> list["Webhook"]:
        return [channel for channel in self.order_by("id") if topic in channel.topics]


class Webhook(models.Model):
    """A channel: where to send news, or signed JSON for a program. An address is itself a secret."""

    class Kind(models.TextChoices):
        SLACK = "slack", "Slack"
        TEAMS = "teams", "Microsoft Teams"
        MAIL = "mail", _("E-mail")
        SIGNED = "signed", _("Webhook for a program")

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SIGNED)
    suite = models.ForeignKey(Suite, models.CASCADE, null=True, blank=True, related_name="+")  # None: all.
    topics = models.JSONField(default=list, blank=True)
    language = models.CharField(max_length=10)
    site = models.TextField(blank=True)  # Where its admin had convlab open: for links without CONVLAB_URL.
    recipients = models.TextField(blank=True)  # Of mail, one a line.
    host = models.TextField()
    sealed_address = models.TextField()
    sealed_secret = models.TextField()

    objects = WebhookQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~Q(kind="signed") | Q(topics=[]), name="signed_webhook_gets_no_news"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def destination(self) -> str:
        """What may be shown of it."""
        return self.host or ", ".join(self.recipients.splitlines())

    @property
    def topic_labels(self) -> list[str]:
        return [str(Topic(topic).label) for topic in self.topics]


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def ended(self) -> "DeliveryQuerySet":
        return self.filter(Q(topic="") | Q(arrived=True) | Q(failure__isnull=False))

    def not_lost(self) -> "DeliveryQuerySet":
        """News that has arrived or is on its way."""
        return self.filter(Q(arrived=True) | Q(failure__isnull=True))


class Delivery(models.Model):
    """One message to one channel. News gets its row before it is sent: whoever makes the row sends it."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    topic = models.CharField(max_length=20, choices=Topic, blank=True)  # Empty: a test, or signed JSON.
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    # A reminder is about a suite on a day. News of gates that has no run is about a schedule.
    suite = models.ForeignKey(Suite, models.CASCADE, null=True, related_name="+")
    day = models.DateField(null=True)
    about = models.JSONField(default=list)  # Ids and days. Its words are chosen when it is sent.
    created_at = models.DateTimeField(default=timezone.now)  # Once it has ended, when it did.
    arrived = models.BooleanField(default=False)  # Of news. Mail may arrive and yet fail for one recipient.
    failure = models.JSONField(null=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["webhook", "run"], name="run_is_announced_once"),
            models.UniqueConstraint(fields=["webhook", "topic", "suite", "day"], name="one_reminder_a_day"),
        ]

    def __str__(self) -> str:
        return f"{self.webhook}, {self.created_at}"

    @property
    def lost(self) -> bool:
        return bool(self.failure) and not self.arrived

    @property
    def reason(self) -> Reason | None:
        return Reason.model_validate(self.failure) if self.failure else None
