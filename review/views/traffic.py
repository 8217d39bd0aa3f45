"""Live traffic: sending a log to be screened, and what the screened logs show."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.views import job_state
from review.forms import LogForm
from review.services import sent_logs
from review.services.traffic import Traffic
from runs.analytics.tables import asked_csv, csv_of


def traffic(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return redirect("overview")
    seen = Traffic(suite)
    if asked_csv(request):
        return csv_of(request, [seen.chart.table, seen.confirmed])
    context = {"suite": suite, "traffic": seen, "form": LogForm(initial={"suite": suite})}
    return render(request, "review/traffic.html", context)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def screen(request: Request) -> HttpResponse:
    form = LogForm(request.POST, request.FILES)
    if not form.is_valid():
        refusal = " ".join(str(error) for errors in form.errors.values() for error in errors)
        return render(request, "review/screened.html", {"refusal": refusal})
    data = form.cleaned_data
    job = sent_logs.send(
        "review.screen_upload", request, data["suite"], (data["percent"] or 0) / 100, data["mask"]
    )
    return job_state(request, job.pk)
