"""What diagnoses have found, for reports and dashboards."""

from collections import Counter

from django.db.models import QuerySet

from runs.engine.diagnosis.finding import Cause, Finding
from runs.models import Diagnosis, Run


def findings_of(run: Run) -> dict[int, Finding]:
    """The latest finding on each diagnosed conversation of a run, by the conversation's id."""
    rows = _of(run).exclude(cause="").values_list("conversations", "finding")
    return {pk: Finding.model_validate(finding) for pk, finding in rows}


def causes_of(run: Run) -> Counter[Cause]:
    """How many of a run's conversations failed for each cause."""
    return Counter(
        map(Cause, dict(_of(run).exclude(cause="").values_list("conversations", "cause")).values())
    )


def latest_of(run: Run) -> list[Diagnosis]:
    """The diagnoses that are the latest on some conversation of the run."""
    ids = set(dict(_of(run).values_list("conversations", "id")).values())
    rows = _of(run).select_related("case").defer("case__draft", "case__search_text").distinct()
    return [row for row in rows if row.pk in ids]


def going_for(run: Run) -> Run | None:
    """The trial that is diagnosing failures of the run just now."""
    going = _of(run).filter(run__finished_at=None).select_related("run").last()
    return going.run if going else None


def _of(run: Run) -> QuerySet[Diagnosis]:
    return Diagnosis.objects.filter(kind=Diagnosis.Kind.WHY, conversations__run=run).order_by("id")
