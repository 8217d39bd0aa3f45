"""Settings, API tokens."""

from django import forms
from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from cases.views.current_suite import chosen_suite
from convlab.accounts import tokens as service
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role, Token
from convlab.web.paging import page_of
from runs.services.pipeline_line import pipeline_line


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=100,
        help_text=gettext_lazy("Who will use it, such as “Release pipeline”."),
    )
    role = forms.ChoiceField(
        label=gettext_lazy("Role"),
        widget=forms.RadioSelect,
        initial=Role.AUTHOR,
        choices=[
            (Role.AUTHOR, gettext_lazy("Author: starts and cancels runs")),
            (Role.REVIEWER, gettext_lazy("Reviewer: also sends in real conversations")),
            (Role.VIEWER, gettext_lazy("Viewer: only reads runs and reports")),
        ],
    )


@never_cache
@requires(Role.ADMIN)
def tokens(request: Request) -> HttpResponse:
    form = TokenForm(request.POST if request.method == "POST" else None)
    secret = None
    if form.is_valid():
        # Shown in this answer and not after a redirect, which would have to keep it in the session.
        secret = service.create(request.user, form.cleaned_data["name"], form.cleaned_data["role"])
        form = TokenForm()
    rows = Token.objects.select_related("owner").order_by(F("revoked_at").desc(nulls_first=True), "-id")
    page = page_of(request, rows)
    context = {
        "form": form,
        "secret": secret,
        "page": page,
        "rows": [(token, service.works(token)) for token in page],
        "pipeline_line": secret and pipeline_line(request, chosen_suite(request)),
    }
    return render(request, "administration/tokens.html", context)


@requires(Role.ADMIN)
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    service.revoke(token, request.user)
    messages.success(request, _("The token “%(name)s” no longer works.") % {"name": token.name})
    return redirect("tokens")
