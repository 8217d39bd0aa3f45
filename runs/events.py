"""What the audit page says about targets, runs, webhooks and simulations."""

from cases.i18n import gettext_noop
from cases.reasons import define

TARGET_ADDED = define("target.added", gettext_noop("Added the target %(target)s at %(address)s"))
TARGET_CHANGED = define("target.changed", gettext_noop("Changed the target %(target)s: %(settings)s"))
TARGET_MOVED = define(
    "target.moved", gettext_noop("Changed the address of the target %(target)s to %(address)s")
)
TARGET_REKEYED = define(
    "target.rekeyed", gettext_noop("Changed the key or secret headers of the target %(target)s")
)
TARGET_EXPORTED = define("target.exported", gettext_noop("Exported the target %(target)s"))
TARGET_ARCHIVED = define("target.archived", gettext_noop("Archived the target %(target)s"))
TARGET_BROUGHT_BACK = define("target.brought_back", gettext_noop("Brought back the target %(target)s"))
PROBED_JUDGE = define("judge.probed", gettext_noop("Tried the judge %(judge)s on the probe"))

GATE_STARTED = define("gate.started", gettext_noop("Started run %(run)s of %(suite)s"))
TRIED = define("trial.started", gettext_noop("Tried %(case)s on %(target)s"))
DIAGNOSING = define("diagnosis.started", gettext_noop("Started experiments on %(target)s"))
GATE_CANCELLED = define("gate.cancelled", gettext_noop("Cancelled run %(run)s"))
CHECKED_AGAIN = define("gate.checked_again", gettext_noop("Checked the replies of run %(run)s again"))
PINNED = define("baseline.pinned", gettext_noop("Pinned run %(run)s as the baseline of %(suite)s"))
UNPINNED = define("baseline.unpinned", gettext_noop("Removed the baseline of %(suite)s"))
WEBHOOK_ADDED = define("webhook.added", gettext_noop("Added the notification %(name)s, sent to %(host)s"))
WEBHOOK_CHANGED = define(
    "webhook.changed", gettext_noop("Changed the notification %(name)s, sent to %(host)s")
)
WEBHOOK_TESTED = define("webhook.tested", gettext_noop("Sent a test to the notification %(name)s"))
WEBHOOK_REMOVED = define("webhook.removed", gettext_noop("Removed the notification %(name)s"))

SCHEDULE_ADDED = define(
    "schedule.added", gettext_noop("Added schedule %(number)s, for %(suite)s on %(target)s")
)
SCHEDULE_CHANGED = define(
    "schedule.changed", gettext_noop("Changed schedule %(number)s, for %(suite)s on %(target)s")
)
SCHEDULE_PAUSED = define(
    "schedule.paused", gettext_noop("Paused schedule %(number)s, for %(suite)s on %(target)s")
)
SCHEDULE_RESUMED = define(
    "schedule.resumed", gettext_noop("Resumed schedule %(number)s, for %(suite)s on %(target)s")
)
SCHEDULE_REMOVED = define(
    "schedule.removed", gettext_noop("Removed schedule %(number)s, for %(suite)s on %(target)s")
)
SCHEDULE_SKIPPED = define(
    "schedule.skipped",
    gettext_noop("Skipped a start of schedule %(number)s, for %(suite)s on %(target)s"),
)

CAMPAIGN_STARTED = define("campaign.started", gettext_noop("Started simulation %(number)s"))
CAMPAIGN_CANCELLED = define("campaign.cancelled", gettext_noop("Cancelled simulation %(number)s"))
SAVED_SCENARIO = define("scenario.saved", gettext_noop("Saved the scenario %(name)s"))
SAVED_PERSONA = define("persona.saved", gettext_noop("Saved the persona %(name)s"))
ARCHIVED = define("explore.archived", gettext_noop("Archived %(name)s"))
BROUGHT_BACK = define("explore.brought_back", gettext_noop("Brought back %(name)s"))
CORRECTED = define(
    "case.corrected", gettext_noop("Corrected the checks of %(case)s from conversation %(conversation)s")
)
DROPPED_EXAMPLE = define(
    "case.dropped_example", gettext_noop("Dropped conversation %(conversation)s as an example")
)
