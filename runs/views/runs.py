"""The list of runs, and one run."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from cases.formats.sheets.table_writer import Cell
from cases.views.current_suite import chosen_suite, remember_suite
from convlab.accounts.access import Request
from convlab.bulk_sql import batches
from convlab.web import params
from convlab.web.paging import page_of
from runs.analytics import grid
from runs.analytics.figures import KINDS, STANDINGS, conclusion, figures_of, headline
from runs.analytics.only_in_conversation import only_in_conversation
from runs.analytics.reply_statistics import notes_of
from runs.analytics.run_analysis import Panels
from runs.analytics.summaries import LARGE, Summary, is_unread, summary_of
from runs.analytics.tables import asked_csv, csv_file, csv_of
from runs.models import Run, SuiteSettings, Target
from runs.reports import words
from runs.services.forecasts import cost_of
from runs.worker.presence import is_unattended

_KNOWN_SHOWN = 6


def run_list(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return render(request, "runs/runs.html", {"kind": Run.Kind.GATE})
    asked = {name: params.text(request.GET, name) for name in ("kind", "verdict")}
    kind = asked["kind"] if asked["kind"] in Run.Kind.values else Run.Kind.GATE
    runs = suite.runs.filter(kind=kind).select_related("assistant", "target", "started_by").order_by("-id")
    runs = runs.defer("reference", "assistant__settings", "target__settings")
    if kind == Run.Kind.TRIAL:
        runs = runs.filter(diagnoses=None)
    if target := params.number(request.GET, "target"):
        runs = runs.filter(target=target)
    if asked["verdict"]:
        runs = runs.filter(verdict=asked["verdict"])
    if asked_csv(request):
        return _runs_csv(runs)
    page = page_of(request, runs, 25)
    figures = figures_of(page.rows)
    context = {
        "suite": suite,
        "page": page,
        "rows": [(run, figures[run.pk]) for run in page],
        "kind": kind,
        "kinds": Run.Kind.choices,
        "verdict": asked["verdict"],
        "target": target,
        "targets": Target.objects.filter(use=Target.Use.ASSISTANT).only("name").order_by("name"),
        "baseline_id": SuiteSettings.of(suite).baseline_id,
        "going": any(not run.finished_at for run in page),
    }
    return render(request, "runs/runs.html", context)


def _runs_csv(runs: QuerySet[Run]) -> HttpResponse:
    columns = [_("Run"), _("Label"), _("Assistant"), _("Started"), _("Verdict"), _("Partial"), _("Repeats")]
    counts = (_("Passed"), _("Tested"), _("Could not test"))
    columns += [f"{kind}: {count}" for kind in KINDS.values() for count in counts]
    rows = []
    for some in batches(list(runs)):
        figures = figures_of(some)
        for run in some:
            started = localtime(run.created_at).isoformat(timespec="seconds")
            row: list[Cell] = [run.pk, run.label, run.assistant.name, started]
            row += [run.verdict, int(run.partial), run.repeats]
            for figure in figures[run.pk]:
                row += figure.data().values()
            rows.append(
                [
                    *row,
                    run.tokens_in + run.tokens_out,
                    run.cost,
                    int(run.replayed),
                    run.need,
                    int(bool(run.baseline_from)),
                ]
            )
    return csv_file(
        "runs",
        [*columns, _("Tokens"), _("Cost"), _("Replayed"), _("Repeats that must pass"), _("Baseline")],
        rows,
    )


def run_page(request: Request, pk: int, tab: str = "cases") -> HttpResponse:
    runs = Run.objects.select_related("suite", "assistant", "target", "judge", "started_by")
    run = get_object_or_404(runs.defer("reference", "suite__reference"), pk=pk)
    if run.campaign_id:
        return redirect("campaign", run.campaign_id)
    if run.kind == Run.Kind.TRIAL and run.diagnoses.exists():
        return redirect("diagnoses", run.pk)
    polled = request.htmx.trigger == "live"
    if polled and run.finished_at:
        return HttpResponseClientRefresh()
    if request.htmx.trigger == "unread":
        return HttpResponse(status=204) if is_unread(run) else HttpResponseClientRefresh()
    summary = summary_of(run, hurry=not asked_csv(request))
    shown = params.text(request.GET, "show") or "all"
    slices = summary.slices(shown, "known", "warned")
    if asked_csv(request) == "cases":
        return grid.grid_csv(
            run, list(slices[shown]), set(slices["warned"]), request.build_absolute_uri("/").rstrip("/")
        )
    if asked_csv(request):
        return csv_of(request, Panels(summary).tables())
    context = _head(summary) | {"tab": tab}
    if tab == "cases":
        context |= _grid(request, summary, shown, slices[shown])
        context["warned"] = set(slices["warned"])
        context["known"] = grid.rows_of(list(slices["known"][:_KNOWN_SHOWN]))
    else:
        context["panels"] = Panels(summary)
    if not polled:
        remember_suite(request, run.suite)
    return render(request, "runs/run.html#live" if polled else "runs/run.html", context)


def _head(summary: Summary) -> dict[str, Any]:
    run, replies = summary.run, summary.analysis.replies
    return {
        "run": run,
        "analysis": summary.analysis,
        "sizes": summary.analysis.sizes,
        "figures": summary.figures,
        "headline": headline(run),
        "conclusion": conclusion(run, summary.figures),
        "tolerated": words.tolerated(summary.size("tolerated")),
        "cost": cost_of(run),
        "unread": summary.unread,
        "notes": notes_of(replies) if replies else [],
        "unclosed": "after" in run.assistant.settings
        and list(run.conversations.filter(warning__isnull=False).values_list("pk", flat=True)),
        "only_in_conversation": run.finished_at and run.kind == Run.Kind.GATE and only_in_conversation(run),
        "unattended": is_unattended(run),
        "poll_seconds": 3 if run.total > LARGE else 1,
        "baseline_id": SuiteSettings.of(run.suite).baseline_id,
        "has_other_gate": run.suite.runs.filter(kind=Run.Kind.GATE).exclude(pk=run.pk).exists(),
        "frozen_since": run.finished_at
        and run.suite.cases.filter(archived_at=None, current__created_at__gt=run.created_at).exists(),
        "may_rerun": run.target_id and summary.size("all") > summary.size("pass") + summary.size("mended"),
    }


def _grid(request: Request, summary: Summary, shown: str, ids: Sequence[int]) -> dict[str, Any]:
    page = page_of(request, ids)
    rows = grid.rows_of(page.rows)
    wrong = grid.what_went_wrong(rows)
    keys = [
        key
        for key in ("all", "broke", *KINDS, *STANDINGS, "tolerated", "warned")
        if summary.size(key) and key != shown
    ]
    return {
        "page": page,
        "rows": [(row, wrong.get(row.held.pk)) for row in rows],
        "has_reasons": bool(wrong),
        "turns": range(1, max([1, *(len(row.marks) for row in rows)]) + 1),
        "has_overall": any(row.overall for row in rows),
        "shown_title": grid.slice_title(shown),
        "shown_count": summary.size(shown),
        "choices": [(key, grid.slice_title(key), summary.size(key)) for key in keys],
    }
