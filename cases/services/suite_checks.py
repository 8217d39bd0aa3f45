"""Changing the checks that a suite gives every reply of every case."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cases import events
from cases.checks.base import Check
from cases.models import Suite
from cases.services.bulk import lock_suite
from cases.services.outdated_versions import mark_outdated
from convlab.accounts import audit
from convlab.accounts.models import User


@transaction.atomic
def change_suite_check(suite: Suite, old: Check | None, new: Check | None, by: User | None) -> None:
    """With no `old` it adds, with no `new` it removes. Raises ValidationError if `old` is gone."""
    suite = lock_suite(suite)
    checks: list[Check | None] = [*suite.defaults(()).always]
    if old is None:
        checks.append(new)
    elif old in checks:
        checks[checks.index(old)] = new
    else:
        raise ValidationError(_("Someone has changed this check meanwhile, so nothing was saved."))
    set_suite_checks(suite, [check for check in checks if check], by)


def set_suite_checks(suite: Suite, checks: list[Check], by: User | None) -> None:
    """The caller has locked the suite."""
    written = [check.written() for index, check in enumerate(checks) if check not in checks[:index]]
    if written != suite.always:
        suite.always = written
        suite.save(update_fields=["always"])
        mark_outdated(suite)
        audit.record(by, events.SUITE_CHECKS_CHANGED(suite=suite.name), suite)
