from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.defaults import permission_denied

from cases.services.archived_suites import SuiteArchived


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The page for status 403. An archived suite is no matter of roles, and can be brought back."""
    if isinstance(exception, SuiteArchived):
        return render(request, "cases/archived.html", {"refusal": exception}, status=403)
    return permission_denied(request, exception)
