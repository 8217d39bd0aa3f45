"""Signing in, and one's own account."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from convlab.accounts import audit, events, links
from convlab.accounts.access import Request
from convlab.accounts.backends import WITHOUT_PASSWORD
from convlab.accounts.forms import NameForm, password_form
from convlab.web.form_base import merged_form


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().post(request, *args, **kwargs) if settings.PASSWORDS else redirect("sign_in")


@never_cache
@login_not_required
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends the link, since chat programs and mail filters open links to preview them."""
    link = links.find_link(token)
    if link and request.method != "POST":
        return render(request, "accounts/link.html", {"person": link.user})
    first = link and links.is_first_admin(link.user)
    if not (link and links.spend(link)):
        return render(request, "accounts/link.html", status=410)
    login(request, link.user, backend=WITHOUT_PASSWORD)
    if not link.user.may_have_password:
        return redirect("overview")
    if not first:
        return redirect("password")
    # Whoever is only trying convlab out should not have to think of a password first.
    note, offer = _("You are signed in, with no password yet."), _("Choose one whenever you like.")
    messages.info(request, format_html('{} <a href="{}">{}</a>', note, reverse("password"), offer))
    return redirect("overview")


def account(request: Request) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    form = merged_form(lambda data: NameForm(data, initial={"name": request.user.name}), sent)
    if form.is_valid():
        request.user.name = form.cleaned_data["name"]
        request.user.save(update_fields=["name"])
        audit.record(request.user, events.RENAMED(person=request.user.username), request.user)
        messages.success(request, _("Your name is saved."))
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@never_cache
@sensitive_post_parameters()
def password(request: Request) -> HttpResponse:
    if not request.user.may_have_password:
        return redirect("account")
    user, had_one = request.user, request.user.has_usable_password()
    form = password_form(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form, "had_one": had_one})
    form.save(commit=False).save(update_fields=["password"])
    update_session_auth_hash(request, user)
    audit.record(user, events.SET_PASSWORD(), user)
    messages.success(request, _("Your password is saved. Any other browser has been signed out."))
    return redirect("account" if had_one else "overview")
