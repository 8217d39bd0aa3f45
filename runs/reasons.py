"""Why a run or a conversation was stopped."""

from cases.i18n import gettext_noop
from cases.reasons import define

CANCELLED = define("run.cancelled", gettext_noop("The run was cancelled."))
TARGET_DOWN = define("run.target_down", gettext_noop("%(target)s is not answering: %(cause)s"))
PROCESS_DIED = define("run.process_died", gettext_noop("The command that was playing this run has died."))
ADDRESS_CHANGED = define(
    "run.address_changed", gettext_noop("The address of %(target)s was changed during the run.")
)
KEY_UNREADABLE = define(
    "run.key_unreadable",
    gettext_noop("The key of %(target)s was stored under another secret key. An admin must enter it again."),
)
LAPSED = define(
    "conversation.lapsed",
    gettext_noop("Workers took this conversation %(times)s times and never finished it."),
)
CRASHED = define(
    "conversation.crashed",
    gettext_noop("convlab itself failed here (%(error)s). The worker's log says more."),
)
