from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from cases.models import Persona
from cases.script import Habit

HABITS = {
    Habit.SAYS_ONCE: _("Says things only once"),
    Habit.REFERS_BACK: _("Refers back (“and the other one?”)"),
    Habit.DIGRESSES: _("Digresses"),
    Habit.CHANGES_MIND: _("Changes their mind"),
    Habit.TERSE: _("Writes tersely"),
}


def habits_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("Habits"),
        help_text=_("A model that plays a user is too helpful. Habits make it more like a person."),
        choices=HABITS,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )


class PersonaForm(forms.ModelForm):
    habits = habits_field()

    class Meta:
        model = Persona
        fields = ["name", "description", "habits"]
        labels = {"name": _("Name"), "description": _("Who they are")}
        help_texts = {
            "description": _("Their job, what they know and how they write, but not what they want.")
        }
        widgets = {
            "name": forms.TextInput({"placeholder": _("Customer in a hurry")}),
            "description": forms.Textarea(
                {"rows": 4, "placeholder": _("A customer who types on a phone and has little time")}
            ),
        }

    def clean_name(self) -> Any:
        name = self.cleaned_data["name"]
        if self.instance.suite.personas.filter(name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("This suite already has a persona of that name, perhaps archived."))
        return name
