from runs.models import Run


def after_run(run: Run) -> None:
    """Called outside any transaction once a run has finished; again if the worker dies meanwhile."""
