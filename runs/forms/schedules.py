import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Q
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from convlab.web.numbers import NumberField, WholeNumberField
from runs.forms.runs import TargetField
from runs.forms.side_effects import ask_about_side_effects
from runs.models import Run, Schedule, Target
from runs.services.side_effects import with_side_effects

USUAL = {"time": datetime.time(2), "token_cap": 1_000_000}


class ScheduleForm(forms.ModelForm):
    target = TargetField(Target.objects.none(), label=_("Assistant to test"), empty_label=None)
    simulator = TargetField(Target.objects.none(), label=_("Model that plays the user"), empty_label=None)
    weekday = forms.TypedChoiceField(label=_("How often"), coerce=int, empty_value=None, required=False)
    time = forms.TimeField(label=_("At"), widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    repeats = forms.IntegerField(
        label=_("Repeats"),
        min_value=1,
        max_value=100,
        help_text=_("Play each case several times to find those that pass only now and then."),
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

    class Meta:
        model = Schedule
        fields = ("target", "simulator", "weekday", "time", "repeats", "token_cap", "cost_cap")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        for name, use in (("target", Target.Use.ASSISTANT), ("simulator", Target.Use.MODEL)):
            # Its own stays on offer when archived, or saving would pick another unasked.
            offered = Q(use=use, archived_at=None) | Q(pk=getattr(self.instance, f"{name}_id"))
            fields[name].queryset = Target.objects.filter(offered).order_by("name")
        weekly = gettext("Every %(weekday)s")
        fields["weekday"].choices = [
            ("", gettext("Every day")),
            *((number, weekly % {"weekday": name}) for number, name in WEEKDAYS.items()),
        ]
        fields["time"].help_text = gettext("In the time zone %(zone)s.") % {"zone": settings.TIME_ZONE}
        if self.instance.kind == Run.Kind.GATE:
            del fields["simulator"]
        else:
            fields["repeats"].label, fields["repeats"].help_text = gettext("Conversations per scenario"), ""
        ask_about_side_effects(self, fields["target"].queryset)
        self.initial["allow_side_effects"] = self.instance.allow_side_effects

    def clean(self) -> None:
        data = self.cleaned_data
        if not (data.get("token_cap", True) or data.get("cost_cap", True)):
            self.add_error("token_cap", gettext("Nobody watches these runs, so give at least one limit."))
        if target := data.get("target"):
            # A tick counts only for an assistant that is marked now, not for one that is marked later.
            self.instance.allow_side_effects = marked = bool(with_side_effects([target]))
            if marked and not data.get("allow_side_effects"):
                self.add_error("allow_side_effects", gettext("Tick this, or choose another assistant."))
