"""Changing a suite and then refreezing what that has put behind, as two steps that a job can resume."""

from collections.abc import Sequence

from pydantic import BaseModel

from cases.models import Suite
from cases.services import bulk
from cases.services.seen import Seen
from cases.services.terms import TermChange, change_terms
from convlab.accounts.models import User
from convlab.jobs.task import Track, untracked

LARGE = 500  # Cases. Reading more takes too long for a request.


class Refreezing(BaseModel):
    """The second step. It is safe to take twice, since a case that is not behind stays as it is."""

    ids: Sequence[int]
    seen: Seen | None

    def carry_out(self, suite: Suite, by: User | None, track: Track = untracked) -> bulk.BulkResult:
        return bulk.refreeze(suite, self.ids, by, self.seen, track)


def is_large(suite: Suite) -> bool:
    return suite.cases.count() > LARGE


def change_terms_before(
    wanted: Refreezing, suite: Suite, change: TermChange, by: User | None, track: Track = untracked
) -> Refreezing:
    """The first step. The change then counts as seen. Raises ValidationError."""
    before = suite.defaults()
    change_terms(suite, change, by, track)
    suite.refresh_from_db()
    seen = wanted.seen and wanted.seen.with_own_change(before, suite.defaults())
    return Refreezing(ids=wanted.ids, seen=seen)
