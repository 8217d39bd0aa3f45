"""What the audit page says about targets."""

from cases.i18n import gettext_noop
from cases.reasons import define

ADDED = define("target.added", gettext_noop("Added the target %(target)s at %(address)s"))
CHANGED = define("target.changed", gettext_noop("Changed the target %(target)s: %(settings)s"))
MOVED = define("target.moved", gettext_noop("Changed the address of the target %(target)s to %(address)s"))
REKEYED = define("target.rekeyed", gettext_noop("Changed the key or secret headers of the target %(target)s"))
ARCHIVED = define("target.archived", gettext_noop("Archived the target %(target)s"))
BROUGHT_BACK = define("target.brought_back", gettext_noop("Brought back the target %(target)s"))
