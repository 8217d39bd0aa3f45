"""Recording who did what. An event is a reason, so each reader sees it in their own language."""

from datetime import timedelta

from django.db.models import Model

from cases.reasons import Reason
from convlab.accounts.models import AuditEvent, User

_LOOKED_BACK = 500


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


def record_hourly(actor: User | None, what: Reason, subject: Model) -> None:
    """For what a person does many times an hour, such as saving while they type."""
    new = event(actor, what, subject)
    same = {name: getattr(new, name) for name in ("actor", "action", "subject_id", "details")}
    latest = AuditEvent.objects.order_by("-id").values("id")[:_LOOKED_BACK]
    if not AuditEvent.objects.filter(pk__in=latest, at__gt=new.at - timedelta(hours=1), **same).exists():
        new.save()


def overwrite(subject: Model, detail: str, text: str) -> None:
    """Take a detail that quotes a user out of every event about this subject."""
    events = AuditEvent.objects.filter(subject_type=subject._meta.label_lower, subject_id=subject.pk)
    for row in events.filter(details__has_key=detail):
        row.details[detail] = text
        row.save(update_fields=["details"])
