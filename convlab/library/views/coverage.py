"""The coverage page, whose empty cells start a fitting case."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from cases.analysis.coverage import CoveredFault
from cases.checks.about import About
from cases.editor import starters
from cases.models import Suite
from cases.script import Case, Turn
from cases.services.drafts import create_case
from cases.services.freezing import UNNAMED
from cases.views.common import notices
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.library.coverage import FAULTS, coverage_of
from convlab.web import params

_READ_AT_FIRST = 200  # So that a large suite shows its progress at once.
_READ_AT_ONCE = 1000


@vary_on_headers("HX-Request")
def coverage(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return redirect("cases")
    found = coverage_of(suite, _READ_AT_ONCE if request.htmx else _READ_AT_FIRST)
    context = {"suite": suite, "coverage": found, "columns": FAULTS.values()}
    if request.htmx:
        return render(request, "library/coverage.html#coverage", context)
    return render(request, "library/coverage.html", notices(request, suite) | context)


@require_POST
@requires(Role.AUTHOR)
def start_case(request: Request, pk: int) -> HttpResponse:
    suite = get_object_or_404(Suite, pk=pk)
    fault, _colon, name = params.text(request.POST, "cell").partition(":")
    if fault not in FAULTS:
        raise Http404
    term = get_object_or_404(suite.terms, name=name)
    if fault != CoveredFault.KNOWLEDGE:
        return redirect(starters.start_case(suite, fault, term.name, request.user))  # Named like the fault.
    spoken = translation.get_language() if suite.language == Suite.Language.NONE else suite.language
    with translation.override(spoken):
        turn = Turn(user=_("Tell me about the %(term)s.") % {"term": name}, expect=(About(value=name),))
    return redirect(create_case(suite, Case(id=UNNAMED, turns=(turn,)), request.user))
