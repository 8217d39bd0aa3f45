from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cases.editor.dispatch import handle_action
from cases.editor.permissions import has_say
from cases.editor.presenters import panel, panel_of
from cases.editor.starters import STARTERS, start_case, with_rivals
from cases.models import Case
from cases.services.archived_suites import require_active
from cases.services.metadata import set_archived
from cases.views.current_suite import chosen_suite, remember_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params


def _case(pk: int) -> Case:
    return get_object_or_404(Case.objects.select_related("suite", "current__author", "updated_by"), pk=pk)


@requires(Role.AUTHOR)
def new_case(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    if not suite:
        return redirect("suite_new")
    require_active(suite.pk)
    if request.method == "POST":
        starter, term = (params.text(request.POST, name) for name in ("starter", "term"))
        return redirect(start_case(suite, starter, term, request.user))
    context = {"suite": suite, "starters": STARTERS, "groups": list(with_rivals(suite).items())}
    return render(request, "cases/editor/new.html", context)


def case_page(request: Request, pk: int) -> HttpResponse:
    case = _case(pk)
    remember_suite(request, case.suite)
    response = render(request, "cases/editor/case.html", {"case": case, "editor": panel(request, case)})
    response["Cache-Control"] = "no-store"  # The Back button must not bring up an older draft.
    return response


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def edit(request: Request, pk: int) -> HttpResponse:
    case = _case(pk)
    if not has_say(request.user, case):
        raise PermissionDenied
    try:
        session = handle_action(case, request.user, request.POST)
    except (KeyError, ValueError) as error:
        raise BadRequest("The editor's page did not send this.") from error
    return render(request, "cases/editor/panel.html", {"editor": panel_of(session)})


@require_POST
@requires(Role.AUTHOR)
def archive(request: Request, pk: int) -> HttpResponse:
    case = _case(pk)
    require_active(case.suite_id)
    set_archived(case, "bring_back" not in request.POST, request.user)
    return redirect(case)
