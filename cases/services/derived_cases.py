"""Cases that were made from single questions, and whether those have changed since."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cases import script
from cases.derive.questions import digest_of
from cases.models import Case, Suite
from cases.services.drafts import lock_case, save_draft
from cases.services.versions import freeze
from convlab.accounts.models import User
from convlab.bulk_sql import batches


class SourceQuestion(NamedTuple):
    key: str
    row: Case | None  # None if the suite no longer has it, or it is archived.
    digest: str  # Of its draft.
    changed: bool


def derived_in(suite: Suite) -> QuerySet[Case]:
    conversations = suite.cases.filter(archived_at=None, kind=script.Kind.CONVERSATION)
    return conversations.filter(draft__has_key="derived_from").order_by("id")


def sources_of(suite: Suite, cases: Iterable[Case]) -> dict[int, list[SourceQuestion]]:
    """By the id of each derived case among these, its questions as they are now."""
    drafts = {case.pk: case.draft for case in cases if "derived_from" in case.draft}
    keys = sorted({key for draft in drafts.values() for key in draft["derived_from"]})
    rows = {
        row.key: row for some in batches(keys) for row in suite.cases.filter(archived_at=None, key__in=some)
    }
    digests = {key: digest_of(row.draft_value()) for key, row in rows.items()}

    def source(key: str, known: list[str]) -> SourceQuestion:
        digest = digests.get(key) or digest_of(script.Case(id=key, turns=()))
        # A file that was written by hand has no digests, and then only a missing question is noticed.
        return SourceQuestion(key, rows.get(key), digest, digest not in known if known else key not in rows)

    return {
        pk: [source(key, draft.get("derived_digests", [])) for key in draft["derived_from"]]
        for pk, draft in drafts.items()
    }


def with_changed_questions(suite: Suite, cases: Iterable[Case]) -> set[int]:
    return {pk for pk, sources in sources_of(suite, cases).items() if any(s.changed for s in sources)}


@transaction.atomic
def confirm(case: Case, sources: list[SourceQuestion], by: User | None) -> None:
    """A person says that the case fits these questions. Raises `CannotFreeze`."""
    if not any(source.changed for source in sources):
        return
    case = lock_case(case)
    was_frozen = not (case.changed or case.behind)
    update = {"derived_digests": tuple(source.digest for source in sources)}
    case = save_draft(case, case.draft_value().model_copy(update=update), by, revision=case.revision)
    if was_frozen:
        freeze(case, by, _("Still fits its changed questions"))
