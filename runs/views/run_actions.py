"""Starting, stopping and pinning runs."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases.services.archived_suites import require_active
from cases.views.current_suite import chosen_suite
from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from runs import events
from runs.analytics.gate_history import whole_gates
from runs.forms.runs import StartRunForm
from runs.models import Run, SuiteSettings
from runs.services.check_again import check_again
from runs.services.finish_run import cancel_run
from runs.services.start_run import CannotStart, start_rerun
from runs.services.trial_results import judge_of


@requires(Role.AUTHOR, Role.REVIEWER)
def start(request: Request) -> HttpResponse:
    if not (suite := chosen_suite(request)):
        return redirect("overview")
    last = suite.runs.filter(kind=Run.Kind.GATE).order_by("-id").values_list("target", flat=True).first()
    initial = {"target": params.number(request.GET, "target") or last}
    form = StartRunForm(suite, request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            run, is_new = form.start(request.user)
        except CannotStart as error:
            form.add_error(None, str(error))
        else:
            if not is_new:
                message = _(
                    "This form has already started this run. For another, open “Start a gate run” anew."
                )
                messages.warning(request, message)
            return redirect(run)
    cases = suite.cases.filter(archived_at=None)
    context = {
        "suite": suite,
        "form": form,
        "frozen": dict(cases.exclude(current=None).values_list("current__kind").annotate(Count("id"))),
        "drafts": cases.filter(changed=True).count(),
        "lacks_judge": not judge_of(suite) and cases.filter(current__needs_judge=True).exists(),
        "has_targets": form.fields["target"].queryset.exists(),  # type: ignore[attr-defined]
    }
    return render(request, "runs/start.html", context)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def cancel(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    cancel_run(run, request.user)
    return redirect(run)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def rerun(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, kind=Run.Kind.GATE, finished_at__isnull=False)
    try:
        return redirect(run.reruns.filter(finished_at=None).first() or start_rerun(run, request.user))
    except CannotStart as error:
        messages.error(request, str(error))
        return redirect(run)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def check_run_again(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    try:
        return redirect(check_again(run, request.user))
    except CannotStart as error:
        messages.error(request, str(error))
        return redirect(run)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def pin(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    require_active(run.suite_id)
    if whole_gates().filter(pk=pk, stopped__isnull=True).exists():
        SuiteSettings.objects.update_or_create(suite=run.suite, defaults={"baseline": run})
        audit.record(request.user, events.PINNED(run=run.pk, suite=run.suite.name), run)
        messages.success(request, _("This run is now the baseline that others are compared with."))
    else:
        messages.error(request, _("Only a gate that played the whole suite to its end can be the baseline."))
    return redirect(run)


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def unpin(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    require_active(run.suite_id)
    if SuiteSettings.objects.filter(baseline=run).update(baseline=None):
        audit.record(request.user, events.UNPINNED(suite=run.suite.name), run)
    return redirect(run)
