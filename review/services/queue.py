"""What is waiting for a person. The sidebar's count and the list are one query, so they cannot differ."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, Q, QuerySet

from cases.models import Suite
from convlab.web import params
from review.models import Candidate
from runs.models import Conversation

NOBODY = 0  # As an assignee to filter by.

_FIELDS = {"suite": "suite", "source": "source", "reason": "review_reason", "scenario": "scenario"}
# Near-duplicates may differ in these.
_LOOSE_FIELDS = {"persona": "persona", "run": "run", "campaign": "run__campaign"}


def waiting() -> QuerySet[Conversation]:
    """One conversation for each group of near-duplicates. A partial index holds just these rows."""
    queued = Conversation.objects.filter(~Q(review_reason=""), dequeued=False, purged_at=None)
    return queued.exclude(suite__in=Suite.objects.exclude(archived_at=None))


def waiting_count() -> int:
    return waiting().count()


class QueueSize(NamedTuple):
    undecided: int  # Conversations.
    entries: int  # In the queue, where near-duplicates share one.


@dataclass(frozen=True)
class QueueFilters:
    """The part of the queue that someone works through. It travels in the URL from page to page."""

    suite: int | None = None
    source: str | None = None
    reason: str | None = None
    scenario: int | None = None
    persona: int | None = None
    run: int | None = None
    campaign: int | None = None
    assignee: int | None = None

    @classmethod
    def read(cls, query: Mapping[str, Any]) -> Self:
        numbers = ("suite", "scenario", "persona", "run", "campaign", "assignee")
        values: dict[str, Any] = {name: params.number(query, name) for name in numbers}
        values |= {name: params.text(query, name) or None for name in ("source", "reason")}
        return cls(**values)

    @property
    def query(self) -> str:
        """What to append to a URL."""
        chosen = {name: value for name, value in asdict(self).items() if value is not None}
        return f"?{urlencode(chosen)}" if chosen else ""

    def matching(self, prefix: str = "") -> Q:
        """The condition on a conversation that is reached by `prefix`."""
        return self._condition(_FIELDS | _LOOSE_FIELDS, prefix)

    def waiting(self) -> QuerySet[Conversation]:
        rows = waiting().filter(self._condition(_FIELDS, ""))
        if loose := self._condition(_LOOSE_FIELDS, ""):
            members = Candidate.objects.filter(self.matching("conversation__"), duplicate_of=OuterRef("pk"))
            rows = rows.filter(loose | Exists(members))
        if self.assignee is not None:
            rows = rows.filter(candidate__assignee=None if self.assignee == NOBODY else self.assignee)
        return rows

    def size(self) -> QueueSize:
        undecided = Conversation.objects.filter(self.matching(), decision=None, purged_at=None)
        return QueueSize(undecided.exclude(review_reason="").count(), self.waiting().count())

    def _condition(self, fields: Mapping[str, str], prefix: str) -> Q:
        values = {prefix + field: getattr(self, name) for name, field in fields.items()}
        return Q(**{field: value for field, value in values.items() if value is not None})
