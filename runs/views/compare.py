"""Compare: `a` is the run to measure against, `b` the one in question."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from cases.models import Case
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request
from convlab.web import params
from convlab.web.paging import page_of
from runs.analytics.charts import Chart, Series
from runs.analytics.comparison import (
    Pair,
    RateDifference,
    ResultChange,
    differences,
    pairs_of,
    parting,
    settings_that_differ,
)
from runs.analytics.figures import KINDS
from runs.analytics.gate_history import gate_before, gate_with_cases_of, whole_gates
from runs.analytics.tables import Cell, Table, asked_csv, csv_file, csv_of, share_cell
from runs.models import Conversation, Run, RunCase, SuiteSettings

_OFFERED = 30  # Older runs are picked in the list of runs.


def compare(request: Request) -> HttpResponse:
    a, b = _chosen(request)
    suite = b.suite if b else chosen_suite(request)
    if not suite:
        return redirect("overview")
    baseline = SuiteSettings.of(suite).baseline_id
    b = b or whole_gates().filter(suite=suite).first()
    if b and not a:
        a, b = _with_counterpart(b, baseline)
    context: dict[str, Any] = {"suite": suite, "a": a, "b": b, "baseline_id": baseline}
    if not (a and b):
        return render(request, "runs/compare.html", context)

    pairs, settings = pairs_of(a, b), settings_that_differ(a, b)
    both = differences(pairs)
    chart = _chart(a, b, both)
    if asked_csv(request) == "cases":
        return _cases_csv(a, b, pairs)
    if asked_csv(request) == "settings":
        return csv_file("settings", [_("Setting"), _named(a), _named(b)], settings)
    if asked_csv(request):
        return csv_of(request, [chart.table])
    gates = Run.objects.filter(kind=Run.Kind.GATE).select_related("assistant").order_by("-id")
    gates = gates.only("label", "kind", "partial", "replies_from", "assistant__name")
    offered = {*gates.filter(suite=suite)[:_OFFERED], *gates.filter(pk__in=[a.pk, b.pk, baseline or 0])}
    context |= {
        "differences": both,
        "chart": chart,
        "settings": settings,
        "offered": sorted(offered, key=lambda run: -run.pk),
        "steps": list(pairwise(ticked)) if len(ticked := _ticked(request)) > 2 else [],
    }
    return render(request, "runs/compare.html", context | _cases(request, pairs))


def _ticked(request: Request) -> list[int]:
    return sorted(
        {pk for given in request.GET.getlist("run") if (pk := params.number({"run": given}, "run"))}
    )


def _chosen(request: Request) -> tuple[Run | None, Run | None]:
    ids = [params.number(request.GET, side) for side in "ab"]
    if ticked := _ticked(request):
        ids = [ticked[0] if len(ticked) > 1 else None, ticked[-1]]
    gates = Run.objects.filter(kind=Run.Kind.GATE).select_related("suite", "assistant", "target", "judge")
    a, b = (get_object_or_404(gates, pk=pk) if pk else None for pk in ids)
    return a, b


def _with_counterpart(run: Run, baseline: int | None) -> tuple[Run | None, Run]:
    """Before and after. The first gate has nothing before it, so it is set against the next."""
    if run.replay_of:
        return run.replay_of, run
    if baseline and baseline != run.pk:
        return Run.objects.get(pk=baseline), run
    if run.partial and (earlier := gate_with_cases_of(run)):
        return earlier, run
    others = whole_gates().filter(suite=run.suite_id)
    if earlier := gate_before(run) or others.filter(pk__lt=run.pk).first():
        return earlier, run
    later = others.filter(pk__gt=run.pk).last()
    return (run, later) if later else (None, run)


def _cases(request: Request, pairs: Sequence[Pair]) -> dict[str, Any]:
    kind = params.text(request.GET, "kind")
    pairs = [pair for pair in pairs if pair.kind == kind or kind not in KINDS]
    counts = Counter(pair.change for pair in pairs)
    shown = params.text(request.GET, "show")
    if shown not in ResultChange.values:
        shown = next((change for change in ResultChange if counts[change]), ResultChange.BROKEN)
    page = page_of(request, [pair for pair in pairs if pair.change == shown])
    cases = Case.objects.only("key", "title").in_bulk([pair.case_id for pair in page])
    return {
        "page": page,
        "rows": [(pair, cases[pair.case_id], KINDS[pair.kind]) for pair in page],
        "shown": shown,
        "kind": KINDS.get(kind),
        "tabs": [
            (change.value, change.label, counts[change])
            for at, change in enumerate(ResultChange)
            if at < 5 or counts[change]
        ],
    }


def _chart(a: Run, b: Run, both: Sequence[RateDifference]) -> Chart:
    url = f"{reverse('compare')}?a={a.pk}&b={b.pk}"
    series, rows = [], []
    for side, run in enumerate((a, b)):
        rates = [difference.rates[side] for difference in both]
        cells = [
            share_cell(difference.rates[side].share, f"{url}&kind={difference.kind}#cases")
            for difference in both
        ]
        ranges = [
            (100 * rate.interval[0], 100 * rate.interval[1]) if rate.interval else None for rate in rates
        ]
        series.append(Series(f"#{run.pk} {run.assistant}", cells, ranges, colour=0 if side else 5))
        for difference, rate, cell in zip(both, rates, cells, strict=True):
            interval = map(share_cell, rate.interval or (None, None))
            counts = (Cell(rate.passed), Cell(rate.tested))
            p = Cell(difference.p, text=f"{difference.p:.2g}".replace(".", get_format("DECIMAL_SEPARATOR")))
            rows.append([Cell(difference.label), Cell(run.pk, text=str(run.pk)), *counts, cell, *interval, p])
    title = _("Passed, of the cases in both runs")
    columns = [_("Kind"), _("Run"), _("Passed"), _("Tested"), _("Share"), _("At least"), _("At most"), "p"]
    return Chart(
        name="rates",
        title=title,
        kind="bar",
        x_title="",
        y_title=_("Passed"),
        labels=[difference.label for difference in both],
        series=series,
        percent=True,
        details=Table("rates", title, columns, rows),
    )


def _named(run: Run) -> str:
    return f"{run} ({_('replayed')})" if run.replayed else str(run)


def _cases_csv(a: Run, b: Run, pairs: Sequence[Pair]) -> HttpResponse:
    cases = Case.objects.filter(suite__in=[a.suite_id, b.suite_id]).only("key", "title").in_bulk()
    rows = (
        [cases[pair.case_id].key, cases[pair.case_id].title, pair.kind, pair.change, pair.a, pair.b]
        for pair in pairs
    )
    return csv_file("comparison", [_("Id"), _("Case"), _("Kind"), _("Change"), _named(a), _named(b)], rows)


def compare_case(request: Request, a: int, b: int, case: int) -> HttpResponse:
    held = RunCase.objects.filter(case=case).select_related(
        "case", "version", "run__assistant", "run__target"
    )
    found = {run_case.run_id: run_case for run_case in held.filter(run__in=[a, b])}
    if not {a, b} <= set(found):
        only = found.get(a) or get_object_or_404(held, run=b)
        return redirect(_telling(only))
    left, right = found[a], found[b]
    # The failure picks the wording, so that the user says the same on both sides.
    wording = _telling(right if right.first_failed_turn else left).wording
    same = left.version_id == right.version_id
    conversations = [_telling(run_case, wording if same else None) for run_case in (left, right)]
    one, other = (conversation.played_turns() for conversation in conversations)
    shared = parting(one, other)
    context = {
        "a": left.run,
        "b": right.run,
        "case": right.case,
        "sides": list(zip((left, right), conversations, strict=True)),
        "same_version": same,
        "shared": other[:shared],
        "parted": list(zip_longest(one[shared:], other[shared:])),
    }
    return render(request, "runs/compare_case.html", context)


def _telling(held: RunCase, wording: int | None = None) -> Conversation:
    played = [
        conversation
        for conversation in held.conversations.order_by("id")
        if wording in (None, conversation.wording)
    ]
    return min(
        played,
        key=lambda conversation: (conversation.pk != held.shown_id, not conversation.first_failed_turn),
    )
