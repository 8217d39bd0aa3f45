from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from convlab.accounts.models import User
from convlab.web.numbers import WholeNumberField
from runs.engine.diagnosis.rounds import DEFAULT_CAP
from runs.forms.side_effects import ask_about_side_effects
from runs.models import Run, Target
from runs.reports.costs import expected_amount, expected_cost
from runs.services.diagnoses.plans import DiagnosisPlan
from runs.services.diagnoses.start_diagnosis import MOST_CALLS, start
from runs.services.forecasts import of_diagnosis
from runs.services.start_run import CannotStart


class StartDiagnosisForm(forms.Form):
    """Asks for a target only where the plan has no assistant that the workers can reach."""

    target = forms.ModelChoiceField(Target.objects.none(), label=_("Assistant"), empty_label=None)
    cap = WholeNumberField(label=_("Cap on calls"), min_value=1, max_value=MOST_CALLS)

    def __init__(self, plan: DiagnosisPlan, data: Any = None, **initial: Any) -> None:
        initial["cap"] = min(plan.greatest_cost, DEFAULT_CAP)
        super().__init__(data, initial=initial, auto_id="diagnosis-%s")
        self.plan = plan
        self.targets = Target.assistants().order_by("name")
        if plan.assistant:
            del self.fields["target"]
        else:
            self.fields["target"].queryset = self.targets  # type: ignore[attr-defined]
            self.fields["target"].label_from_instance = self._with_cost  # type: ignore[attr-defined]
        ask_about_side_effects(self, [plan.assistant] if plan.assistant else self.targets)

    def cost(self) -> str:
        """Of its most calls. Where the target is still to be chosen, each choice has its own."""
        if not (assistant := self.plan.assistant):
            return ""
        return expected_cost(of_diagnosis(self.plan, assistant, MOST_CALLS))

    def _with_cost(self, target: Target) -> str:
        forecast = of_diagnosis(self.plan, target, MOST_CALLS)
        if not all(share.cost for share in forecast.shares) or not (cost := expected_amount(forecast)):
            return target.name
        return gettext("%(name)s (cost: %(cost)s)") % {"name": target.name, "cost": cost}

    def start(self, by: User) -> Run | None:
        """The trial, or None and the form says why."""
        if not self.is_valid():
            return None
        data = self.cleaned_data
        allowed = data.get("allow_side_effects", False)
        try:
            return start(self.plan, by, data["cap"], data.get("target"), allow_side_effects=allowed)
        except CannotStart as error:
            self.add_error(None, str(error))
            return None
