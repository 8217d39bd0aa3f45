from django.db import models


class WorkerSeen(models.Model):
    """A worker's sign of life, so that a page can say when nobody is there to play a run."""

    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
    playing = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name
