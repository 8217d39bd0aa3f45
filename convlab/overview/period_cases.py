"""What failed in a period and why, and what was excused and by whom."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Max, Q, QuerySet
from django.utils.translation import gettext as _

from cases import events
from cases.values import Verdict
from convlab.accounts.models import AuditEvent
from convlab.overview.period import Period
from runs.analytics.figures import FAILING
from runs.analytics.grid import turn_url
from runs.engine.verdicts import CaseStanding
from runs.models import Run, RunCase
from runs.reports import words
from runs.reports.stored import stored_case
from runs.reports.values import CaseReport
from runs.services.diagnoses.results import findings_of

_MOST_FAILURES = 30
_MOST_MENDED = 5
_MOST_EXCUSES = 100

_BLOCKING = Q(verdict__in=FAILING, counts_as="")
_LET_THROUGH = Q(counts_as__in=(CaseStanding.KNOWN, CaseStanding.STILL_FAILING)) | Q(
    verdict=CaseStanding.PASS, failed_tries__gt=0
)


@dataclass(frozen=True)
class ListedCase:
    """A case in the last gate in which it failed, or was excused."""

    held: Any  # A RunCase with its standing.
    gates: int  # In how many of the period's gates it did.
    why: list[str]
    asides: list[str]
    since_then: str
    excused_by: str  # Empty if the audit log does not say.
    excused_at: datetime | None

    @property
    def url(self) -> str:
        return turn_url(self.held.shown_id, self.held.first_failed_turn)


@dataclass(frozen=True)
class CaseList:
    rows: list[ListedCase]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.rows)


def listed_cases(period: Period, last: Run) -> dict[str, CaseList]:
    held = RunCase.objects.filter(run__in=[run.pk for run in period.gates if run.pk <= last.pk])
    blocking = last.cases.blocking().values("case")
    errors = held.filter(run=last).with_standing().filter(standing=CaseStanding.ERROR)
    earlier = held.filter(_BLOCKING).exclude(case__in=blocking)
    # Apart, or a bad night that has been mended would crowd out the cases that were changed or dropped.
    mended = RunCase.objects.filter(
        pk__in=earlier.values("case").annotate(latest=Max("id")).values("latest"),
        version__in=last.cases.filter(verdict=Verdict.PASS, failed_tries=0).values("version"),
    ).values("case")
    return {
        "failing": _list(held.filter(_BLOCKING, case__in=blocking), last, _MOST_FAILURES),
        "untested": _list(errors, last, _MOST_FAILURES),
        "earlier": _list(earlier.exclude(case__in=mended), last, _MOST_FAILURES),
        "mended": _list(earlier.filter(case__in=mended), last, _MOST_MENDED),
        "excused": _list(held.filter(_LET_THROUGH), last, _MOST_EXCUSES),
    }


def _list(held: QuerySet[Any], last: Run, most: int) -> CaseList:
    """Each case once, those of the most gates first."""
    cases = held.values("case").annotate(gates=Count("id"), latest=Max("id")).order_by("-gates", "case")
    gates = dict(cases.values_list("latest", "gates")[:most])
    rows = RunCase.objects.with_standing().select_related("case", "version")
    found = rows.prefetch_related("run__assistant", "case__tags", "conversations__turns").in_bulk(gates)
    findings = {run.pk: findings_of(run) for run in {row.run for row in found.values()}}
    listed = []
    for pk, count in gates.items():
        row = found[pk]
        case = stored_case(row.run, row, findings[row.run_id], row.run.assistant.settings_value())
        why = list(_why(case))
        listed.append(ListedCase(row, count, why, words.asides(case), _since(row, last), *_excuser(row)))
    return CaseList(listed, cases.count())


def _why(case: CaseReport) -> Iterator[str]:
    failed_tries = case.having(Verdict.FAIL) if case.standing == CaseStanding.PASS else []
    yield words.trouble(failed_tries[0]) if failed_tries else words.why(case)
    if (conversation := words.telling(case)) and conversation.diagnosis:
        yield words.cause(conversation.diagnosis)


def _since(row: RunCase, last: Run) -> str:
    """A failure that went away because its case was changed is not a fault that was mended."""
    if row.run_id == last.pk:
        return ""
    now = last.cases.filter(case=row.case_id).with_standing().first()
    if not now:
        return _("It is no longer in the gate.")
    if now.standing == CaseStanding.ERROR:
        return _("The last gate could not test it.")
    if now.verdict in FAILING:
        return _("It still fails, and is excused.") if now.counts_as else _("It blocks the last gate.")
    if now.failed_tries:
        return _("It still fails now and then, and is excused.")
    if now.version_id != row.version_id:
        return _("It passes now, but the case itself was changed.")
    return _("It passes now, unchanged.")


def _excuser(row: Any) -> tuple[str, datetime | None]:
    """Who had last set the case's mark when the run began, or else who started the lenient run."""
    if row.standing == CaseStanding.KNOWN:
        marks = AuditEvent.objects.filter(
            action=events.MARKED_KNOWN().code, subject_id=row.case_id, at__lte=row.run.created_at
        )
        mark = marks.select_related("actor").order_by("id").last()
        return (str(mark.actor or _("Command line")), mark.at) if mark else ("", None)
    return str(row.run.started_by or _("Command line")), row.run.created_at
