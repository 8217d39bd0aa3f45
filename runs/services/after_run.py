"""What follows the end of a run."""

from django.db import transaction

from runs.analytics.suite_coverage import gating_cases
from runs.analytics.summaries import summary_of
from runs.models import Run
from runs.news.delivery import announce_gate
from runs.webhooks import notify


def after_run(run: Run) -> None:
    if run.kind == Run.Kind.GATE:
        # Reads the run and the suite's new versions now, so that no page has to.
        summary_of(run)
        gating_cases(run.suite_id)
    with transaction.atomic():
        first = Run.objects.filter(pk=run.pk, wrapped_up=False).update(wrapped_up=True)
        if first and run.kind == Run.Kind.GATE:
            notify(run)
            announce_gate(run)
