from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from cases import script
from cases.models import Case
from runs.engine.diagnosis.distance import Distance
from runs.engine.diagnosis.finding import Finding, Reading
from runs.engine.diagnosis.lab import Study
from runs.engine.diagnosis.shortest import Shortest
from runs.engine.diagnosis.why import Why
from runs.models.conversations import Conversation
from runs.models.runs import Run


class Diagnosis(models.Model):
    """One study of one script. Its experiments are conversations of a trial, which it may share."""

    class Kind(models.TextChoices):
        WHY = "why", _("Why did it fail?")
        SHORTEST = "shortest", _("The shortest version")
        DISTANCE = "distance", _("How far does it hold?")

    run = models.ForeignKey(Run, models.CASCADE, related_name="diagnoses")
    kind = models.CharField(max_length=20, choices=Kind)
    case = models.ForeignKey(Case, models.PROTECT, related_name="diagnoses")
    of_draft = models.BooleanField(default=False)  # Of the draft that a reviewer is writing for a candidate.
    conversations = models.ManyToManyField(Conversation, related_name="diagnoses")  # What it explains.

    subject = models.JSONField(null=True)  # None once purged.
    key = models.CharField(max_length=16)  # Of the subject.
    small_talk = models.JSONField(default=list)
    farthest = models.PositiveIntegerField(default=0)

    cap = models.PositiveIntegerField()  # On the calls of all the trial's diagnoses together.
    greatest_cost = models.PositiveIntegerField()
    spent = models.PositiveIntegerField(default=0)  # The calls that were ordered.
    readings = models.JSONField(default=list)  # While it has no finding.
    finding = models.JSONField(null=True)
    cause = models.CharField(max_length=20, blank=True)
    saved_as = models.ForeignKey(Case, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(finding__isnull=True, cause="", subject__isnull=False)
                | (Q(finding__isnull=False) & ~Q(cause="")),
                name="diagnosis_has_a_subject_or_a_finding",
            )
        ]

    def __str__(self) -> str:
        return f"{self.case}: {self.get_kind_display()}"

    def get_absolute_url(self) -> str:
        return reverse("diagnosis", args=[self.pk])

    def subject_value(self) -> script.Case:
        return script.Case.model_validate(self.subject)

    def study(self) -> Study:
        if self.kind == self.Kind.DISTANCE:
            return Distance(self.subject_value(), tuple(self.small_talk), self.farthest)
        return (Why if self.kind == self.Kind.WHY else Shortest)(self.subject_value())

    def finding_value(self) -> Finding | None:
        return Finding.model_validate(self.finding) if self.finding else None

    def reading_values(self) -> tuple[Reading, ...]:
        finding = self.finding_value()
        return finding.readings if finding else tuple(map(Reading.model_validate, self.readings))


class Experiment(models.Model):
    """One try of one of a diagnosis's scripts."""

    conversation = models.OneToOneField(
        Conversation, models.CASCADE, primary_key=True, related_name="experiment"
    )
    diagnosis = models.ForeignKey(Diagnosis, models.CASCADE, related_name="experiments")
    key = models.CharField(max_length=16)  # Of the script.

    def __str__(self) -> str:
        return str(self.conversation)
