"""The kinds of fault that a team adds to the usual ones."""

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from review import events
from review.models import Fault
from review.services import decisions


class _FaultForm(forms.Form):
    name = forms.CharField(label=_("Another kind of fault"), max_length=60)

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                taken = {text.casefold() for pair in decisions.faults().items() for text in pair}
            if name.casefold() in taken:
                raise forms.ValidationError(_("There is already a kind of fault with this name."))
        return name


def faults(request: Request) -> HttpResponse:
    return _page(request, _FaultForm())


@require_POST
@requires(Role.REVIEWER)
def change(request: Request) -> HttpResponse:
    if retired := params.number(request.POST, "retire"):
        fault = get_object_or_404(Fault, pk=retired)
        fault.archived_at = timezone.now()
        fault.save(update_fields=["archived_at"])
        audit.record(request.user, events.RETIRED_FAULT(name=fault.name), fault)
    elif (form := _FaultForm(request.POST)).is_valid():
        fault = Fault.objects.update_or_create(
            name=form.cleaned_data["name"], defaults={"archived_at": None}
        )[0]
        audit.record(request.user, events.ADDED_FAULT(name=fault.name), fault)
    else:
        return _page(request, form)
    return redirect("review_faults")


def _page(request: Request, form: _FaultForm) -> HttpResponse:
    return render(
        request, "review/faults.html", {"form": form, "added": Fault.objects.active().order_by("id")}
    )
