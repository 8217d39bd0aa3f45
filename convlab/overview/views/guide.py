"""Getting started: a page of its own, and a panel on the demo's overview."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from cases.models import Suite
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role, User
from convlab.demo.install import install
from convlab.demo.server import is_serving
from convlab.demo.steps import GuideStep, demo_steps
from convlab.demo.tour import Tour
from convlab.demo.wording import LANGUAGES
from convlab.overview.first_gate import WAYS
from convlab.overview.views.first_gate import arrive, first_gate_of
from runs.models import Demo
from runs.services.pipeline_line import pipeline_line
from runs.services.start_run import CannotStart

_HIDDEN = "guide_hidden"
_UNDER_WAY = "guide_suite"  # The steps lead to other pages, whose sidebar then offers the way back.


@dataclass(frozen=True, slots=True)
class Guide:
    steps: list[GuideStep]
    tour: Tour
    served: bool
    addable: tuple[str, ...]  # Languages in which the reader could add the demo.

    @property
    def next(self) -> GuideStep | None:
        return next((step for step in self.steps if not step.done), None)

    @property
    def done(self) -> int:
        return sum(step.done for step in self.steps)


def overview_guide(request: Request, suite: Suite | None) -> Guide | None:
    """The panel for a demo's suite, unless the reader has put it away."""
    demo = None if request.session.get(_HIDDEN) else _demo_of(suite)
    guide = _demo_guide(demo, request.user) if demo else None
    under_way = demo.suite_id if demo and guide and guide.next and guide.next.allowed else None
    if request.session.get(_UNDER_WAY) != under_way:
        request.session[_UNDER_WAY] = under_way
    return guide


def _demo_of(suite: Suite | None) -> Demo | None:
    return Demo.objects.select_related("suite", "before", "after", "user").filter(suite=suite).first()


def _demo_guide(demo: Demo, reader: User) -> Guide:
    tour, served = Tour(demo), is_serving(demo.url)
    missing = set(LANGUAGES).difference(Demo.objects.values_list("language", flat=True))
    addable = tuple(missing) if served and reader.is_admin else ()
    return Guide(list(demo_steps(tour, reader)), tour, served, addable)


def page(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    demos = Suite.objects.active().filter(demo__isnull=False).order_by("id")
    context: dict[str, object] = {"suite": suite, "demos": demos, "ways": WAYS.values()}
    if demo := _demo_of(suite):
        context["guide"] = _demo_guide(demo, request.user)
    elif suite:
        first_gate = first_gate_of(request, suite)
        arrive(request, first_gate)
        context |= {"guide": first_gate, "pipeline_line": pipeline_line(request, suite)}
    return render(request, "overview/guide/page.html", context)


def progress(request: Request, pk: int) -> HttpResponse:
    tour = Tour(get_object_or_404(Demo, pk=pk))
    if not tour.going:
        return HttpResponseClientRefresh()  # The rest of the overview has changed too.
    return render(request, "overview/guide/panel.html#progress", {"tour": tour})


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def start(request: Request, pk: int, what: Callable[[Demo, User], None]) -> HttpResponse:
    demo = get_object_or_404(Demo, pk=pk)
    try:
        what(demo, request.user)
    except CannotStart as refusal:
        messages.error(request, str(refusal))
    return _back(request, demo.suite)


@require_POST
@requires(Role.ADMIN)
def add_language(request: Request, pk: int) -> HttpResponse:
    language = request.POST.get("language", "")
    if language not in LANGUAGES:
        raise Http404
    return _back(request, install(get_object_or_404(Demo, pk=pk).url, language))


@require_POST
def hide(request: Request) -> HttpResponse:
    request.session[_HIDDEN] = True
    return redirect("overview")


def _back(request: Request, suite: Suite) -> HttpResponse:
    route = "guide" if "own_page" in request.POST else "overview"
    return redirect(f"{reverse(route)}?suite={suite.pk}")
