"""Settings, People."""

from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Lower, Now
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from convlab.accounts import links
from convlab.accounts import people as service
from convlab.accounts.access import Request, requires
from convlab.accounts.forms import InviteForm, PersonForm
from convlab.accounts.models import Role, SignInLink, User
from convlab.web.form_base import locking, merged_form
from convlab.web.paging import page_of

_PEOPLE = User.objects.annotate(
    has_link=Exists(SignInLink.objects.filter(user=OuterRef("pk"), expires_at__gt=Now()))
)


@never_cache
@requires(Role.ADMIN)
def people(request: Request) -> HttpResponse:
    form = InviteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        invited, path = service.invite(**form.cleaned_data, by=request.user)
        return _hand_over(request, invited, path) if path else redirect(invited)
    page = page_of(request, _PEOPLE.order_by("-is_active", Lower("username")))
    return render(request, "administration/people.html", {"form": form, "page": page})


@requires(Role.ADMIN)
@locking(lambda pk: User.objects.filter(Q(pk=pk) | Q(is_admin=True)))  # Saving may lock the admins too.
def person(request: Request, pk: int) -> HttpResponse:
    shown = get_object_or_404(_PEOPLE, pk=pk)
    sent = request.POST if request.method == "POST" else None
    stored = {"name": shown.name, "roles": [role for role in shown.roles if role != Role.VIEWER]}
    form = merged_form(lambda data: PersonForm(data, initial=stored), sent)
    if form.is_valid():
        try:
            service.change(shown, **form.cleaned_data, by=request.user)
        except service.ChangeRefused as refusal:
            form.add_error("roles", str(refusal))
        else:
            messages.success(request, _("%(person)s is saved.") % {"person": shown})
            return redirect("account" if shown == request.user and not shown.is_admin else "people")
    followed = [
        role.label for role in Role if settings.SSO and role in settings.SSO.followed_roles - {"viewer"}
    ]
    return render(
        request, "administration/person.html", {"form": form, "person": shown, "followed": followed}
    )


@never_cache
@requires(Role.ADMIN)
@require_POST
def new_link(request: Request, pk: int) -> HttpResponse:
    return _act(request, pk, service.reset)


@requires(Role.ADMIN)
@require_POST
def deactivate(request: Request, pk: int) -> HttpResponse:
    return _act(request, pk, service.deactivate)


@never_cache
@requires(Role.ADMIN)
@require_POST
def reactivate(request: Request, pk: int) -> HttpResponse:
    return _act(request, pk, service.reactivate)


def _act(request: Request, pk: int, action: Callable[[User, User], str | None]) -> HttpResponse:
    shown = get_object_or_404(User, pk=pk)
    try:
        if path := action(shown, request.user):
            return _hand_over(request, shown, path)
    except service.ChangeRefused as refusal:
        messages.error(request, str(refusal))
    return redirect(shown)


def _hand_over(request: Request, to: User, path: str) -> HttpResponse:
    """In this answer and not after a redirect, which would have to keep the link in the session."""
    link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    return render(
        request, "administration/link.html", {"person": to, "link": link, "days": links.LIFETIME.days}
    )
