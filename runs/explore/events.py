"""What the audit page says about exploring."""

from cases.i18n import gettext_noop
from cases.reasons import define

STARTED = define("campaign.started", gettext_noop("Started simulation %(number)s"))
CANCELLED = define("campaign.cancelled", gettext_noop("Cancelled simulation %(number)s"))
SAVED_SCENARIO = define("scenario.saved", gettext_noop("Saved the scenario %(name)s"))
SAVED_PERSONA = define("persona.saved", gettext_noop("Saved the persona %(name)s"))
ARCHIVED = define("explore.archived", gettext_noop("Archived %(name)s"))
BROUGHT_BACK = define("explore.brought_back", gettext_noop("Brought back %(name)s"))
