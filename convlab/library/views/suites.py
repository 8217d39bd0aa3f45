"""Making a suite, and its settings."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from cases import events
from cases.forms.terms import LinesField
from cases.forms.variables import VariablesField
from cases.models import Suite
from cases.script import MAX_REFERENCE
from cases.services.archived_suites import require_active
from cases.services.outdated_versions import mark_outdated
from cases.views.common import notices, suite_page
from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web.form_base import merged_form
from runs.models import SuiteSettings, Target


class _SuiteForm(forms.ModelForm):
    class Meta:
        model = Suite
        fields = ["name", "description", "language"]
        labels = {"name": _("Name"), "description": _("Description"), "language": _("Language of the cases")}
        help_texts = {
            "description": _("Optional. What these cases are for."),
            "language": _("In English and German, checks also find words with an ending: “fee” in “fees”."),
        }
        widgets = {"description": forms.Textarea({"rows": 2})}

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if other := Suite.objects.filter(name=name).exclude(pk=self.instance.pk).first():
            archived = gettext("An archived suite has this name. Bring it back, or choose another.")
            raise ValidationError(archived if other.archived_at else gettext("Another suite has this name."))
        return name


class _SettingsForm(_SuiteForm):
    judge = forms.ModelChoiceField(
        Target.objects.none(),
        label=_("Model"),
        required=False,
        empty_label=_("No judge"),
    )
    reference = forms.CharField(
        label=_("Reference text"),
        help_text=_("Optional. What the judge may hold replies against, such as a manual or a price list."),
        required=False,
        strip=False,
        max_length=MAX_REFERENCE,
        widget=forms.Textarea({"rows": 6}),
    )
    variables = VariablesField()
    small_talk = LinesField(label=_("Messages, one on each line"), rows=5)

    class Meta(_SuiteForm.Meta):
        fields = [*_SuiteForm.Meta.fields, "reference", "small_talk", "variables"]

    def __init__(self, data: Any, suite: Suite) -> None:
        judge = SuiteSettings.of(suite).judge_id
        super().__init__(data, instance=suite, initial={"judge": judge})
        # A stand-in plays the demo's user, and cannot judge.
        usable = Q(archived_at=None, use=Target.Use.MODEL, stand_in=False) | Q(pk=judge)
        cast(Any, self.fields["judge"]).queryset = Target.objects.filter(usable).order_by("name")

    def clean_reference(self) -> str:
        """A browser sends other line ends, which would make the judge's remembered answers useless."""
        return self.cleaned_data["reference"].replace("\r\n", "\n")


def archived_suites() -> QuerySet[Suite]:
    return Suite.objects.exclude(archived_at=None).order_by("name").only("name", "archived_at")


@requires(Role.AUTHOR)
def new_suite(request: Request) -> HttpResponse:
    form = _SuiteForm(request.POST or None, initial={"language": get_language()[:2]})
    with transaction.atomic():
        if form.is_valid():
            form.instance.reading = Suite.Reading.NATURAL
            suite = form.save()
            audit.record(request.user, events.SUITE_CREATED(suite=suite.name), suite)
            return redirect(f"{reverse('cases')}?suite={suite.pk}")
    return render(request, "library/suite_new.html", {"form": form, "archived": archived_suites()})


@suite_page
def settings_page(request: Request, suite: Suite) -> HttpResponse:
    if request.method != "POST":
        form = merged_form(lambda data: _SettingsForm(data, suite), None)
    elif not request.user.may_author:
        raise PermissionDenied
    else:
        with transaction.atomic():
            locked = Suite.objects.select_for_update(no_key=True).get(pk=suite.pk)
            require_active(suite.pk)
            form = merged_form(lambda data: _SettingsForm(data, locked), request.POST)
            if form.is_valid():
                _save(form, request)
                return redirect("suite", suite.pk)
    context = {
        "form": form,
        "frozen": suite.cases.filter(archived_at=None, current__isnull=False).count(),
        "archived": archived_suites().exclude(pk=suite.pk),
    }
    return render(request, "library/suite.html", notices(request, suite) | context)


def _save(form: _SettingsForm, request: Request) -> None:
    suite = form.save()
    SuiteSettings.objects.update_or_create(suite=suite, defaults={"judge": form.cleaned_data["judge"]})
    if {"language", "variables"} & {*form.changed_data}:
        mark_outdated(suite)
    audit.record(request.user, events.SUITE_CHANGED(suite=suite.name), suite)
    messages.success(request, gettext("Saved the settings."))


@require_POST
@requires(Role.AUTHOR)
@transaction.atomic
def archive_suite(request: Request, pk: int) -> HttpResponse:
    suite, archive = get_object_or_404(Suite, pk=pk), "bring_back" not in request.POST
    changing = Suite.objects.filter(pk=pk, archived_at__isnull=archive)
    if changing.update(archived_at=timezone.now() if archive else None):
        event = events.SUITE_ARCHIVED if archive else events.SUITE_BROUGHT_BACK
        audit.record(request.user, event(suite=suite.name), suite)
    return redirect("suite", pk)
