"""Changing targets, with a record of who did."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from convlab.accounts import audit
from convlab.accounts.models import User
from runs import events, reasons
from runs.encryption import Unreadable
from runs.models import Target
from runs.services.start_run import CannotStart
from runs.targets.base import Secrets
from runs.targets.body_keys import without_keys
from runs.targets.file.reading import TargetFile
from runs.targets.file.writing import write_target

OWN_FIELDS = ("name", "use", "concurrency", "requests_per_minute")


def stored_secrets(target: Target) -> Secrets | None:
    """None where they were encrypted under another secret key."""
    try:
        return target.secrets()
    except Unreadable:
        return None


@transaction.atomic
def save_target(target: Target, by: User | None) -> None:
    before = Target.objects.select_for_update(no_key=True).filter(pk=target.pk).first()
    name, address = target.name, target.settings["url"]
    if before is None:
        target.save()
        audit.record(by, events.TARGET_ADDED(target=name, address=address), target)
        return
    # Address and secrets are written together, so two admins at once cannot pair one's key with the other's.
    target.save(update_fields=[*OWN_FIELDS, "settings", "sealed_secrets", "stand_in"])
    old, new = _described(before), _described(target)
    if old.pop("url") != new.pop("url"):
        audit.record(by, events.TARGET_MOVED(target=name, address=address), target)
    if changed := [setting for setting, value in new.items() if old.get(setting) != value]:
        audit.record(by, events.TARGET_CHANGED(target=name, settings=changed), target)
    if stored_secrets(before) != stored_secrets(target):
        audit.record(by, events.TARGET_REKEYED(target=name), target)


@transaction.atomic
def set_archived(target: Target, archived: bool, by: User | None) -> None:
    if bool(target.archived_at) != archived:
        target.archived_at = timezone.now() if archived else None
        target.save(update_fields=["archived_at"])
        audit.record(
            by,
            (events.TARGET_ARCHIVED if archived else events.TARGET_BROUGHT_BACK)(target=target.name),
            target,
        )


def export_target(target: Target, by: User | None) -> tuple[str, list[str]]:
    """Its target file, and the environment variables that stand for its secrets."""
    if (secrets := stored_secrets(target)) is None:  # Then nobody knows which it has.
        raise CannotStart(str(reasons.KEY_UNREADABLE(target=target.name)))
    audit.record(by, events.TARGET_EXPORTED(target=target.name), target)
    limits = target.concurrency, target.requests_per_minute
    return write_target(TargetFile(target.name, *without_keys(target.settings_value(), secrets), *limits))


def _described(target: Target) -> dict[str, Any]:
    return {name: getattr(target, name) for name in OWN_FIELDS} | target.settings_value().model_dump()
