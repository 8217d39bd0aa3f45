"""What the audit page says about purges."""

from cases.i18n import gettext_noop
from cases.reasons import define

PURGED = define("privacy.purged", gettext_noop("Purged conversation %(number)s"))
PURGED_CASE = define("privacy.purged_case", gettext_noop("Purged the case %(case)s"))
EXPIRED = define(
    "privacy.expired", gettext_noop("Purged conversations past their retention period: %(count)s")
)
RETENTION = define(
    "privacy.retention",
    gettext_noop("Set the days to keep conversations: %(real)s for real ones, %(played)s for played ones"),
)
MASKED = define("privacy.masked", gettext_noop("Masked words in conversation %(number)s"))
RENAMED_CASE = define(
    "privacy.renamed_case", gettext_noop("Gave a case the id %(case)s, since its old one quoted the user")
)
