"""What the audit page says about reviews."""

from cases.i18n import gettext_noop
from cases.reasons import define

DISMISSED = define("review.dismissed", gettext_noop("Dismissed conversation %(number)s"))
CONFIRMED = define("review.confirmed", gettext_noop("Confirmed a fault in conversation %(number)s"))
PROMOTED = define("review.promoted", gettext_noop("Promoted conversation %(number)s to the case %(case)s"))
UNDID = define("review.undid", gettext_noop("Undid the decision on conversation %(number)s"))
ASSIGNED = define("review.assigned", gettext_noop("Assigned conversation %(number)s to %(person)s"))
UNASSIGNED = define("review.unassigned", gettext_noop("Assigned conversation %(number)s to nobody"))
HANDED_OVER = define("review.handed_over", gettext_noop("Handed the draft %(case)s to %(person)s"))
LABELLED = define("review.labelled", gettext_noop("Labelled turn %(turn)s of conversation %(number)s"))
UNLABELLED = define(
    "review.unlabelled", gettext_noop("Withdrew a label from turn %(turn)s of conversation %(number)s")
)
TRIED_JUDGE = define("review.tried_judge", gettext_noop("Tried the judge %(judge)s on the stored labels"))
STOPPED_JUDGE = define("review.stopped_judge", gettext_noop("Cancelled the trial of the judge %(judge)s"))
NOTED = define("review.noted", gettext_noop("Wrote a note on conversation %(number)s"))
SEPARATED = define("review.separated", gettext_noop("Separated conversation %(number)s from its look-alikes"))
ADDED_FAULT = define("review.fault_added", gettext_noop("Added the kind of fault %(name)s"))
RETIRED_FAULT = define("review.fault_retired", gettext_noop("Retired the kind of fault %(name)s"))
SCREENED = define("review.screened", gettext_noop("Screened live conversations for %(suite)s"))
