"""The first page: can we ship, what broke, and is it getting better?"""

from typing import Any

from django.db.models import Count, Min, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from cases.models import Suite
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request
from convlab.overview.first_gate import WAYS
from convlab.overview.views.first_gate import first_gate_of
from convlab.overview.views.guide import overview_guide
from convlab.web import params
from review.services.queue import waiting
from review.services.traffic import Traffic
from runs.analytics.figures import FAILING, conclusion, figures_of, headline
from runs.analytics.gate_history import failure_before, gates_like, speaking_gate, whole_gates
from runs.analytics.grid import rows_of
from runs.analytics.summaries import summary_of
from runs.analytics.tables import asked_csv, csv_of
from runs.analytics.trends import trends
from runs.models import Run, SuiteSettings, Target
from runs.services.schedules import running_schedules, state_of

_LISTED = 5
_AD_HOC_GATES = 50  # How far back targets that were only ever given on the command line are looked for.


def overview(request: Request) -> HttpResponse:
    # Those of every suite, since nobody opens the overview of one that is archived.
    schedules = [state_of(schedule) for schedule in running_schedules()]
    if not (suite := chosen_suite(request)):
        return render(request, "overview/overview.html", {"schedules": schedules})
    latest = _latest_gates(suite)
    run = latest.get(params.text(request.GET, "target")) or next(iter(latest.values()), None)
    traffic = Traffic(suite)
    if asked_csv(request):
        return csv_of(request, [chart.table for chart in (traffic.chart, *(trends(run) if run else ()))])
    figures = figures_of(latest.values())
    going = suite.runs.filter(kind=Run.Kind.GATE, wrapped_up=False, finished_at=None, replies_from=None)
    context: dict[str, Any] = {
        "suite": suite,
        "schedules": schedules,
        "traffic": traffic,
        "guide": overview_guide(request, suite),
        "targets": [(key, run, figures[run.pk]) for key, run in sorted(latest.items())],
        "going": going.select_related("assistant").order_by("id")[:_LISTED],
        "queue": waiting().filter(suite=suite).aggregate(size=Count("id"), oldest=Min("created_at")),
    }
    if run:
        context |= _about(run, suite)
    # While a gate plays the page asks again and again, and the guide would derive proposals each time.
    elif not (context["guide"] or context["going"] or (first_gate := first_gate_of(request, suite)).gate):
        context |= {"first_gate": first_gate, "ways": WAYS.values()}
    return render(request, "overview/overview.html", context)


def _latest_gates(suite: Suite) -> dict[str, Run]:
    """Each target's latest, the newest first, by what names the target in the URL."""
    gates = whole_gates().filter(suite=suite)
    newest = Subquery(gates.filter(target=OuterRef("pk")).values("id")[:1])
    stored = Target.objects.active().annotate(newest=newest).values_list("newest", flat=True)
    ad_hoc = gates.filter(target=None).values_list("assistant__name", "id")[:_AD_HOC_GATES]
    ids = [*filter(None, stored), *dict(list(ad_hoc)[::-1]).values()]
    runs = gates.filter(pk__in=ids).select_related("assistant", "target")
    return {str(run.target_id or run.assistant.name): speaking_gate(run) for run in runs}


def _about(run: Run, suite: Suite) -> dict[str, Any]:
    summary = summary_of(run, hurry=True)
    slices = summary.slices("broke", "flaky", "mended", "known")
    listed = {name: ids[:_LISTED] for name, ids in slices.items()}
    rows = {row.held.pk: row for row in rows_of([pk for ids in listed.values() for pk in ids])}
    return {
        "run": run,
        "headline": headline(run),
        "conclusion": conclusion(run, summary.figures),
        "halves": list(zip(summary.figures, charts := trends(run), strict=True)),
        "has_marks": any(charts[0].marks),
        "cancelled_since": gates_like(run).filter(pk__gt=run.pk).first(),
        "checked_again": run.replays.exclude(finished_at=None).order_by("id").last(),
        "failure_before": failure_before(run),
        "before": summary.analysis.before,
        "sizes": summary.analysis.sizes,
        "lists": {name: [rows[pk] for pk in ids] for name, ids in listed.items()},
        "settings_changed": run.target and run.target.settings_value() != run.assistant.settings_value(),
        "suite_changed": suite.cases.filter(
            archived_at=None, current__created_at__gt=run.created_at
        ).exists(),
        "excuse_withdrawn": bool(slices["known"])
        and run.cases.filter(case__known_failure="", case__archived_at=None, verdict__in=FAILING)
        .exclude(known_failure="")
        .exists(),
        "excuse_ended": bool(slices["known"])
        and run.cases.filter(
            counts_as="known", case__until__lt=timezone.localdate(), case__archived_at=None
        ).exists(),
        "baseline_id": SuiteSettings.of(suite).baseline_id,
    }
