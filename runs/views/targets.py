import asyncio

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from runs.engine.played import PlayedTurn
from runs.forms.targets import TargetForm, target_form
from runs.models import Target
from runs.services.targets import save_target, set_archived
from runs.targets.probe import probe
from runs.targets.registry import DEFAULT_PROTOCOL, PROTOCOLS

_holds_secrets = sensitive_post_parameters("key", "secret_headers")


@require_safe
def target_list(request: Request) -> HttpResponse:
    rows = [
        (target, _(target.settings_value().label)) for target in Target.objects.order_by("stand_in", "name")
    ]
    active = [(target, kind) for target, kind in rows if not target.archived_at]
    context = {
        "assistants": [(target, kind) for target, kind in active if target.use == Target.Use.ASSISTANT],
        "models": [(target, kind) for target, kind in active if target.use == Target.Use.MODEL],
        "archived": [(target, kind) for target, kind in rows if target.archived_at],
    }
    return render(request, "runs/targets/list.html", context)


@require_safe
def target_page(request: Request, pk: int) -> HttpResponse:
    """Everyone may read a target's settings; for an admin they are a form."""
    return _page(request, target_form(get_object_or_404(Target, pk=pk)), reverse("target_edit", args=[pk]))


@requires(Role.ADMIN)
@require_POST
@_holds_secrets
def edit(request: Request, pk: int) -> HttpResponse:
    if "test" in request.POST:  # No lock is held while the target answers.
        return _work_on(request, get_object_or_404(Target, pk=pk))
    with transaction.atomic():
        return _work_on(request, get_object_or_404(Target.objects.select_for_update(no_key=True), pk=pk))


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
@_holds_secrets
def add(request: Request) -> HttpResponse:
    use = Target.Use.MODEL if request.GET.get("use") == Target.Use.MODEL else Target.Use.ASSISTANT
    kinds = {
        name: kind
        for name, kind in PROTOCOLS.items()
        if kind.takes_instructions or use == Target.Use.ASSISTANT
    }
    protocol = request.GET["protocol"] if request.GET.get("protocol") in kinds else DEFAULT_PROTOCOL
    choices = [(name, _(kind.label), _(kind.help), name == protocol) for name, kind in kinds.items()]
    return _work_on(request, Target(use=use, settings={"protocol": protocol}), kinds=choices)


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
@_holds_secrets
def duplicate(request: Request, pk: int) -> HttpResponse:
    source = get_object_or_404(Target, pk=pk)
    start = Target(
        name=_("Copy of %(name)s") % {"name": source.name},
        use=source.use,
        settings=source.settings,
        sealed_secrets=source.sealed_secrets,
        concurrency=source.concurrency,
        requests_per_minute=source.requests_per_minute,
        stand_in=source.stand_in,
    )
    return _work_on(request, start)


@requires(Role.ADMIN)
@require_POST
def archive(request: Request, pk: int, archived: bool) -> HttpResponse:
    target = get_object_or_404(Target, pk=pk)
    set_archived(target, archived, request.user)
    said = _("%(name)s is archived. Its runs are kept.") if archived else _("%(name)s is back.")
    messages.success(request, said % {"name": target.name})
    return redirect("targets")


def _work_on(request: Request, start: Target, **context: object) -> HttpResponse:
    if "test" in request.POST:
        return _test(request, TargetForm(start, request.POST))
    form = target_form(start, request.POST if request.method == "POST" else None)
    if form.is_valid():
        target = form.target()
        try:
            save_target(target, request.user)
        except IntegrityError:
            form.add_error("name", _("Another target has this name."))
        else:
            messages.success(request, _("%(name)s is saved.") % {"name": target.name})
            return HttpResponseClientRedirect(reverse("targets")) if request.htmx else redirect("targets")
    return _page(request, form, request.get_full_path(), **context)


def _page(request: Request, form: TargetForm, action: str, **context: object) -> HttpResponse:
    template = "runs/targets/form.html#form" if request.htmx else "runs/targets/form.html"
    context |= {
        "form": form,
        "target": form.start,
        "action": action,
        "test_turns": len(form.protocol.test_turns),
    }
    return render(request, template, context)


def _test(request: Request, form: TargetForm) -> HttpResponse:
    del form.fields["name"]  # It has no bearing on the connection.
    if not form.is_valid():
        return render(request, "runs/targets/test.html", {"form": form})
    probed = asyncio.run(probe(form.settings, form.secrets))
    turns = [
        (PlayedTurn(number=number, user=turn.user, reply=turn.reply, error=turn.error), turn.wire)
        for number, turn in enumerate(probed, 1)
    ]
    return render(request, "runs/targets/test.html", {"turns": turns, "last": probed[-1]})
