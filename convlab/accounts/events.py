"""What the audit page says about people, and what they download."""

from cases.i18n import gettext_noop
from cases.reasons import define

INVITED = define("person.invited", gettext_noop("Invited %(person)s as %(roles)s"))
ROLES_CHANGED = define("person.roles_changed", gettext_noop("Changed the roles of %(person)s to %(roles)s"))
RESET = define("person.reset", gettext_noop("Made a sign-in link for %(person)s"))
USED_LINK = define("person.used_link", gettext_noop("Signed in with a one-time link"))
SET_PASSWORD = define("person.set_password", gettext_noop("Chose a new password"))
DEACTIVATED = define("person.deactivated", gettext_noop("Deactivated %(person)s"))
REACTIVATED = define("person.reactivated", gettext_noop("Reactivated %(person)s"))
RENAMED = define("person.renamed", gettext_noop("Changed the name of %(person)s"))
DOWNLOADED = define("file.downloaded", gettext_noop("Downloaded %(file)s"))
