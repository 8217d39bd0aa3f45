"""From played to promoted, for each scenario and persona."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases.models import Suite
from review.models import Decision
from runs.analytics.tables import Cell, Table, count_cell
from runs.models import Conversation, Run

LATEST_RUNS = 20  # Simulations that are counted, unless all are asked for.
STAGES = {
    "played": (gettext_lazy("Played"), Q(state=Conversation.State.DONE) & ~Q(marks="")),
    "queued": (gettext_lazy("Queued"), ~Q(review_reason="")),
    "confirmed": (gettext_lazy("Confirmed"), Q(decision__outcome__in=Decision.REAL_FAULTS)),
    "promoted": (gettext_lazy("Promoted"), Q(decision__outcome=Decision.Outcome.PROMOTED)),
}


def simulated(suite: Suite, *, everything: bool) -> tuple[QuerySet[Conversation], bool]:
    """The conversations that count, and whether older ones were left out."""
    runs = suite.runs.filter(kind=Run.Kind.SIMULATION).order_by("-id").values_list("id", flat=True)
    if everything:
        return Conversation.objects.filter(run__in=runs), False
    ids = list(runs[: LATEST_RUNS + 1])
    return Conversation.objects.filter(run__in=ids[:LATEST_RUNS]), len(ids) > LATEST_RUNS


def funnels(suite: Suite, played: QuerySet[Conversation], link: Callable[..., str]) -> Iterator[Table]:
    counts = {stage: Count("id", filter=condition) for stage, (_label, condition) in STAGES.items()}
    groups = list(played.values("scenario", "persona").annotate(**counts))
    parts = (
        ("scenario", _("Scenario"), _("By scenario"), suite.scenarios.in_bulk(), _("No stored scenario")),
        ("persona", _("Persona"), _("By persona"), suite.personas.in_bulk(), _("The scenario’s own")),
    )
    for by, column, title, names, nameless in parts:
        totals: dict[int, Counter[str]] = defaultdict(Counter)
        for group in groups:
            totals[group[by] or 0].update({stage: group[stage] for stage in STAGES})
        rows = [
            [
                Cell(str(names.get(pk, nameless))),
                *(count_cell(total[stage], link(stage=stage, **{by: pk})) for stage in STAGES),
            ]
            for pk, total in sorted(totals.items(), key=lambda total: (-total[1]["confirmed"], total[0]))
        ]
        yield Table(f"funnel-{by}", title, [column, *(str(stage[0]) for stage in STAGES.values())], rows)
