"""Choosing a way to a first gate, and the bar that leads along it on every page."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cases.models import Suite
from cases.services.archived_suites import require_active
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.demo.steps import in_suite
from convlab.overview.first_gate import WAYS, FirstGate
from convlab.web import params

_UNDER_WAY = "first_gate"  # In the session: the suite's id and the way's key.


def first_gate_of(request: Request, suite: Suite) -> FirstGate:
    suite_id, way = request.session.get(_UNDER_WAY, (None, ""))
    return FirstGate(suite, request.user, way if suite_id == suite.pk else "")


def under_way(request: Request) -> FirstGate | None:
    """The one that the reader has begun, while they are in its suite."""
    suite_id, way = request.session.get(_UNDER_WAY, (None, ""))
    if not suite_id or request.session.get("suite") != suite_id:
        return None
    suite = Suite.objects.active().filter(pk=suite_id).first()
    return FirstGate(suite, request.user, way) if suite else None


def arrive(request: Request, first_gate: FirstGate) -> None:
    """The bar has done its work once the reader has seen the line for a pipeline."""
    if first_gate.gate and first_gate.chosen:
        del request.session[_UNDER_WAY]


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def begin(request: Request, pk: int) -> HttpResponse:
    """Also goes on with a way that a colleague began."""
    suite, way = get_object_or_404(Suite, pk=pk), request.POST.get("way", "")
    require_active(pk)
    if way not in WAYS:
        raise Http404
    request.session.update({_UNDER_WAY: (pk, way), "suite": pk})
    request.session.pop("trial_target", None)  # It may be the demo's.
    request.session.pop("guide_suite", None)  # One guide at a time.
    step = FirstGate(suite, request.user, way).next
    return redirect(step.url if step and step.allowed else in_suite("guide", suite))


def bar(request: Request) -> HttpResponse:
    """Asked for when a page has changed something without being loaded anew."""
    first_gate = under_way(request)
    if not first_gate or (first_gate.next.key if first_gate.next else "") == request.GET.get("shown"):
        return HttpResponse(status=204)
    context = {"leading": first_gate, "route": params.text(request.GET, "route")}
    return render(request, "overview/guide/bar.html", context)


@require_POST
def leave(request: Request) -> HttpResponse:
    request.session.pop(_UNDER_WAY, None)
    return HttpResponse()
