import hashlib
import json

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from cases.models import Archivable
from runs.encryption import decrypt, encrypt
from runs.models.fields import OrderedJSONField
from runs.targets.base import Secrets, Settings
from runs.targets.registry import parse_settings


class Target(Archivable):
    class Use(models.TextChoices):
        ASSISTANT = "assistant", _("An assistant to test")
        MODEL = "model", _("A model that judges or plays the user")

    name = models.CharField(max_length=200, unique=True)
    use = models.CharField(max_length=20, choices=Use, default=Use.ASSISTANT)
    settings = OrderedJSONField()
    sealed_secrets = models.TextField(blank=True)
    concurrency = models.PositiveIntegerField(default=8)  # Conversations at once, across all workers.
    requests_per_minute = models.PositiveIntegerField(null=True, blank=True)
    next_request_at = models.DateTimeField(null=True, blank=True)
    stand_in = models.BooleanField(default=False)  # One of the demo's rule-based samples.

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(concurrency__gte=1), name="target_has_a_slot"),
            models.CheckConstraint(condition=~Q(requests_per_minute=0), name="target_rate_is_positive"),
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def assistants(cls) -> "models.QuerySet[Target]":
        """Those that a new run may test."""
        return cls.objects.active().filter(use=cls.Use.ASSISTANT)

    def settings_value(self) -> Settings:
        return parse_settings(self.settings)

    def secrets(self) -> Secrets:
        return Secrets.model_validate_json(decrypt(self.sealed_secrets)) if self.sealed_secrets else Secrets()

    def set_secrets(self, secrets: Secrets) -> None:
        self.sealed_secrets = encrypt(secrets.model_dump_json()) if secrets.dump() else ""

    def snapshot(self) -> "TargetSnapshot":
        return TargetSnapshot.of(self.name, self.settings_value(), self)


class TargetSnapshot(models.Model):
    """A target's settings as a run used them. Equal settings share a row, so a new id means a change."""

    target = models.ForeignKey(Target, models.PROTECT, null=True, related_name="snapshots")  # None: ad hoc.
    name = models.TextField()
    settings = OrderedJSONField()
    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, name: str, settings: Settings, target: Target | None = None) -> "TargetSnapshot":
        data = settings.recorded()
        # Keys are not sorted: a tool's properties in another order are another setting.
        digest = hashlib.sha256(json.dumps([target and target.pk, name, data]).encode())
        fields = {"target": target, "name": name, "settings": data}
        return cls.objects.get_or_create(digest=digest.hexdigest(), defaults=fields)[0]

    def may_use_secrets_of(self, target: Target) -> bool:
        return self.settings_value().recipients <= target.settings_value().recipients

    def settings_value(self) -> Settings:
        return parse_settings(self.settings)
