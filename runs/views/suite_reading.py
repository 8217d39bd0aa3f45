"""The page that switches a suite's way of reading, with the stored verdicts that would change."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from cases.models import Case, Suite
from cases.services.refreezing import is_large
from cases.services.seen import Seen
from cases.views.common import notices, seen_by, seen_in, tell_refrozen
from cases.views.suite_jobs import finish_in_job, in_background, refusal_html
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.queue import enqueue, posted_form
from convlab.jobs.task import Attempt
from convlab.jobs.views import job_state
from runs.services.suite_reading import CannotSwitch, effect_of_switch, switch_reading

_MOST_EXAMPLES = 20
_SWITCHED = gettext_lazy("The way of reading is switched. Earlier runs keep their verdicts.")


@requires(Role.AUTHOR)
def reading_page(request: Request, pk: int) -> HttpResponse:
    suite = get_object_or_404(Suite, pk=pk)
    if request.method != "POST":
        return render(request, "runs/reading/switch.html", notices(request, suite))
    if not (seen := seen_by(request)):
        raise BadRequest("No preview has sent this.")
    if is_large(suite):
        return in_background(request, suite, "runs.switch_reading")
    try:
        refreezing = switch_reading(suite, seen, request.user)
    except CannotSwitch as refusal:
        messages.warning(request, str(refusal))
        return redirect("suite", pk)
    messages.success(request, _SWITCHED)
    if refreezing.ids:
        tell_refrozen(request, refreezing.carry_out(suite, request.user))
    return redirect("suite", pk)


@require_POST
@requires(Role.AUTHOR)
def preview(request: Request, pk: int) -> HttpResponse:
    suite = get_object_or_404(Suite, pk=pk)
    return job_state(request, enqueue("runs.try_reading", suite.pk, request=request).pk)


def switch_html(suite: Suite, attempt: Attempt) -> str:
    seen = seen_in(posted_form(attempt.job)[0])
    assert seen
    try:
        return finish_in_job(
            suite, str(_SWITCHED), lambda: switch_reading(suite, seen, attempt.job.by, attempt.track)
        )
    except CannotSwitch as refusal:
        return refusal_html(str(refusal))


def effect_html(suite: Suite, report: Callable[[int, int], None]) -> str:
    seen, effect = Seen.of(suite), effect_of_switch(suite, report)
    replies, examples = list(effect.flips.replies.values()), effect.flips.examples[:_MOST_EXAMPLES]
    ids = [*(flip.case_id for flip in replies), *(flip.case_id for flip in examples)]
    cases = Case.objects.only("title", "key").in_bulk(ids)
    context = {
        "suite": suite,
        "seen": seen,
        "effect": effect,
        "flips": effect.flips,
        "replies": [(cases[flip.case_id], flip) for flip in replies],
        "examples": [(cases[flip.case_id], flip) for flip in examples],
    }
    return render_to_string("runs/reading/effect.html", context)
