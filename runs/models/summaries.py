"""What dashboards work out once. It holds counts and ids, never a transcript's text."""

from django.db import models

from cases.models import Version
from runs.models.runs import Run


class RunSummary(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="summary")
    standings = models.JSONField()  # How many cases of each kind stand how; all that lists and trends need.
    versions = models.CharField(max_length=64)  # A digest: where it differs, the suite has changed.
    analysis = models.JSONField()

    def __str__(self) -> str:
        return str(self.run)


class RunSlice(models.Model):
    """The cases behind one of a run's numbers."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="slices")
    key = models.TextField()
    run_case_ids = models.JSONField()  # The most urgent first.

    def __str__(self) -> str:
        return self.key


class VersionSummary(models.Model):
    """What a frozen script is able to catch."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True, related_name="summary")
    turn = models.PositiveIntegerField()  # The latest that it checks.
    faults = models.TextField()  # Separated by spaces.

    def __str__(self) -> str:
        return str(self.version)
