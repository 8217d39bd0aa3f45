"""The coverage page, whose empty cells start a fitting case."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases.checks.about import About
from cases.choosing import chosen_suite
from cases.covered import Fault
from cases.drafts import create_case
from cases.editor.starters import first_draft
from cases.models import Suite
from cases.script import Turn
from cases.suites.pages import notices
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.pages.library.coverage import FAULTS, coverage_of
from convlab.web import params

_READ_AT_ONCE = 1000


def coverage(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return redirect("cases")
    context = {"suite": suite, "coverage": coverage_of(suite, _READ_AT_ONCE), "columns": FAULTS.values()}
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
    draft = first_draft(suite, fault, term.name)  # The starters for the other faults have their names.
    if fault == Fault.KNOWLEDGE:
        spoken = translation.get_language() if suite.language == Suite.Language.NONE else suite.language
        with translation.override(spoken):
            question = _("Tell me about the %(term)s.") % {"term": term.name}
        draft = draft.model_copy(update={"turns": (Turn(user=question, expect=(About(value=term.name),)),)})
    return redirect(create_case(suite, draft, request.user))
