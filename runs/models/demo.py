from django.db import models

from cases.models import Suite
from runs.models.targets import Target


class Demo(models.Model):
    """What the demo installed in one language, so that it is found again however it was renamed."""

    language = models.CharField(max_length=10, unique=True)
    url = models.TextField()  # Where the stand-ins were last served.
    suite = models.OneToOneField(Suite, models.PROTECT, related_name="demo")
    before = models.ForeignKey(Target, models.PROTECT, related_name="+")
    after = models.ForeignKey(Target, models.PROTECT, related_name="+")
    user = models.ForeignKey(Target, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return str(self.suite)

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.before, self.after, self.user)
