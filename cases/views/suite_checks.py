"""The page of a suite's checks for every reply."""

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cases.checks.base import Check
from cases.checks.vocabulary import vocabulary_for
from cases.editor.actions import check_of
from cases.editor.turn_presenters import CheckView
from cases.forms.checks import CheckForm
from cases.models import Suite
from cases.services.suite_checks import change_suite_check
from cases.views.common import notices, suite_page
from convlab.accounts.access import Request


@suite_page
def suite_checks(request: Request, suite: Suite) -> HttpResponse:
    if request.method == "POST" and not request.user.may_author:
        raise PermissionDenied
    defaults, saving = suite.defaults(), "save" in request.POST
    old = _named(request, "remove") or _named(request, "open") or _named(request, "save")
    vocabulary = vocabulary_for(defaults.terms, defaults.language)
    form = CheckForm(request.POST if saving else None, vocabulary=vocabulary, editing=old)
    if "remove" in request.POST or form.is_valid():
        try:
            change_suite_check(suite, old, form.check if saving else None, request.user)
        except ValidationError as error:
            messages.warning(request, error.message)
            old = None  # What was typed can still be added.
        else:
            if saving:
                messages.success(request, _("Saved: %(what)s") % {"what": form.check.describe()})
            elif old:
                messages.success(request, _("Removed: %(what)s") % {"what": old.describe()})
            return redirect("suite_checks", suite.pk)
    context = {
        "checks": [CheckView(check) for check in defaults.always],
        "form": form,
        "opened": old and CheckView(old),
        "editable": request.user.may_author and not suite.archived_at,
    }
    return render(request, "cases/suite_checks.html", notices(request, suite) | context)


def _named(request: Request, button: str) -> Check | None:
    try:
        return check_of(value) if (value := request.POST.get(button)) else None
    except (ValueError, RecursionError) as error:
        raise BadRequest("That is no check of this page.") from error
