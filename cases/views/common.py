"""What the pages of a suite share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import ValidationError

from cases.models import Suite
from cases.services.bulk import BulkResult
from cases.services.seen import Seen
from cases.views.current_suite import remember_suite
from convlab.accounts.access import Request
from convlab.web import params

_REFUSALS_KEPT = 200


def suite_page(view: Callable[[Request, Suite], HttpResponse]) -> Callable[..., HttpResponse]:
    """For a page with the suite in its path. The suite switcher asks for another with `?suite=`."""

    @wraps(view)
    def page(request: Request, pk: int) -> HttpResponse:
        if (other := params.number(request.GET, "suite")) and request.resolver_match:
            return redirect(request.resolver_match.view_name, other)
        suite = get_object_or_404(Suite, pk=pk)
        remember_suite(request, suite)
        return view(request, suite)

    return page


def seen_by(request: Request) -> Seen | None:
    return seen_in(request.POST)


def seen_in(sent: QueryDict) -> Seen | None:
    """What the page that offered to freeze had shown."""
    try:
        return Seen.model_validate_json(str(sent["seen"])) if "seen" in sent else None
    except ValidationError as error:
        raise BadRequest("No page has sent this.") from error


def tell(request: Request, tally: BulkResult, done: str) -> None:
    """Have the next page say what came of it. `done` is a sentence with `%(count)s`."""
    if (said := sentences(tally, done)) or not tally.refused:
        messages.success(request, " ".join(said) or _("There was nothing to do."))
    if refused := refusals(tally):
        request.session["refused"] = refused


def sentences(tally: BulkResult, done: str) -> list[str]:
    said = [done % {"count": tally.done}] if tally.done else []
    if tally.unchanged:
        same = ngettext(
            "%(count)s case needed no change.", "%(count)s cases needed no change.", tally.unchanged
        )
        said.append(same % {"count": tally.unchanged})
    return said


def refusals(tally: BulkResult) -> dict[str, Any] | None:
    """The context for `cases/parts.html#refused`."""
    if not tally.refused:
        return None
    return {
        "count": len(tally.refused),
        "cases": [refusal._asdict() for refusal in tally.refused[:_REFUSALS_KEPT]],
        "more": len(tally.refused[_REFUSALS_KEPT:]),
    }


def refrozen_sentence(tally: BulkResult) -> str:
    return ngettext("Refroze %(count)s case.", "Refroze %(count)s cases.", tally.done)


def tell_refrozen(request: Request, tally: BulkResult) -> None:
    tell(request, tally, refrozen_sentence(tally))


def notices(request: Request, suite: Suite) -> dict[str, Any]:
    """The context for `cases/base.html`."""
    behind = suite.cases.filter(archived_at=None, behind=True).count()
    return {
        "suite": suite,
        "refused": request.session.pop("refused", None),
        "behind": behind,
        "seen": Seen.of(suite) if behind else None,
    }
