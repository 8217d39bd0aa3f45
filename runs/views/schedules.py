from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases.services.archived_suites import require_active
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from convlab.web.form_base import locking, merged_form
from runs.analytics.gate_history import whole_gates
from runs.forms.schedules import USUAL, ScheduleForm
from runs.models import Run, Schedule
from runs.services.schedules import remove_schedule, save_schedule, set_paused, state_of


def schedules(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return redirect("runs")
    rows = suite.schedules.filter(archived_at=None).select_related("target", "simulator").order_by("id")
    context = {"suite": suite, "states": [state_of(row) for row in rows], "zone": settings.TIME_ZONE}
    return render(request, "runs/schedules/list.html", context)


@requires(Role.AUTHOR, Role.REVIEWER)
def schedule_new(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return redirect("runs")
    simulation = params.text(request.GET, "kind") == Run.Kind.SIMULATION
    kind = Run.Kind.SIMULATION if simulation else Run.Kind.GATE
    schedule = Schedule(suite=suite, kind=kind, **USUAL)
    if last := suite.runs.filter(kind=kind).order_by("-id").values_list("target", flat=True).first():
        schedule.target_id = last
    if simulation:  # Else the first model by name would play the user, and that may be the judge.
        played = suite.runs.filter(kind=kind, simulator__target__archived_at=None).order_by("-id")
        schedule.simulator_id = played.values_list("simulator__target", flat=True).first()
    return _edit(request, schedule)


@requires(Role.AUTHOR, Role.REVIEWER)
@locking(Schedule.objects.filter)
def schedule(request: Request, pk: int) -> HttpResponse:
    return _edit(request, get_object_or_404(Schedule.objects.active(), pk=pk))


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def pause(request: Request, pk: int, paused: bool) -> HttpResponse:
    """Pausing and removing work in an archived suite too: that is how its notice leaves the overview."""
    found = get_object_or_404(Schedule.objects.active(), pk=pk)
    if not paused:
        require_active(found.suite_id)
    set_paused(found, paused, request.user)
    return redirect(found)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def remove(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Schedule, pk=pk)
    remove_schedule(found, request.user)
    messages.success(request, _("The schedule is removed. Its runs stay."))
    return redirect(found)


def _edit(request: Request, row: Schedule) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    form = merged_form(lambda data: ScheduleForm(data, instance=row), sent)
    if form.is_valid():
        require_active(row.suite_id)
        save_schedule(row, request.user)
        messages.success(request, _("The schedule is saved."))
        return redirect(row)
    gate = row.kind == Run.Kind.GATE and whole_gates().filter(suite=row.suite, stopped__isnull=True).first()
    context = {"suite": row.suite, "schedule": row, "form": form, "last_gate": gate}
    return render(request, "runs/schedules/form.html", context)
