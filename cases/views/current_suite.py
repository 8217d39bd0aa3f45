"""The current suite: the one in the address, or else the one that the session remembers."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from cases.models import Suite
from convlab.web import params


def chosen_suite(request: HttpRequest) -> Suite | None:
    """The suite in the URL, else the one that this person looked at last, else the first."""
    if asked := params.number(request.GET, "suite"):
        suite = get_object_or_404(Suite, pk=asked)
        remember_suite(request, suite)
        return suite
    suites = Suite.objects.active()
    return suites.filter(pk=request.session.get("suite")).first() or suites.order_by("id").first()


def remember_suite(request: HttpRequest, suite: Suite) -> None:
    if request.session.get("suite") != suite.pk:
        request.session["suite"] = suite.pk
