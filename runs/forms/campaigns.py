"""What a person chooses to start a simulation."""

from typing import Any
from uuid import uuid4

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cases.models import Scenario, Suite
from convlab.web.numbers import NumberField
from runs.forms.side_effects import ask_about_side_effects
from runs.models import Target
from runs.services.campaigns import USUAL_SAMPLE_RATE, CampaignPlan

_AS_WRITTEN = "written"


class _Targets(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, target: Target) -> str:
        return (
            gettext("%(name)s (rule-based stand-in)") % {"name": target} if target.stand_in else str(target)
        )


class CampaignForm(forms.Form):
    scenarios = forms.ModelMultipleChoiceField(
        Scenario.objects.none(),
        label=_("Scenarios"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one scenario.")},
    )
    personas = forms.MultipleChoiceField(
        label=_("Played by"),
        help_text=_("A persona takes the place of the scenario’s own person and habits."),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose who plays the scenarios.")},
    )
    assistants = _Targets(
        Target.assistants().order_by("id"),
        label=_("Assistants to test"),
        error_messages={"required": _("Choose at least one assistant.")},
    )
    simulators = _Targets(
        Target.objects.active().filter(use=Target.Use.MODEL).order_by("id"),
        label=_("Models that play the user"),
        help_text=_("Results depend on who plays the user. Choose several to see how much."),
        error_messages={"required": _("Choose at least one model to play the user.")},
    )
    count = forms.IntegerField(
        label=_("Conversations each"),
        help_text=_("For every scenario and persona."),
        min_value=1,
        max_value=1000,
        initial=3,
    )
    sample = NumberField(
        label=_("Random sample, in percent"),
        help_text=_("Of those that look fine, so that people check the checks."),
        min_value=0,
        max_value=100,
        initial=round(USUAL_SAMPLE_RATE * 100),
    )
    cost_cap = NumberField(
        label=_("Cost cap"),
        help_text=_("Optional. It goes by the targets’ prices."),
        min_value=0.0001,
        required=False,
    )
    label = forms.CharField(
        label=_("Name"), help_text=_("Optional, to find it again."), max_length=200, required=False
    )
    request_key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)

    def __init__(
        self, suite: Suite, data: Any = None, *, scenario: int | None, assistant: int | None
    ) -> None:
        """Unless one is named, all the scenarios and the first assistant are ticked."""
        super().__init__(data)
        self._suite = suite
        self._personas = {
            str(persona.pk): persona for persona in suite.personas.filter(archived_at=None).order_by("name")
        }
        fields: dict[str, Any] = self.fields
        fields["scenarios"].queryset = suite.scenarios.filter(archived_at=None).order_by("id")
        fields["personas"].choices = [
            (_AS_WRITTEN, _("The person that each scenario describes")),
            *((key, persona.name) for key, persona in self._personas.items()),
        ]
        ask_about_side_effects(self, fields["assistants"].queryset)
        self.initial = {
            "scenarios": [scenario] if scenario else list(fields["scenarios"].queryset),
            "personas": [_AS_WRITTEN],
            "assistants": [assistant or fields["assistants"].queryset.first()],
            "simulators": [fields["simulators"].queryset.first()],
        }

    def plan(self) -> CampaignPlan:
        data = self.cleaned_data
        return CampaignPlan(
            suite=self._suite,
            scenarios=list(data["scenarios"]),
            personas=[self._personas.get(key) for key in dict.fromkeys(data["personas"])],
            assistants=list(data["assistants"]),
            simulators=list(data["simulators"]),
            count=data["count"],
            sample_rate=data["sample"] / 100,
            cost_cap=data["cost_cap"],
            label=data["label"],
            allow_side_effects=data.get("allow_side_effects", False),
            request_key=str(data["request_key"] or ""),
        )
