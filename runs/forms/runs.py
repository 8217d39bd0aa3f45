import hashlib
import json
from typing import Any
from uuid import uuid4

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cases.models import Suite, Tag
from cases.script import Kind
from convlab.accounts.models import User
from convlab.web.numbers import NumberField, WholeNumberField
from runs.engine.forecast import Forecast
from runs.engine.selection import Selection
from runs.models import Run, SuiteSettings, Target
from runs.services.forecasts import of_gate
from runs.services.lookup import selected_keys
from runs.services.start_run import new_run, start_gate


class TargetField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Target) -> str:
        return f"{obj.name} ({gettext('Rule-based stand-in')})" if obj.stand_in else obj.name


class StartRunForm(forms.Form):
    target = TargetField(
        Target.assistants().order_by("stand_in", "name"),
        label=_("Assistant to test"),
        empty_label=None,
    )
    label = forms.CharField(
        label=_("Label"),
        max_length=200,
        required=False,
        help_text=_("Optional. What is new this time, such as a version or a changed prompt."),
    )
    repeats = forms.IntegerField(
        label=_("Repeats"),
        min_value=1,
        max_value=100,
        initial=1,
        help_text=_("Play each case several times to find those that pass only now and then."),
    )
    need = forms.IntegerField(
        label=_("Repeats that must pass"),
        min_value=1,
        max_value=100,
        required=False,
        help_text=_("All of them, if you leave this empty. Failed tries are shown either way."),
    )
    fail_fast = forms.BooleanField(
        label=_("Stop at the first case that blocks"),
        required=False,
        help_text=_("What failed last time is played first."),
    )
    kind = forms.ChoiceField(
        label=_("Cases to play"),
        required=False,
        choices=[
            ("", _("Conversations and single questions")),
            (Kind.CONVERSATION.value, _("Only conversations")),
            (Kind.QUESTION.value, _("Only single questions")),
        ],
    )
    tags = forms.MultipleChoiceField(
        label=_("Only cases with one of these tags"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    token_cap = WholeNumberField(
        label=_("Stop after this many tokens"), min_value=1, max_value=10**15, required=False
    )
    cost_cap = NumberField(
        label=_("Stop at this cost"),
        min_value=0.0001,
        required=False,
        help_text=_("By the prices in the target’s settings."),
    )
    request_key = forms.CharField(
        max_length=64, required=False, initial=lambda: uuid4().hex, widget=forms.HiddenInput
    )

    def __init__(self, suite: Suite, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.suite = suite
        tags = Tag.objects.filter(case__suite=suite, case__archived_at=None, case__current__isnull=False)
        names = tags.order_by("name").values_list("name", flat=True).distinct()
        self.fields["tags"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        if pinned := SuiteSettings.of(suite).baseline:
            # Its value is the run, so that pinning another one meanwhile excuses nothing unseen.
            self.fields["baseline"] = forms.ModelMultipleChoiceField(
                Run.objects.filter(pk=pinned.pk),
                label=gettext("Let only new failures block, compared with the baseline"),
                help_text=gettext("A check that failed there too is shown as still failing."),
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    def clean(self) -> None:
        if (self.cleaned_data.get("need") or 0) > self.cleaned_data.get("repeats", 100):
            self.add_error("need", gettext("A wording cannot pass more often than it is repeated."))
        if self.cleaned_data.get("cost_cap") and (target := self.cleaned_data.get("target")):
            settings = target.settings_value()
            if not settings.has_prices:
                message = gettext("%(target)s has no prices, so this limit would never be reached.")
                self.add_error("cost_cap", message % {"target": target})

    def forecast(self) -> Forecast:
        data = self.cleaned_data
        may_stop = any(data[name] for name in ("fail_fast", "token_cap", "cost_cap"))
        return of_gate(self.suite, data["target"], self._only(), data["repeats"], at_most=may_stop)

    def start(self, by: User) -> tuple[Run, bool]:
        """The run, and whether it is new."""
        fields = dict(self.cleaned_data)
        fields["baseline"] = next(iter(fields.get("baseline", ())), None)
        if fields["request_key"]:
            # A double click starts one run; going back and choosing something else starts another.
            fields["request_key"] = hashlib.sha256(json.dumps(fields, default=str).encode()).hexdigest()
        del fields["kind"], fields["tags"]
        wanted = new_run(self.suite, Run.Kind.GATE, fields.pop("target"), by, **fields)
        run = start_gate(wanted, self._only())
        return run, run is wanted

    def _only(self) -> set[str] | None:
        tagged = selected_keys(self.suite, Selection(tags=tuple(self.cleaned_data["tags"]) or None))
        if not (kind := self.cleaned_data["kind"]):
            return tagged
        of_kind = self.suite.cases.filter(archived_at=None, current__kind=kind).values_list("key", flat=True)
        return {key for key in of_kind if tagged is None or key in tagged}
