from django.db import models


class Retention(models.Model):
    """For how many days transcripts keep their text. None is for ever."""

    real_days = models.PositiveIntegerField(null=True)
    played_days = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(id=1), name="retention_is_one_row"),
            models.CheckConstraint(
                condition=models.Q(real_days__gt=0, played_days__gt=0), name="retention_is_a_day_or_more"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.real_days} and {self.played_days} days"

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.first() or cls(pk=1)
