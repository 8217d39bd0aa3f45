"""Settings, Privacy, and the page that purges one conversation."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from cases.models import Case
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.privacy import copies, retention
from convlab.privacy.further_masks import CannotMask, mask_words
from convlab.privacy.models import Retention
from convlab.privacy.purge import purge as purge_conversation
from convlab.web import params
from convlab.web.form_base import locking, merged_form
from convlab.web.numbers import WholeNumberField
from review.views.common import go_to
from runs.models import Conversation

_FOUND = 20
_LONGEST_MASK = 500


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


@require_POST
@requires(Role.REVIEWER)
def mask(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Conversation, pk=pk, source=Conversation.Source.IMPORTED)
    words = params.text(request.POST, "words")[:_LONGEST_MASK]
    try:
        placeholder, count = mask_words(pk, words, request.user)
    except CannotMask as error:
        messages.error(request, str(error))
    else:
        done = ngettext(
            "Replaced with %(placeholder)s in %(count)s place.",
            "Replaced with %(placeholder)s in %(count)s places.",
            count,
        )
        messages.success(request, done % {"placeholder": placeholder, "count": count})
        if Case.objects.filter(search_text__contains=words.casefold()).exists():
            messages.warning(request, _("Some cases hold these words too. Search for them under Cases."))
    return go_to(request, "candidate", pk)
