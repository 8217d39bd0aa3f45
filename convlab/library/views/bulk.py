"""Acting on the cases that were ticked in the list, or on all that its filters match."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from cases import events
from cases.models import Suite
from cases.script import MAX_ID
from cases.services import bulk
from cases.services.archived_suites import require_active
from cases.services.move_cases import move
from cases.services.refreezing import Refreezing
from cases.views.common import seen_by, tell
from cases.views.suite_jobs import refreeze_for
from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.library.filters import CaseFilters
from convlab.web import params


@require_POST
@requires(Role.AUTHOR)
def act_on_cases(request: Request, pk: int) -> HttpResponse:
    suite = get_object_or_404(Suite, pk=pk)
    require_active(pk)
    if not (action := _ACTIONS.get(request.POST.get("do", ""))):
        raise BadRequest("The library's page did not send this.")
    try:
        if elsewhere := action(request, suite, _chosen(request, suite)):
            return elsewhere
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(reverse("cases", query={**request.GET.dict(), "suite": pk}))


def _chosen(request: Request, suite: Suite) -> list[int]:
    if "all" in request.POST:
        cases = CaseFilters.of(request.GET).cases(suite)
    else:
        cases = suite.cases.filter(
            pk__in=[params.number({"id": given}, "id") for given in request.POST.getlist("case")]
        )
    if not (ids := list(cases.order_by("id").values_list("pk", flat=True))):
        raise ValidationError(_("Tick at least one case."))
    return ids


def _tag_name(request: Request) -> str:
    field = forms.CharField(max_length=MAX_ID, error_messages={"required": _("Give the tag a name.")})
    return " ".join(field.clean(request.POST.get("name")).split())


def _tag(request: Request, suite: Suite, ids: list[int]) -> None:
    tally = bulk.tag(ids, _tag_name(request))
    audit.record(request.user, events.TAGGED_MANY(suite=suite.name, count=tally.done), suite)
    tell(request, tally, ngettext("Tagged %(count)s case.", "Tagged %(count)s cases.", tally.done))


def _untag(request: Request, suite: Suite, ids: list[int]) -> None:
    tally = bulk.untag(ids, _tag_name(request))
    audit.record(request.user, events.TAGGED_MANY(suite=suite.name, count=tally.done), suite)
    done = ngettext("Took the tag off %(count)s case.", "Took the tag off %(count)s cases.", tally.done)
    tell(request, tally, done)


def _freeze(request: Request, suite: Suite, ids: list[int]) -> None:
    note = params.text(request.POST, "note")[:2000]
    tally = bulk.freeze_drafts(suite, ids, request.user, note, seen_by(request))
    tell(request, tally, ngettext("Froze %(count)s case.", "Froze %(count)s cases.", tally.done))


def _refreeze(request: Request, suite: Suite, ids: list[int]) -> HttpResponse | None:
    return refreeze_for(request, suite, Refreezing(ids=ids, seen=seen_by(request)))


def _archive(request: Request, suite: Suite, ids: list[int]) -> None:
    tally = bulk.archive(ids, True, request.user)
    done = ngettext(
        "Archived %(count)s case. Choose the state “Archived” to bring it back.",
        "Archived %(count)s cases. Choose the state “Archived” to bring them back.",
        tally.done,
    )
    tell(request, tally, done)


def _bring_back(request: Request, suite: Suite, ids: list[int]) -> None:
    tally = bulk.archive(ids, False, request.user)
    tell(
        request, tally, ngettext("Brought back %(count)s case.", "Brought back %(count)s cases.", tally.done)
    )


def _duplicate(request: Request, suite: Suite, ids: list[int]) -> HttpResponse | None:
    copies = bulk.duplicate(suite, ids, request.user)
    done = ngettext("Made %(count)s copy, as a draft.", "Made %(count)s copies, as drafts.", len(copies))
    tell(request, bulk.BulkResult(len(copies)), done)
    return redirect(copies[0]) if len(copies) == 1 else None


def _move(request: Request, suite: Suite, ids: list[int]) -> None:
    to = Suite.objects.active().exclude(pk=suite.pk).filter(pk=params.number(request.POST, "to")).first()
    if not to:
        raise ValidationError(_("Choose another suite that is not archived."))
    moved = move(suite, ids, to, request.user)
    tell(request, moved, ngettext("Moved %(count)s case.", "Moved %(count)s cases.", moved.done))
    if moved.terms_added:
        added = _("These terms were added to %(suite)s: %(terms)s.")
        messages.success(request, added % {"suite": to.name, "terms": ", ".join(moved.terms_added)})
    if moved.fell_behind:
        behind = ngettext(
            "%(count)s frozen case in %(suite)s is now behind that suite’s terms or language.",
            "%(count)s frozen cases in %(suite)s are now behind that suite’s terms or language.",
            moved.fell_behind,
        )
        messages.warning(request, behind % {"count": moved.fell_behind, "suite": to.name})


# An action may lead to another page.
_ACTIONS: dict[str, Callable[[Request, Suite, list[int]], HttpResponse | None]] = {
    "tag": _tag,
    "untag": _untag,
    "freeze": _freeze,
    "refreeze": _refreeze,
    "archive": _archive,
    "bring_back": _bring_back,
    "duplicate": _duplicate,
    "move": _move,
}
