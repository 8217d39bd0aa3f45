from runs.analytics.suite_coverage import gating_cases
from runs.analytics.summaries import summary_of
from runs.models import Run
from runs.webhooks import notify


def after_run(run: Run) -> None:
    """Called outside any transaction once a run has finished; again if the worker dies meanwhile."""
    if run.kind == Run.Kind.GATE:
        notify(summary_of(run))
        gating_cases(run.suite_id)  # Reads new versions now, so that no page has to.
