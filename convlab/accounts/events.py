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
SSO_SIGNED_IN = define("person.sso_signed_in", gettext_noop("Signed in through single sign-on"))
SSO_CREATED = define("person.sso_created", gettext_noop("Got an account through single sign-on"))
SSO_JOINED = define(
    "person.sso_joined", gettext_noop("Joined their account to single sign-on as %(address)s")
)
SSO_EXPECTED = define(
    "person.sso_expected", gettext_noop("Set the single sign-on address of %(person)s to %(address)s")
)
SSO_ROLES = define("person.sso_roles", gettext_noop("Got the roles %(roles)s from the provider's groups"))
SSO_DEACTIVATED = define("person.sso_deactivated", gettext_noop("Was refused at single sign-on: deactivated"))
SSO_NO_GROUP = define(
    "person.sso_no_group", gettext_noop("Was refused at single sign-on: in none of the groups")
)
DOWNLOADED = define("file.downloaded", gettext_noop("Downloaded %(file)s"))
