from dataclasses import dataclass
from urllib.parse import urlencode

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from runs.forms.target_secrets import SECRET_FIELDS
from runs.forms.targets import TargetForm, filled_from, target_form
from runs.models import Target
from runs.services.targets import save_target, set_archived
from runs.targets.presets.catalogue import PRESETS
from runs.targets.presets.settings import preset_class
from runs.targets.registry import DEFAULT_PROTOCOL, PROTOCOLS
from runs.views.connection_test import trial_inputs, try_form

_holds_secrets = sensitive_post_parameters(*SECRET_FIELDS, "curl")
_TRIES = {"test", "send"}


@dataclass(frozen=True)
class _Kind:
    """A protocol or a preset that a new target can start from."""

    setting: str
    name: str
    label: str
    help: str

    @property
    def settings(self) -> dict[str, str]:
        return {self.setting: self.name}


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
    if _TRIES.intersection(request.POST):
        return try_form(request, get_object_or_404(Target, pk=pk))
    with transaction.atomic():
        return _work_on(request, get_object_or_404(Target.objects.select_for_update(no_key=True), pk=pk))


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
@_holds_secrets
def add(request: Request) -> HttpResponse:
    use = Target.Use.MODEL if request.GET.get("use") == Target.Use.MODEL else Target.Use.ASSISTANT
    if preset := request.GET.get("preset"):
        try:
            preset_class(preset)
        except ValueError as error:
            messages.error(request, str(error))
            return redirect("target_new")
    asked = [kind for kind in _kinds(use) if request.GET.get(kind.setting) == kind.name]
    start = Target(use=use, settings=asked[-1].settings if asked else {"protocol": DEFAULT_PROTOCOL})
    if "paste" in request.POST and use == Target.Use.ASSISTANT:
        return _paste(request, start)
    if _TRIES.intersection(request.POST):
        return try_form(request, start)
    return _work_on(request, start, **_choice(start))


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
@_holds_secrets
def duplicate(request: Request, pk: int) -> HttpResponse:
    source = get_object_or_404(Target, pk=pk)
    if _TRIES.intersection(request.POST):
        return try_form(request, source)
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
    context |= {"form": form, "target": form.start, "action": action, **trial_inputs(form, request.POST)}
    return render(request, template, context)


def _paste(request: Request, start: Target) -> HttpResponse:
    try:
        form = filled_from(request.POST.get("curl", ""), TargetForm(start, request.POST))
    except ValueError as error:  # Only the message is swapped in, so the text stays where it is.
        refusal = render(request, "runs/targets/start.html#refusal", {"refusal": str(error)})
        return reswap(retarget(refusal, "#curl-refusal"), "innerHTML")
    action = f"{request.path}?{urlencode(form.start.settings)}"
    return _page(request, form, action, **_choice(form.start))


def _kinds(use: str) -> list[_Kind]:
    protocols = [
        _Kind("protocol", name, _(kind.label), _(kind.help))
        for name, kind in PROTOCOLS.items()
        if kind.takes_instructions or use == Target.Use.ASSISTANT
    ]
    if use != Target.Use.ASSISTANT:
        return protocols
    return protocols + [_Kind("preset", name, kind.label, _(kind.help)) for name, kind in PRESETS.items()]


def _choice(start: Target) -> dict[str, object]:
    kinds = _kinds(start.use)
    chosen = next(kind for kind in kinds if kind.settings == start.settings)
    # The endpoint that is described by hand comes last: it is what remains when no other fits.
    return {"kinds": sorted(kinds, key=lambda kind: kind.name == "http"), "chosen": chosen}
