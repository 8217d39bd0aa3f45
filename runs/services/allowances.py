"""What may fail in a stored run without blocking it."""

from collections.abc import Iterator

from django.utils import timezone

from cases.excuses import OVERALL, Excuse, at_place, excuses_for
from cases.values import Verdict
from runs.models import Run, RunCase
from runs.reports.baseline import failures_in
from runs.reports.standings import Allowance


def allowance_of(run: Run, held: RunCase) -> Allowance:
    return Allowance(
        **held.mark,
        day=timezone.localdate(run.created_at),
        repeats=run.repeats,
        need=run.need,
        failed_before=held.failed_before,
    )


def failed_in(baseline_id: int, case_id: int) -> list[str]:
    """The checks of a case that failed in a stored baseline. Read only for a case that fails again."""
    failing = (Verdict.FAIL, Verdict.FLAKY)
    held = RunCase.objects.filter(run=baseline_id, case=case_id, verdict__in=failing).first()
    return list(failures_in(held.reports())) if held else []


def failure_at_hand(held: RunCase) -> Iterator[tuple[Excuse, str]]:
    """The checks that failed in any try of the case, each with its excuse and in words."""
    for conversation in held.conversations.filter(verdict=Verdict.FAIL).prefetch_related("turns"):
        places = [(turn.place, turn.results) for turn in conversation.played_turns()]
        for place, results in (*places, (OVERALL, conversation.overall_results())):
            excuses = excuses_for(place, (result.kind for result in results))
            for excuse, result in zip(excuses, results, strict=True):
                if result.verdict == Verdict.FAIL:
                    yield excuse, at_place(place, result.check.describe())
