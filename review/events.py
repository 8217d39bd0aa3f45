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
