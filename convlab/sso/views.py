"""Leaving for the provider, and coming back."""

import asyncio
import logging
from dataclasses import asdict
from datetime import timedelta

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from cases.messages import clipped
from convlab.accounts.access import Request, requires
from convlab.accounts.backends import WITHOUT_PASSWORD
from convlab.accounts.models import Role, User
from convlab.accounts.people import ChangeRefused
from convlab.sso import admission, provider

logger = logging.getLogger(__name__)

# The provider is only asked at signing in, so this is how long its changes may take to arrive.
_SESSION = timedelta(hours=12)
_ATTEMPTS = "sso_attempts"
_TABS = 10


@never_cache
@login_not_required
@require_GET  # A link: the content security policy lets no form lead to another site.
def start(request: HttpRequest) -> HttpResponse:
    if not settings.SSO:
        return redirect("sign_in")
    wanted, back = request.GET.get("next", ""), reverse("sso_callback")
    attempt = provider.Attempt(
        redirect_uri=settings.PUBLIC_URL + back if settings.PUBLIC_URL else request.build_absolute_uri(back),
        next=wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "",
    )
    try:
        url = asyncio.run(provider.authorization_url(settings.SSO, attempt))
    except provider.ProviderError as error:
        return _broken(request, str(error), attempt)
    request.session[_ATTEMPTS] = [*request.session.get(_ATTEMPTS, []), asdict(attempt)][-_TABS:]
    return redirect(url)


@never_cache
@login_not_required
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    attempt = _take_attempt(request)
    if not settings.SSO or (not attempt and request.user.is_authenticated):  # The Back button, say.
        return redirect("overview" if request.user.is_authenticated else "sign_in")
    if request.GET.get("error") == "access_denied":  # Some providers send no state with it.
        return _refused(request, _("The sign-in was cancelled, or the provider did not allow it."), attempt)
    if not attempt:
        return _refused(request, _("This sign-in has been used already, or began in another browser."), None)
    if not (code := request.GET.get("code")):
        said = clipped(" ".join(request.GET.get(name, "") for name in ("error", "error_description")), 300)
        return _broken(request, _("The provider reported an error: %(cause)s") % {"cause": said}, attempt)
    try:
        person = admission.admit(settings.SSO, asyncio.run(provider.identify(settings.SSO, attempt, code)))
    except provider.ProviderError as error:
        return _broken(request, str(error), attempt)
    except admission.NotAdmitted as refusal:
        return _refused(request, str(refusal), attempt)
    login(request, person, backend=WITHOUT_PASSWORD)
    request.session.set_expiry(_SESSION)
    return HttpResponseRedirect(attempt.next or reverse("overview"))


@requires(Role.ADMIN)
@require_POST
def expect(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    try:
        address = forms.EmailField(max_length=254).clean(request.POST.get("address"))
        admission.expect(person, address, request.user)
    except forms.ValidationError as error:
        messages.error(request, error.messages[0])
    except ChangeRefused as refusal:
        messages.error(request, str(refusal))
    else:
        message = _("Whoever next signs in as %(address)s gets this account.")
        messages.success(request, message % {"address": address})
    return redirect(person)


def _take_attempt(request: HttpRequest) -> provider.Attempt | None:
    """Each works once, and only in the browser that began it."""
    attempts = request.session.get(_ATTEMPTS, [])
    for attempt in attempts:
        if attempt["state"] == request.GET.get("state"):
            request.session[_ATTEMPTS] = [other for other in attempts if other is not attempt]
            return provider.Attempt(**attempt)
    return None


def _refused(request: HttpRequest, cause: str, attempt: provider.Attempt | None) -> HttpResponse:
    return render(request, "sso/failed.html", {"cause": cause, "next": attempt and attempt.next}, status=403)


def _broken(request: HttpRequest, cause: str, attempt: provider.Attempt) -> HttpResponse:
    logger.warning("Single sign-on failed: %s", cause)
    context = {"cause": cause, "next": attempt.next, "broken": True}
    # Not 502, which some proxies replace with a page of their own.
    return render(request, "sso/failed.html", context, status=503)
