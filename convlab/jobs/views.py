"""What a person sees while they wait for a job. It polls, and gives way to the job's answer."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import reswap, retarget

from convlab.accounts.access import Request
from convlab.jobs.models import Job
from convlab.jobs.queue import text_of
from convlab.jobs.runner import known_tasks
from convlab.jobs.task import attempts

_OVERDUE = Q(due_at__lt=Now() - timedelta(seconds=3))


def job_state(request: Request, pk: int, template: str = "jobs/job.html") -> HttpResponse:
    """Also what the view that enqueued the job answers with."""
    job = Job.objects.filter(pk=pk, by=request.user).annotate(overdue=_OVERDUE).first()
    if job and not job.finished_at:
        held = attempts.get(pk)
        return render(request, template, {"job": job, "progress": (held.job if held else job).progress})
    if job and not job.error:
        response = HttpResponse(text_of(job))
    else:
        in_steps = job and known_tasks()[job.task].policy.in_steps
        response = render(request, "jobs/failed.html", {"job": job, "in_steps": in_steps})
    # Only the state is swapped while it polls, so that no click on Cancel is swallowed.
    return reswap(retarget(response, "closest .job"), "outerHTML") if "#" in template else response


@never_cache
@require_GET
def poll(request: Request, pk: int) -> HttpResponse:
    return job_state(request, pk, "jobs/job.html#state")


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    if (held := attempts.get(pk)) and held.job.by_id == request.user.pk:
        held.lost = True
    # The lock waits for a task that is just finishing, and then it is too late.
    with transaction.atomic():
        if job := Job.objects.select_for_update().filter(pk=pk, by=request.user, finished_at=None).first():
            job.delete()
            return HttpResponse()
    return job_state(request, pk)
