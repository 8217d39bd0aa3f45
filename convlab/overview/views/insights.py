"""Real against simulated: where the simulator is biased, and where the suite is blind."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from cases.analysis.coverage import CoveredFault
from cases.models import Case, Suite
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request
from convlab.overview.finds import GATE, LAST_TURN, LATEST, SOURCES, Finds, finds_of
from convlab.overview.funnel import LATEST_RUNS, STAGES, funnels, simulated
from convlab.web import dates, params
from convlab.web.paging import page_of
from review.models import Fault
from runs.analytics.charts import Chart, Series
from runs.analytics.tables import Cell, Table, asked_csv, count_cell, csv_file, csv_of, percent, share_cell
from runs.models import Conversation

_WEEKS = 26
_COLOURS = (2, 1, 5)  # Of the sources.
_TELLING = 5  # Fewer finds than this show no bias.

Link = Callable[..., str]


def insights(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return redirect("overview")
    everything = "all" in request.GET
    start = f"{reverse('insights_behind')}?suite={suite.pk}{'&all=1' if everything else ''}&"

    def link(**query: object) -> str:
        return start + urlencode(query)

    sources = [finds_of(suite, source, everything=everything) for source in SOURCES]
    played, cut_off = simulated(suite, everything=everything)
    charts, tables = list(_charts(sources, link, everything)), list(funnels(suite, played, link))
    if asked_csv(request):
        return csv_of(request, [*(chart.table for chart in charts), *tables])
    context = {
        "suite": suite,
        "sources": [_told(finds, link) for finds in sources],
        "gaps": list(_gaps(*sources)),
        "charts": charts if any(finds.found for finds in sources) else [],
        "funnels": tables,
        "cut_off": cut_off or any(finds.cut_off for finds in sources),
        "limits": {"decisions": LATEST, "runs": LATEST_RUNS},
    }
    return render(request, "overview/insights.html", context)


def _told(finds: Finds, link: Link) -> dict[str, Any]:
    keys = {"all": "all", "late": "late", "reference": "late:reference", "no_fault": "no-fault"}
    cells = {name: Cell(finds.count(key), link(source=finds.source, group=key)) for name, key in keys.items()}
    return {"finds": finds, **cells}


def _gaps(real: Finds, found: Finds, gate: Finds) -> Iterator[str]:
    for fault in real.names("fault"):
        key = f"fault:{fault}"
        share = real.count(key) / real.count("real")
        words = {"fault": Fault.label(fault), "real": percent(share)}
        if fault in list(CoveredFault) and not gate.count(key):
            yield _("Blind spot: “%(fault)s” is %(real)s of real faults, and no case tests for it.") % words
        if min(real.count(key), found.count("real")) >= _TELLING:
            simulated_share = found.count(key) / found.count("real")
            if simulated_share < share / 2:
                sentence = _(
                    "“%(fault)s” is %(real)s of real faults, but %(found)s of the simulator’s finds."
                )
                yield sentence % {**words, "found": percent(simulated_share)}


def _charts(sources: Sequence[Finds], link: Link, everything: bool) -> Iterator[Chart]:
    last = max([4, *(int(turn) for finds in sources for turn in finds.names("turn"))])
    turns = {str(turn): f"{turn}+" if turn == LAST_TURN else str(turn) for turn in range(1, last + 1)}
    own = sorted({fault for finds in sources for fault in finds.names("fault")}.difference(Fault.Usual))
    faults = {fault: Fault.label(fault) for fault in (*Fault.Usual.values, *own)}
    yield _chart("turn", _("By first wrong turn"), _("Turn"), turns, sources, link)
    yield _chart("fault", _("By fault"), _("Fault"), faults, sources, link)
    yield _chart("week", _("By week"), _("Week of"), _weeks(sources, everything), sources, link)


def _weeks(sources: Sequence[Finds], everything: bool) -> dict[str, str]:
    seen = sorted({date.fromisoformat(week) for finds in sources for week in finds.names("week")})
    weeks = set(seen)
    if seen:  # Quiet weeks show as gaps, but one mistyped year must not add a thousand of them.
        recent = (seen[-1] - timedelta(weeks=back) for back in range(_WEEKS))
        weeks.update(week for week in recent if week > seen[0])
    shown = sorted(weeks) if everything else sorted(weeks)[-2 * _WEEKS :]
    return {str(week): dates.day(week) for week in shown}


def _chart(
    by: str, title: str, x_title: str, labels: Mapping[str, str], sources: Sequence[Finds], link: Link
) -> Chart:
    """Turns and faults are shares of each source, since the sources differ in size."""
    shares, series, columns = by != "week", [], []
    for colour, finds in zip(_COLOURS, sources, strict=True):
        keys, total = [f"{by}:{name}" for name in labels], finds.count("real")
        counts = [count_cell(finds.count(key), link(source=finds.source, group=key)) for key in keys]
        columns.append(counts)
        if total:
            bars = [_share(count, total) for count in counts] if shares else counts
            series.append(Series(finds.label, bars, colour=colour))
    rows = [[Cell(label), *cells] for label, *cells in zip(labels.values(), *columns, strict=True)]
    return Chart(
        name=f"by-{by}",
        title=title,
        kind="bar",
        x_title=x_title,
        y_title=_("Share") if shares else _("Number"),
        labels=list(labels.values()),
        series=series,
        percent=shares,
        details=Table(f"by-{by}", title, [x_title, *(finds.label for finds in sources)], rows),
    )


def _share(count: Cell, total: int) -> Cell:
    share = share_cell(int(count.value or 0) / total)
    return Cell(share.value, count.url, f"{share} ({count})")


def behind(request: Request) -> HttpResponse:
    """The conversations or cases behind one of the page's numbers."""
    if not (suite := chosen_suite(request)):
        return redirect("overview")
    source = params.text(request.GET, "source")
    title, ids = _ids(request, suite, source)
    page = page_of(request, ids, len(ids) if asked_csv(request) else 50)
    rows = list(_cases(page.rows) if source == GATE else _conversations(page.rows))
    columns = [_("Case"), _("Last checked turn"), _("Tests for")]
    if source != GATE:
        columns = [_("Conversation"), _("First wrong turn"), _("Fault"), _("Decision")]
    if asked_csv(request):
        return csv_file("behind", columns, ([cell.value for cell in row] for row in rows))
    context = {
        "suite": suite,
        "page": page,
        "table": Table("behind", title, columns, rows),
        "count": len(ids),
    }
    return render(request, "overview/behind.html", context)


def _ids(request: Request, suite: Suite, source: str) -> tuple[str, list[int]]:
    everything, stage = "all" in request.GET, params.text(request.GET, "stage")
    if source in SOURCES:
        finds = finds_of(suite, source, everything=everything)
        return finds.label, finds.groups.get(params.text(request.GET, "group"), [])
    if stage not in STAGES:
        raise Http404
    label, condition = STAGES[stage]
    played = simulated(suite, everything=everything)[0].filter(condition)
    for by in ("scenario", "persona"):
        if by in request.GET:
            played = played.filter(**{by: params.number(request.GET, by) or None})
    return str(label), list(played.order_by("-id").values_list("id", flat=True))


def _cases(ids: Sequence[int]) -> Iterator[list[Cell]]:
    columns = ("key", "title", "current__summary__turn", "current__summary__faults")
    cases = Case.objects.select_related("current__summary").only(*columns).in_bulk(ids)
    for case in map(cases.__getitem__, ids):
        assert case.current
        summary = case.current.summary
        faults = ", ".join(map(Fault.label, summary.faults.split()))
        yield [Cell(str(case), case.get_absolute_url()), Cell(summary.turn), Cell(faults)]


def _conversations(ids: Sequence[int]) -> Iterator[list[Cell]]:
    rows = Conversation.objects.select_related("decision").defer("script", "simulator_prompt").in_bulk(ids)
    for row in map(rows.__getitem__, ids):
        name = " · ".join(filter(None, (row.outside_id or str(row), row.goal[:80])))
        url = reverse("conversation", args=[row.pk])
        if decision := getattr(row, "decision", None):
            url += f"#turn-{decision.turn}" if decision.turn else ""
            yield [Cell(name, url), Cell(decision.turn), Cell(decision.fault_label), Cell(str(decision))]
        else:
            yield [Cell(name, url), Cell(None), Cell(None), Cell(None)]
