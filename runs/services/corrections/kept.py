"""Holding a case to the stored replies that were kept as its examples."""

from collections.abc import Iterator

from django.db import transaction
from django.utils.translation import gettext as _

from cases import script
from cases.analysis.problems import Problem
from cases.analysis.steps import reads_text
from cases.models import Case
from cases.services.archived_suites import require_active
from cases.values import Verdict
from convlab.accounts import audit
from convlab.accounts.models import User
from runs import events
from runs.models import Conversation, KeptReply
from runs.services.corrections.subject import answers_in


def guard(case: Case, resolved: script.Case) -> list[Problem]:
    """For `cases.services.versions.guards`."""
    if not case.current:
        return []
    return [problem for _kept, problem in contradicted(case.pk, case.current.value(), resolved)]


def contradicted(
    case_id: int, before: script.Case, after: script.Case
) -> Iterator[tuple[KeptReply, Problem]]:
    """The kept replies that the one resolved script gets right and the other wrong."""
    if not (_needs_more_than_text(before) or _needs_more_than_text(after)):
        return  # Saves a query for each case of a large suite.
    rows = KeptReply.objects.filter(conversation__run_case__case=case_id, conversation__purged_at=None)
    for kept in rows.select_related("conversation"):
        played, unwanted = kept.conversation.played(), Verdict.FAIL if kept.right else Verdict.PASS
        old, new = (answers_in(played, case).get(kept.number) for case in (before, after))
        if old and new and old.verdict != unwanted and new.verdict == unwanted:
            if kept.right:
                text = _("The checks reject conversation %(number)s, which is kept as a right example.")
            else:
                text = _("The checks accept conversation %(number)s, which is kept as a wrong example.")
            advice = _("Correct the checks, or drop the example on that conversation’s page.")
            yield kept, Problem(new.place, f"{text % {'number': kept.conversation_id}} {advice}")


@transaction.atomic
def drop(conversation: Conversation, number: int, by: User) -> None:
    require_active(conversation.suite_id)
    if conversation.kept.filter(number=number).delete()[0]:
        audit.record(by, events.DROPPED_EXAMPLE(conversation=conversation.pk), conversation)


def _needs_more_than_text(case: script.Case) -> bool:
    return bool(case.overall) or not all(map(reads_text, case.checks()))
