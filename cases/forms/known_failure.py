"""The form that marks a case as a known failure, in the editor and beside a failed conversation."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cases import script
from cases.checks.about import Constraint
from cases.excuses import OVERALL, Excuse, at_place, excuses_for
from cases.models import Case


class KnownFailureForm(forms.Form):
    why = forms.CharField(
        label=_("Why it may fail for now"),
        help_text=_("Leave this empty to make the case block releases."),
        required=False,
        max_length=script.MAX_TEXT,
        widget=forms.Textarea({"rows": 2}),
    )
    excuses = forms.TypedMultipleChoiceField(
        label=_("Only these checks may fail"),
        help_text=_("Any other failure still blocks. With none ticked, every check may fail."),
        required=False,
        coerce=Excuse.model_validate,
        widget=forms.CheckboxSelectMultiple,
    )
    until = forms.DateField(
        label=_("Until"),
        help_text=_("Optional. After this day the case blocks releases again."),
        required=False,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )

    def __init__(self, data: QueryDict | None, case: Case, offered: Mapping[Excuse, str]) -> None:
        """`offered` are the checks to choose from, with their words."""
        self._until = case.until
        initial = {
            "why": case.known_failure,
            "excuses": [excuse.cell for excuse in case.excuse_values()],
            "until": case.until and case.until.isoformat(),
        }
        super().__init__(data, initial=initial)
        # So that the browser refuses a day that has passed while the reason is still in its field.
        self.fields["until"].widget.attrs["min"] = min(
            timezone.localdate(), case.until or date.max
        ).isoformat()
        choices = {**offered} | {excuse: offered.get(excuse, str(excuse)) for excuse in case.excuse_values()}
        self.fields["excuses"].choices = [(excuse.cell, text) for excuse, text in choices.items()]  # type: ignore[attr-defined]

    def clean_until(self) -> date | None:
        until: date | None = self.cleaned_data["until"]
        if until and until != self._until and until < timezone.localdate():
            raise forms.ValidationError(gettext("This day has passed, so nothing would be excused."))
        return until

    def limits(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("excuses", "until")}


def checks_of(case: script.Case) -> Iterator[tuple[Excuse, str]]:
    """Every check of a script, as the form offers it."""
    places = [(place, (*turn.expect, *case.always)) for place, turn in script.walk(case.turns)]
    for place, checks in (*places, (OVERALL, case.overall)):
        for excuse, check in zip(excuses_for(place, (check.kind for check in checks)), checks, strict=True):
            if check.decides:
                yield excuse, at_place(place, check.describe())
    if any(turn.sets for _place, turn in script.walk(case.turns)):
        yield Excuse(kind=Constraint.kind), at_place("", gettext("Must keep to what the user has set"))
