from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from convlab.accounts import links


@login_not_required
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends the link, since chat programs and mail filters open links to preview them."""
    link = links.find_link(token)
    if link and request.method != "POST":
        return render(request, "accounts/link.html", {"person": link.user})
    if link and links.spend(link):
        login(request, link.user, backend="django.contrib.auth.backends.ModelBackend")
        return redirect("overview")
    return render(request, "accounts/link.html", status=410)
