"""What the audit page says about cases."""

from cases.i18n import gettext_noop
from cases.reasons import define

FROZE = define("case.froze", gettext_noop("Froze version %(number)s of %(case)s"))
ARCHIVED = define("case.archived", gettext_noop("Archived the case %(case)s"))
BROUGHT_BACK = define("case.brought_back", gettext_noop("Brought back the case %(case)s"))
MARKED_KNOWN = define("case.marked_known", gettext_noop("Marked %(case)s as a known failure"))
UNMARKED_KNOWN = define("case.unmarked_known", gettext_noop("Made %(case)s block releases again"))
