"""What the audit page says about runs and notifications."""

from cases.i18n import gettext_noop
from cases.reasons import define

CANCELLED = define("gate.cancelled", gettext_noop("Cancelled run %(run)s"))
PINNED = define("baseline.pinned", gettext_noop("Pinned run %(run)s as the baseline of %(suite)s"))
UNPINNED = define("baseline.unpinned", gettext_noop("Removed the baseline of %(suite)s"))
WEBHOOK_ADDED = define("webhook.added", gettext_noop("Added the notification %(name)s, sent to %(host)s"))
WEBHOOK_REMOVED = define("webhook.removed", gettext_noop("Removed the notification %(name)s"))
