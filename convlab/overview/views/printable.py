"""One page to print and hand on, for a month or a release."""

from datetime import date
from typing import Any

from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from cases.views.current_suite import remember_suite
from convlab.accounts.access import Request
from convlab.overview.funnel import STAGES
from convlab.overview.period import Period, month_of, months_with_gates, release_of
from convlab.overview.period_cases import listed_cases
from convlab.overview.period_limits import limits_of
from convlab.web import params
from review.services.queue import waiting
from runs.analytics.figures import conclusion, figures_of, headline
from runs.analytics.gate_history import gates_like, whole_gates
from runs.analytics.only_in_conversation import only_in_conversation
from runs.models import Conversation, Run

_OFFERED = 100  # Earlier gates, to choose the release before from.
_SHOWN = 62  # Gates in the strip: two a day.


def month(request: Request, pk: int) -> HttpResponse:
    """Of the gate's suite and assistant: in the month that is asked for, or else in the gate's own."""
    run = get_object_or_404(whole_gates(), pk=pk)
    months, asked = months_with_gates(run), params.text(request.GET, "month")
    chosen = _first_day(asked) if asked else timezone.localdate(run.created_at).replace(day=1)
    return _page(request, month_of(run, chosen), months=sorted({*months, chosen}, reverse=True))


def release(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(whole_gates(), pk=pk)
    earlier, asked = gates_like(run).filter(pk__lt=pk), params.number(request.GET, "since")
    since = get_object_or_404(earlier, pk=asked) if asked else None
    offered = dict.fromkeys(filter(None, [*earlier[:_OFFERED], since]))
    return _page(request, release_of(run, since), earlier=offered)


def _first_day(text: str) -> date:
    try:
        day = date.fromisoformat(f"{text}-01")
    except ValueError:
        raise Http404 from None
    if not date(2000, 1, 1) <= day <= timezone.localdate():
        raise Http404
    return day


def _page(request: Request, period: Period, **choices: Any) -> HttpResponse:
    remember_suite(request, period.like.suite)
    context = {"period": period, "like": period.like, "now": timezone.now(), **choices}
    if run := period.last:
        figures = figures_of([run])[run.pk]
        context |= {
            "run": run,
            "headline": headline(run),
            "conclusion": conclusion(run, figures),
            "figures": figures,
            "only_in_conversation": only_in_conversation(run),
            "strip": period.gates[-_SHOWN:],
            "simulated": _simulated(period),
            "cases": listed_cases(period, run),
            "limits": list(limits_of(period, run)),
        }
    return render(request, "overview/printable.html", context)


def _simulated(period: Period) -> dict[str, int]:
    """The stages of the funnel, and how many still wait for a reviewer."""
    runs = period.runs().filter(kind=Run.Kind.SIMULATION)
    stages = {stage: Count("id", filter=condition) for stage, (_label, condition) in STAGES.items()}
    counts = Conversation.objects.filter(run__in=runs).aggregate(**stages)
    return counts | {"waiting": waiting().filter(run__in=runs).count()}
