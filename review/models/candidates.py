from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cases.models import Archivable, Case
from runs.models import Conversation, Run


class Candidate(models.Model):
    """What people and the grouping have noted about a queued conversation. The row is made on demand."""

    conversation = models.OneToOneField(
        Conversation, models.CASCADE, primary_key=True, related_name="candidate"
    )
    claimed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    claimed_until = models.DateTimeField(null=True)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    # Only conversations of one family can be near-duplicates. Empty until the grouping has seen this one.
    family = models.CharField(max_length=64, blank=True, db_index=True)
    duplicate_of = models.ForeignKey(Conversation, models.PROTECT, null=True, related_name="duplicates")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(claimed_by=None, claimed_until=None)
                | Q(claimed_by__isnull=False, claimed_until__isnull=False),
                name="claim_expires",
            ),
            models.CheckConstraint(
                condition=~Q(duplicate_of=F("conversation")), name="candidate_is_not_its_own_duplicate"
            ),
        ]

    def __str__(self) -> str:
        return str(self.conversation)


class Fault(Archivable):
    """A kind of fault that the team added to the usual ones. Decisions hold its name."""

    class Usual(models.TextChoices):
        REFERENCE = "reference", _("Reference")
        CONSTRAINT = "constraint", _("Constraint")
        KNOWLEDGE = "knowledge", _("Knowledge")
        OTHER = "other", _("Other")

    name = models.CharField(max_length=60, unique=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def label(cls, fault: str) -> str:
        """What a decision's `fault` is called, in the reader's language."""
        return str(dict(cls.Usual.choices).get(fault, fault))


class Decision(models.Model):
    """What a person made of a candidate. Undoing deletes the row; the audit log keeps both steps."""

    class Outcome(models.TextChoices):
        PROMOTED = "promoted", _("Promoted to a case")
        CONFIRMED = "confirmed", _("A real fault, but no new case")
        ASSISTANT_RIGHT = "assistant_right", _("The assistant was right")
        UNREALISTIC_USER = "unrealistic_user", _("Unrealistic user")
        ALREADY_COVERED = "already_covered", _("Already covered by a case")

    REAL_FAULTS = (Outcome.PROMOTED, Outcome.CONFIRMED, Outcome.ALREADY_COVERED)

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="decision")
    outcome = models.CharField(max_length=20, choices=Outcome)
    turn = models.PositiveIntegerField(null=True)  # The first wrong one.
    fault = models.CharField(max_length=60, blank=True)
    inherited = models.BooleanField(default=False)  # Made about a near-duplicate; nobody read this one.
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(outcome__in=["promoted", "confirmed"], turn__isnull=False) & ~Q(fault="")
                | Q(outcome__in=["assistant_right", "unrealistic_user"], turn=None, fault="")
                | Q(outcome="already_covered"),
                name="only_a_real_fault_has_a_turn_and_a_kind",
            ),
            models.CheckConstraint(condition=~Q(turn=0), name="wrong_turn_counts_from_one"),
            models.CheckConstraint(
                condition=~Q(outcome="promoted", inherited=True), name="only_what_was_read_is_promoted"
            ),
        ]

    def __str__(self) -> str:
        return self.get_outcome_display()

    @property
    def fault_label(self) -> str:
        return Fault.label(self.fault)


class Promotion(models.Model):
    """Links a case to the conversation that it came from and to its promoter, for good once it is frozen."""

    conversation = models.OneToOneField(Conversation, models.PROTECT, related_name="promotion")
    case = models.OneToOneField(Case, models.PROTECT, related_name="promotion")
    turn = models.PositiveIntegerField()  # Its reply is what the checks must reject.
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    replay = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")  # The latest.
    handed_to = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.case)


class Note(models.Model):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="notes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
