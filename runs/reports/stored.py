"""The report of a stored gate."""

from collections.abc import Mapping

from django.conf import settings
from django.utils import timezone
from django.utils.translation import ngettext

from cases.script import Case
from cases.values import Verdict
from runs.analytics.gate_history import gate_before, passed_in
from runs.engine.diagnosis.finding import Finding
from runs.engine.verdicts import CaseStanding
from runs.models import Conversation, Run, RunCase
from runs.reports.build import case_report, diagnosis_of
from runs.reports.report import Report
from runs.reports.values import About, CaseReport, ConversationReport
from runs.services.allowances import allowance_of
from runs.services.diagnoses.results import findings_of
from runs.services.judge_trust import gating_judge_of_run, trust_of
from runs.targets.base import Settings

_CASES_AT_ONCE = 200


def report_of(run: Run) -> Report:
    """The run must be a gate that has finished."""
    assert run.finished_at
    report = Report(
        About(
            suite=run.suite.name,
            target=run.assistant.name,
            judge=run.judge.name if run.judge else "",
            label=run.label,
            started_at=timezone.localtime(run.created_at),
            seconds=round((run.finished_at - run.created_at).total_seconds(), 3),
            repeats=run.repeats,
            need=run.need,
            baseline_from=run.baseline_from and timezone.localtime(run.baseline_from),
            partial=run.partial,
            replayed=run.replayed,
            replies_from=run.replies_from and timezone.localtime(run.replies_from),
            stopped=str(run.stop_reason) if run.stopped else None,
            unmatched_paths=tuple(run.unmatched_paths),
            warnings=tuple(filter(None, (warn(run) for warn in (_unplayed_drafts, _older_terms)))),
            unpriced=run.unpriced if run.cost else (),
            run=run.pk,
            url=settings.PUBLIC_URL + run.get_absolute_url() if settings.PUBLIC_URL else None,
        )
    )
    if judge := gating_judge_of_run(run):
        report.note_judge(trust_of(judge))
    findings, target = findings_of(run), run.assistant.settings_value()
    passed = passed_in(gate_before(run))
    rows = run.cases.select_related("case", "version").defer("case__draft").order_by("id")
    if not run.variables:
        rows = rows.defer("version__written")
    for row in rows.prefetch_related("case__tags", "conversations__turns").iterator(_CASES_AT_ONCE):
        case = stored_case(run, row, findings, target)
        broke = case.standing.blocks and row.version_id in passed
        report.add(case.model_copy(update={"newly_broken": broke}))
    return report


def _unplayed_drafts(run: Run) -> str:
    """An import that could not freeze a case still succeeds, so this is where a pipeline hears of it."""
    if not (count := run.drafts_left_out):
        return ""
    return ngettext(
        "%(count)d draft was not played, since it is not frozen.",
        "%(count)d drafts were not played, since they are not frozen.",
        count,
    ) % {"count": count}


def _older_terms(run: Run) -> str:
    """A rival that was added later breaks no constraint of a version that does not know it."""
    if not (count := run.cases_behind):
        return ""
    return ngettext(
        "%(count)d case is checked with older terms or settings until it is frozen again.",
        "%(count)d cases are checked with older terms or settings until they are frozen again.",
        count,
    ) % {"count": count}


def stored_case(run: Run, row: RunCase, findings: Mapping[int, Finding], target: Settings) -> CaseReport:
    assert row.version
    outside_the_script = {
        "id": row.case.key,
        "tags": tuple(tag.name for tag in row.case.tags.all()),
    }
    case = row.version.value(run.variables).model_copy(update=outside_the_script)
    conversations = (
        _conversation(case, conversation, findings.get(conversation.pk))
        for conversation in row.conversations.all()
    )
    # As they were recorded, whatever a purge or a later release would make of the conversations.
    recorded = {"verdict": Verdict(row.verdict), "standing": CaseStanding(row.counts_as or row.verdict)}
    return case_report(case, conversations, target, allowance_of(run, row)).model_copy(update=recorded)


def _conversation(case: Case, row: Conversation, finding: Finding | None) -> ConversationReport:
    report = row.report(case)
    return report.model_copy(update={"diagnosis": diagnosis_of(finding)}) if finding else report
