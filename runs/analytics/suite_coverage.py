"""Coverage: the kinds of fault that a suite's frozen cases can catch. Each version is read once."""

from django.db.models import QuerySet

from cases.analysis.coverage import covered
from cases.analysis.steps import steps
from cases.models import Case, Version
from cases.resolve import vocabulary_of
from convlab.bulk_sql import batches
from runs.models import VersionSummary


def gating_cases(suite_id: int) -> QuerySet[Case]:
    """Each has a `current.summary`."""
    cases = Case.objects.filter(suite=suite_id, archived_at=None, current__isnull=False)
    unread = list(cases.filter(current__summary=None).values_list("current", flat=True))
    for batch in batches(unread):
        versions = Version.objects.filter(pk__in=batch).only("script")
        VersionSummary.objects.bulk_create([_summary(version) for version in versions], ignore_conflicts=True)
    return cases


def _summary(version: Version) -> VersionSummary:
    script = version.value()
    vocabulary = vocabulary_of(script)
    checked = [
        len(step.earlier) + 1 for step in steps(script, vocabulary).values() if step.checks or step.inherited
    ]
    faults = " ".join(sorted(covered(script, vocabulary)))
    return VersionSummary(version=version, turn=max(checked, default=1), faults=faults)
