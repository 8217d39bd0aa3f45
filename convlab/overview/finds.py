"""Three views of what goes wrong: real escalations, the simulator's finds, and what the gate's cases test."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cases.models import Suite
from convlab.web.dates import monday
from review.models import Decision
from runs.analytics.suite_coverage import gating_cases
from runs.models import Conversation, Turn

LATEST = 500  # Decisions of each source that are counted, unless all are asked for.
LAST_TURN = 8  # It stands for all later ones too.
GATE = "gate"
SOURCES = {
    Conversation.Source.IMPORTED.value: _("Real escalations"),
    Conversation.Source.SIMULATED.value: _("The simulator’s finds"),
    GATE: _("The gate’s cases"),
}


@dataclass(frozen=True, slots=True)
class Find:
    """A reviewed conversation, or one of the gate's cases."""

    id: int
    real: bool  # Not so where the reviewer found no fault.
    turn: int | None
    faults: tuple[str, ...]
    week: date

    def groups(self) -> Iterator[str]:
        yield from ("all", "real" if self.real else "no-fault")
        if not self.real:
            return
        yield f"week:{self.week}"
        yield from (f"fault:{fault}" for fault in self.faults)
        if self.turn:
            yield f"turn:{min(self.turn, LAST_TURN)}"
        if self.turn and self.turn > 1:
            yield "late"
            yield from (f"late:{fault}" for fault in self.faults)


@dataclass(frozen=True)
class Finds:
    source: str
    found: list[Find]
    cut_off: bool = False

    @property
    def label(self) -> str:
        return str(SOURCES[self.source])

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for find in self.found:
            for key in find.groups():
                groups[key].append(find.id)
        return dict(groups)

    def count(self, key: str) -> int:
        return len(self.groups.get(key, ()))

    def names(self, prefix: str) -> list[str]:
        return [key.partition(":")[2] for key in self.groups if key.startswith(f"{prefix}:")]


def finds_of(suite: Suite, source: str, *, everything: bool) -> Finds:
    if source == GATE:
        return Finds(source, list(_cases(suite)))
    decisions = Decision.objects.filter(conversation__suite=suite, conversation__source=source)
    # Where the assistant greets first, its first answer is in the second turn.
    greeting = Turn.objects.filter(conversation=OuterRef("conversation"), attempt=1, number=1, data__user="")
    rows = decisions.annotate(
        at=Coalesce("conversation__happened_at", "conversation__created_at"), greets=Exists(greeting)
    ).order_by("-id")
    values = rows.values_list("conversation", "outcome", "turn", "fault", "at", "greets")
    found = list(_reviewed(values if everything else values[: LATEST + 1]))
    return Finds(source, found) if everything else Finds(source, found[:LATEST], len(found) > LATEST)


def _reviewed(rows: Iterable[tuple[int, str, int | None, str, datetime, bool]]) -> Iterator[Find]:
    zone = timezone.get_current_timezone()
    for pk, outcome, turn, fault, at, greets in rows:
        answer = max(1, turn - greets) if turn else None
        faults = (fault,) if fault else ()
        yield Find(pk, outcome in Decision.REAL_FAULTS, answer, faults, monday(at.astimezone(zone).date()))


def _cases(suite: Suite) -> Iterator[Find]:
    zone = timezone.get_current_timezone()
    columns = ("id", "current__summary__turn", "current__summary__faults", "created_at")
    for pk, turn, faults, at in gating_cases(suite.pk).order_by("-id").values_list(*columns):
        yield Find(pk, True, turn, tuple(faults.split()), monday(at.astimezone(zone).date()))
