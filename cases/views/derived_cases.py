"""The editor's panel on the questions that a case was made from."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from cases.models import Case
from cases.services.derived_cases import SourceQuestion, confirm, sources_of
from cases.services.versions import CannotFreeze
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role


def _with_sources(pk: int) -> tuple[Case, list[SourceQuestion], str]:
    """Also their state, as the panel names it."""
    case = get_object_or_404(Case.objects.select_related("suite"), pk=pk)
    sources = sources_of(case.suite, [case]).get(pk, [])
    return case, sources, " ".join(source.digest for source in sources)


def panel(request: Request, pk: int) -> HttpResponse:
    case, sources, state = _with_sources(pk)
    context = {
        "case": case,
        "sources": [(source, source.row and source.row.draft_value()) for source in sources],
        "state": state,
        "flagged": any(source.changed for source in sources),
    }
    return render(request, "cases/source_questions.html", context)


@require_POST
@requires(Role.AUTHOR)
def still_fits(request: Request, pk: int) -> HttpResponse:
    """It names the questions that were seen. It changes no part of the case that anyone edits."""
    case, sources, state = _with_sources(pk)
    try:
        if request.POST.get("state") == state:
            confirm(case, sources, request.user)
        else:
            messages.error(request, _("A question has changed again. Look at it first."))
    except CannotFreeze as refusal:
        messages.error(request, str(refusal))
    return HttpResponseClientRefresh()
