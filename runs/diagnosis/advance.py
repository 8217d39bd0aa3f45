from runs.models import Run


def advance(run: Run) -> None:
    """Called with the trial locked, each time that all its conversations are done. It may add more."""
