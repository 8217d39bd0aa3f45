"""Recording who did what. An event is a reason, so each reader sees it in their own language."""

from django.db.models import Model

from cases.reasons import Reason
from convlab.accounts.models import AuditEvent, User


def event(actor: User | None, what: Reason, subject: Model) -> AuditEvent:
    """An unsaved event, for writing many at once."""
    return AuditEvent(
        actor=actor,
        action=what.code,
        details=what.params,
        subject_type=subject._meta.label_lower,
        subject_id=subject.pk,
    )


def record(actor: User | None, what: Reason, subject: Model) -> None:
    event(actor, what, subject).save()


def overwrite(subject: Model, detail: str, text: str) -> None:
    """Take a detail that quotes a user out of every event about this subject."""
    events = AuditEvent.objects.filter(subject_type=subject._meta.label_lower, subject_id=subject.pk)
    for row in events.filter(details__has_key=detail):
        row.details[detail] = text
        row.save(update_fields=["details"])
