"""The gates that speak for a suite on a target."""

from django.db.models import Q, QuerySet

from cases.values import Verdict
from runs import reasons
from runs.models import Run


def whole_gates() -> QuerySet[Run]:
    """Newest first. A partial or replayed run never becomes a suite's verdict."""
    gates = Run.objects.filter(kind=Run.Kind.GATE, partial=False, finished_at__isnull=False)
    return gates.filter(replies_from=None).defer("reference").order_by("-id")


def was_cancelled() -> Q:
    return Q(stopped__isnull=False, stopped__code=reasons.CANCELLED().code)


def speaking_gate(latest: Run, among: QuerySet[Run] | None = None) -> Run:
    """The gate that speaks for the target. One that was cancelled before anything failed has no say."""
    if not latest.stopped:
        return latest
    silent = was_cancelled() & Q(verdict=Verdict.INCOMPLETE)
    gates = gates_like(latest) if among is None else gates_like(latest).filter(pk__in=among)
    return gates.exclude(silent).select_related("assistant", "target").first() or latest


def gates_like(run: Run) -> QuerySet[Run]:
    """Those of the same suite and target. A target given on the command line is known by its name."""
    gates = whole_gates().filter(suite=run.suite_id, target=run.target_id)
    return gates if run.target_id else gates.filter(assistant__name=run.assistant.name)


def gates_until(run: Run) -> QuerySet[Run]:
    """Those like it that had ended when it did, unless cancelled. If it is not the first, it has no say."""
    return gates_like(run).exclude(was_cancelled()).filter(finished_at__lte=run.finished_at)


def gate_before(run: Run) -> Run | None:
    """The last one that was played to its end."""
    return gates_like(run).filter(pk__lt=run.pk, stopped__isnull=True).first()


def gate_with_cases_of(run: Run) -> Run | None:
    """The last earlier one on its target, whole or not, that played any of the same versions."""
    earlier = Run.objects.filter(kind=Run.Kind.GATE, suite=run.suite_id, target=run.target_id, pk__lt=run.pk)
    ended = earlier.filter(finished_at__isnull=False, stopped__isnull=True).order_by("-id")
    return ended.filter(cases__version__in=run.cases.values("version")).first()


def passed_in(run: Run | None) -> set[int]:
    """The versions that passed. One of them that fails in the next gate is newly broken."""
    return set(run.cases.filter(verdict=Verdict.PASS).values_list("version", flat=True)) if run else set()


def failure_before(run: Run) -> Run | None:
    """Where a gate has no verdict: the last one that had, if it was red."""
    if run.verdict != Verdict.INCOMPLETE:
        return None
    decided = gates_like(run).filter(pk__lt=run.pk).exclude(verdict=Verdict.INCOMPLETE).first()
    return decided if decided and decided.verdict == Verdict.FAIL else None
