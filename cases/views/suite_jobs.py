"""Changes to a large suite, which a worker makes while a page shows how far it is."""

from collections.abc import Callable

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from cases.models import Suite
from cases.services.archived_suites import SuiteArchived, require_active
from cases.services.refreezing import LARGE, Refreezing
from cases.views.common import refrozen_sentence, refusals, sentences, tell_refrozen
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.models import Job
from convlab.jobs.queue import enqueue, keep, posted_form
from convlab.jobs.task import current_attempt


@requires(Role.AUTHOR)
def job_page(request: Request, pk: int, job_pk: int) -> HttpResponse:
    suite = get_object_or_404(Suite, pk=pk)
    job = Job.objects.filter(pk=job_pk, by=request.user).first()
    return render(request, "cases/job.html", {"suite": suite, "job": job}) if job else redirect("suite", pk)


def in_background(request: Request, suite: Suite, task: str, **fields: str) -> HttpResponse:
    require_active(suite.pk)
    fields = {"refreezing": ""} | fields  # Never the browser's.
    return redirect("suite_job", suite.pk, enqueue(task, suite.pk, request=request, **fields).pk)


def refreeze_for(request: Request, suite: Suite, wanted: Refreezing) -> HttpResponse | None:
    """Refreeze a few cases now. For many, the answer leads to the page of a job."""
    if len(wanted.ids) > LARGE:
        return in_background(request, suite, "cases.refreeze", refreezing=wanted.model_dump_json())
    tell_refrozen(request, wanted.carry_out(suite, request.user))
    return None


def finish_in_job(suite: Suite, done: str = "", first_step: Callable[[], Refreezing] | None = None) -> str:
    """Take the first step unless an earlier try has, refreeze, and say what came of it."""
    attempt = current_attempt.get()
    if kept := posted_form(attempt.job)[0].get("refreezing"):
        refreezing = Refreezing.model_validate_json(kept)
    else:
        assert first_step
        try:
            with transaction.atomic():
                refreezing = first_step()
                keep(attempt, refreezing=refreezing.model_dump_json())
        except SuiteArchived as refusal:
            return refusal_html(str(refusal))
    try:
        tally = refreezing.carry_out(suite, attempt.job.by, attempt.track)
    except SuiteArchived:
        warning = _("The suite was archived meanwhile, so some cases are still behind.")
        return render_to_string("cases/job.html#outcome", {"said": done, "warning": warning})
    said = " ".join([done, *sentences(tally, refrozen_sentence(tally))]).strip()
    return render_to_string("cases/job.html#outcome", {"said": said, "refused": refusals(tally)})


def refusal_html(why: str) -> str:
    return render_to_string("cases/job.html#outcome", {"refusal": why})
