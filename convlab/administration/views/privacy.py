"""Settings, Privacy, and the page that purges one conversation."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.privacy import copies, retention
from convlab.privacy.models import Retention
from convlab.privacy.purge import purge as purge_conversation
from convlab.web import params
from convlab.web.form_base import locking, merged_form
from convlab.web.numbers import WholeNumberField
from runs.models import Conversation

_FOUND = 20


class _RetentionForm(forms.Form):
    real_days = WholeNumberField(
        label=gettext_lazy("Days to keep real conversations"),
        help_text=gettext_lazy("Counted from when they came in. Leave it empty to keep them for ever."),
        required=False,
        min_value=1,
        max_value=36_500,
    )
    played_days = WholeNumberField(
        label=gettext_lazy("Days to keep played conversations"),
        help_text=gettext_lazy(
            "Those of gates, trials and simulations. Leave it empty to keep them for ever."
        ),
        required=False,
        min_value=1,
        max_value=36_500,
    )


@requires(Role.ADMIN)
@locking(Retention.objects.all)
def privacy(request: Request) -> HttpResponse:
    now = Retention.current()
    initial = {"real_days": now.real_days, "played_days": now.played_days}
    sent = request.POST if request.method == "POST" else None
    form = merged_form(lambda data: _RetentionForm(data, initial=initial), sent)
    overdue = 0
    if form.is_valid():
        wanted = Retention(pk=now.pk, **form.cleaned_data)
        overdue = retention.overdue(wanted).count()
        # A slip of the finger must not wipe a year, so the admin confirms the very number.
        if overdue <= (params.number(request.POST, "confirmed") or 0):
            retention.save(wanted, request.user)
            messages.success(request, _("The retention period is saved."))
            return redirect("privacy")
    sought = params.text(request.GET, "q")
    context = {
        "form": form,
        "overdue": overdue,
        "sought": sought,
        "found": list(copies.holding(sought).select_related("suite")[: _FOUND + 1]) if sought else [],
        "shown": _FOUND,
        "counts": Conversation.objects.aggregate(
            real=Count("id", filter=Q(purged_at=None, source="imported")),
            played=Count("id", filter=Q(purged_at=None) & ~Q(source="imported") & ~Q(marks="")),
            purged=Count("purged_at"),
        ),
    }
    return render(request, "administration/privacy.html", context)


@requires(Role.ADMIN)
def purge(request: Request, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    offers = copies.cases_quoting(conversation)
    if request.method == "POST":
        ticked = request.POST.getlist("case")
        purge_conversation(
            conversation, [offer.case for offer in offers if str(offer.case.pk) in ticked], request.user
        )
        messages.success(request, _("The text is purged."))
        return redirect("purge", pk)
    turns = [] if conversation.purged_at else conversation.played_turns()
    return render(
        request, "administration/purge.html", {"conversation": conversation, "turns": turns, "offers": offers}
    )
