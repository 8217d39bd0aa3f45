from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases.models import Persona
from cases.services.archived_suites import require_active
from cases.views.current_suite import chosen_suite
from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web.form_base import locking, merged_form
from convlab.web.paging import page_of
from runs import events
from runs.forms.personas import HABITS, PersonaForm
from runs.services.scenarios import set_archived


def personas(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    if not suite:
        return redirect("explore")
    archived = "archived" in request.GET
    page = page_of(request, suite.personas.filter(archived_at__isnull=not archived).order_by("name"))
    context = {
        "suite": suite,
        "page": page,
        "listed": [
            (persona, [label for habit, label in HABITS.items() if habit in persona.habits])
            for persona in page
        ],
        "archived": archived,
        "any_archived": suite.personas.exclude(archived_at=None).exists(),
    }
    return render(request, "runs/simulations/personas.html", context)


@requires(Role.AUTHOR, Role.REVIEWER)
def persona_new(request: Request) -> HttpResponse:
    suite = chosen_suite(request)
    return _edit(request, Persona(suite=suite)) if suite else redirect("explore")


@locking(Persona.objects.filter)
def persona(request: Request, pk: int) -> HttpResponse:
    if request.method == "POST" and not request.user.may_run:
        raise PermissionDenied
    return _edit(request, get_object_or_404(Persona, pk=pk))


@require_POST
@requires(Role.AUTHOR, Role.REVIEWER)
def persona_archive(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Persona, pk=pk)
    set_archived(found, "archived" in request.POST, request.user)
    return redirect("persona", pk)


def _edit(request: Request, row: Persona) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    form = merged_form(lambda data: PersonaForm(data, instance=row), sent)
    if form.is_valid():
        require_active(row.suite_id)
        audit.record(request.user, events.SAVED_PERSONA(name=row.name), form.save())
        messages.success(request, _("The persona is saved."))
        return redirect(reverse("personas", query={"suite": row.suite_id}))
    return render(
        request, "runs/simulations/persona.html", {"suite": row.suite, "persona": row, "form": form}
    )
