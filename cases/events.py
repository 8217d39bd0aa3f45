"""What the audit page says about cases, suites and terms."""

from cases.i18n import gettext_noop
from cases.reasons import define

CREATED = define("case.created", gettext_noop("Created the draft %(case)s"))
EDITED = define("case.edited", gettext_noop("Edited the draft of %(case)s"))
TAGGED = define("case.tagged", gettext_noop("Changed the tags of %(case)s"))
COMMENTED = define("case.commented", gettext_noop("Commented on %(case)s"))
REMOVED_COMMENT = define("case.comment_removed", gettext_noop("Removed a comment on %(case)s"))
FROZE = define("case.froze", gettext_noop("Froze version %(number)s of %(case)s"))
ARCHIVED = define("case.archived", gettext_noop("Archived the case %(case)s"))
BROUGHT_BACK = define("case.brought_back", gettext_noop("Brought back the case %(case)s"))
MARKED_KNOWN = define("case.marked_known", gettext_noop("Marked %(case)s as a known failure"))
UNMARKED_KNOWN = define("case.unmarked_known", gettext_noop("Made %(case)s block releases again"))

SUITE_CREATED = define("suite.created", gettext_noop("Created the suite %(suite)s"))
SUITE_CHANGED = define("suite.changed", gettext_noop("Changed the settings of the suite %(suite)s"))
SUITE_CHECKS_CHANGED = define(
    "suite.checks_changed", gettext_noop("Changed the checks for every reply in %(suite)s")
)
READS_NATURALLY = define("suite.reads_naturally", gettext_noop("Switched %(suite)s to natural reading"))
READS_LITERALLY = define("suite.reads_literally", gettext_noop("Switched %(suite)s to literal reading"))
SUITE_ARCHIVED = define("suite.archived", gettext_noop("Archived the suite %(suite)s"))
SUITE_BROUGHT_BACK = define("suite.brought_back", gettext_noop("Brought back the suite %(suite)s"))
ADDED_DRAFTS = define("suite.drafts_added", gettext_noop("Added drafts to %(suite)s: %(count)s"))
TAGGED_MANY = define("suite.tagged", gettext_noop("Changed the tags of cases in %(suite)s: %(count)s"))
ADDED_TERM = define("term.added", gettext_noop("Added the term %(term)s to %(suite)s"))
CHANGED_TERM = define("term.changed", gettext_noop("Changed the term %(term)s in %(suite)s"))
REMOVED_TERM = define("term.removed", gettext_noop("Removed the term %(term)s from %(suite)s"))
RENAMED = define("term.renamed", gettext_noop("Renamed %(old)s to %(new)s in %(suite)s"))
MOVED_CASE = define("case.moved", gettext_noop("Moved the case %(case)s from %(old)s to %(new)s"))
RESTORED = define("case.restored", gettext_noop("Made version %(number)s of %(case)s its draft"))
SKIPPED_PROPOSAL = define("proposal.skipped", gettext_noop("Skipped a proposal in %(suite)s"))
BROUGHT_BACK_PROPOSALS = define(
    "proposal.brought_back", gettext_noop("Brought back the skipped proposals of %(suite)s: %(count)s")
)
