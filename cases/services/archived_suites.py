"""An archived suite can be read, and purged, but not changed."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from cases.models import Suite


class SuiteArchived(PermissionDenied):
    """Nothing was changed. The message is for whoever asked."""

    def __init__(self, suite: Suite) -> None:
        message = _("The suite “%(suite)s” is archived, so nothing was changed. Bring it back first.")
        super().__init__(message % {"suite": suite.name})
        self.suite = suite


def require_active(suite_id: int) -> None:
    """Whatever changes a suite or its contents calls this first."""
    if archived := Suite.objects.filter(pk=suite_id, archived_at__isnull=False).only("name").first():
        raise SuiteArchived(archived)
