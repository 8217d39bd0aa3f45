"""The gates that speak for a suite on a target."""

from django.db.models import QuerySet

from runs.models import Run


def whole_gates() -> QuerySet[Run]:
    """Newest first. A partial run never becomes a suite's verdict."""
    gates = Run.objects.filter(kind=Run.Kind.GATE, partial=False, finished_at__isnull=False)
    return gates.defer("reference").order_by("-id")


def gates_like(run: Run) -> QuerySet[Run]:
    """Those of the same suite and target. A target given on the command line is known by its name."""
    gates = whole_gates().filter(suite=run.suite_id, target=run.target_id)
    return gates if run.target_id else gates.filter(assistant__name=run.assistant.name)


def gate_before(run: Run) -> Run | None:
    """The last one that was played to its end."""
    return gates_like(run).filter(pk__lt=run.pk, stopped__isnull=True).first()
