"""The installation itself, and its workers."""

import secrets

from django.db import models
from django.db.models import Q

from runs.encryption import decrypt, encrypt


class Installation(models.Model):
    """One row. A process that can read its salt has the installation's secret key."""

    sealed_salt = models.TextField()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="installation_is_one_row")]

    def __str__(self) -> str:
        return "convlab"

    @classmethod
    def salt(cls) -> str:
        """A secret for pseudonyms, which stays when a restore changes the secret key. Raises `Unreadable`."""
        fresh = {"sealed_salt": lambda: encrypt(secrets.token_urlsafe(32))}
        return decrypt(cls.objects.get_or_create(pk=1, defaults=fresh)[0].sealed_salt)


class WorkerSeen(models.Model):
    """A worker's sign of life, so that a page can say when nobody is there to play a run."""

    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
    playing = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name
