"""How simulated conversations came out. Those that say nothing about the assistant are counted apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import models
from django.db.models import Case, Count, Q, QuerySet, Value, When
from django.utils.translation import gettext_lazy as _

from runs.engine.played import Ended
from runs.models import Campaign, Conversation, Run, TargetSnapshot


class SimulationOutcome(models.TextChoices):
    CONFIRMED = "confirmed", _("Goal confirmed")
    DOUBTFUL = "doubtful", _("In doubt")
    SIMULATOR_FAULT = "simulator_fault", _("Simulator’s fault")
    TARGET_ERROR = "target_error", _("Assistant gave no reply")
    STOPPED = "stopped", _("Stopped")
    PENDING = "pending", _("Not finished yet")


ENDINGS = {
    Ended.USER_DONE: _("The user was done"),
    Ended.TURN_LIMIT: _("The turn limit was reached"),
    Ended.SIMULATOR_FAULT: SimulationOutcome.SIMULATOR_FAULT.label,
    Ended.TARGET_ERROR: SimulationOutcome.TARGET_ERROR.label,
    Ended.STOPPED: SimulationOutcome.STOPPED.label,
}

_FAULTS = {
    "simulator.role_flip": _("Played the assistant"),
    "simulator.leak": _("Gave its instructions away"),
    "simulator.left_brief": _("Did not keep to its scenario"),
    "simulator.loop": _("Repeated itself"),
    "simulator.empty": _("Wrote nothing"),
    "simulator.unreadable": _("Answered unreadably"),
    "simulator.unreachable": _("Gave no answer"),
}


@dataclass
class SimulationCounts:
    outcomes: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)  # For review; the random sample is one.

    @property
    def total(self) -> int:
        return self.outcomes.total()

    @property
    def done(self) -> int:
        return self.total - self.outcomes[SimulationOutcome.PENDING]

    @property
    def complete(self) -> int:
        """The conversations that were played to their end: the base of every rate."""
        return self.outcomes[SimulationOutcome.CONFIRMED] + self.outcomes[SimulationOutcome.DOUBTFUL]

    @property
    def queued(self) -> int:
        return self.reasons.total()

    def by_ending(self) -> list[tuple[str, int]]:
        return [(str(label), self.endings[key]) for key, label in ENDINGS.items() if self.endings[key]]

    def by_reason(self) -> list[tuple[str, int]]:
        counts = self.reasons.most_common()
        return [(str(Conversation.ReviewReason(key).label), count) for key, count in counts]


@dataclass(frozen=True)
class SimulationGrid:
    simulators: list[TargetSnapshot]
    rows: list[
        tuple[TargetSnapshot, list[tuple[Run, SimulationCounts]]]
    ]  # For each assistant, a cell per simulator.


def with_outcome(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    return conversations.annotate(
        outcome=Case(
            When(ended="", then=Value(SimulationOutcome.PENDING.value)),
            When(~Q(ended__in=[Ended.USER_DONE, Ended.TURN_LIMIT]), then="ended"),
            When(
                review_reason__in=["", Conversation.ReviewReason.SAMPLE],
                then=Value(SimulationOutcome.CONFIRMED.value),
            ),
            default=Value(SimulationOutcome.DOUBTFUL.value),
        )
    )


def tallies(campaigns: Iterable[Campaign], by: str) -> defaultdict[int, SimulationCounts]:
    """The campaigns' conversations in one query, counted by `run` or by `run__campaign`."""
    rows = with_outcome(Conversation.objects.filter(run__campaign__in=campaigns))
    found: defaultdict[int, SimulationCounts] = defaultdict(SimulationCounts)
    fields = (by, "outcome", "ended", "review_reason")
    for key, outcome, ended, reason, count in rows.values_list(*fields).annotate(Count("id")):
        found[key].outcomes[outcome] += count
        found[key].endings[ended] += count
        if reason:
            found[key].reasons[reason] += count
    return found


def tally_of(campaign: Campaign) -> SimulationCounts:
    return tallies([campaign], "run__campaign")[campaign.pk]


def grid_of(campaign: Campaign, runs: Iterable[Run]) -> SimulationGrid:
    counted = tallies([campaign], "run")
    rows = defaultdict(list)
    for run in runs:
        rows[run.assistant].append((run, counted[run.pk]))
    simulators = dict.fromkeys(run.simulator for cells in rows.values() for run, _tally in cells)
    return SimulationGrid([simulator for simulator in simulators if simulator], list(rows.items()))


def simulator_faults(campaign: Campaign) -> list[tuple[str, int]]:
    """Each kind of fault in words with its count, the commonest first."""
    rows = Conversation.objects.filter(run__campaign=campaign, ended=Ended.SIMULATOR_FAULT)
    counts = Counter(rows.values_list("end_reason__code", flat=True))
    return [(str(_FAULTS[code]), count) for code, count in counts.most_common() if code in _FAULTS]
