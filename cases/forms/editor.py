"""The editor's small forms."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cases.checks.vocabulary import Vocabulary
from cases.editor.draft_state import DraftTurn
from cases.forms.terms import LinesField
from cases.script import MAX_ID, MAX_TEXT


def _box(label: Any, help_text: Any = "", *, rows: int = 2, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=MAX_TEXT, widget=widget, **options
    )


class ConstraintsForm(forms.Form):
    """For each group of terms, what a turn sets or clears; and the rivals that its reply may point to."""

    def __init__(self, data: QueryDict | None, vocabulary: Vocabulary, turn: DraftTurn) -> None:
        super().__init__(data, prefix="constraints")
        self._groups = {name: terms for name, terms in vocabulary.groups.items() if len(terms) > 1}
        self._rivals = [term.name for terms in self._groups.values() for term in terms]
        for index, (group, terms) in enumerate(self._groups.items()):
            keep = gettext("Keep to %(term)s from here on")
            self.fields[f"group{index}"] = forms.ChoiceField(
                label=group,
                required=False,
                choices=[
                    ("", gettext("No change")),
                    *((f"sets:{term.name}", keep % {"term": term.name}) for term in terms),
                    ("clears", gettext("No constraint any more")),
                ],
                initial=next(
                    (f"sets:{term.name}" for term in terms if term.name in turn.sets),
                    "clears" if group in turn.clears else "",
                ),
            )
        self.fields["allows"] = forms.MultipleChoiceField(
            label=gettext("Allow in this reply"),
            help_text=gettext("For a right reply that names a rival, as in “Basic, not Premium”."),
            required=False,
            choices=[(name, name) for name in self._rivals],
            initial=turn.allows,
            widget=forms.CheckboxSelectMultiple({"class": "term-choices"}),
        )

    def apply_to(self, turn: DraftTurn) -> None:
        for index, (group, terms) in enumerate(self._groups.items()):
            if f"group{index}" in self.changed_data:
                field, _colon, name = self.cleaned_data[f"group{index}"].partition(":")
                turn.sets = [name for name in turn.sets if name not in (term.name for term in terms)]
                turn.clears = [cleared for cleared in turn.clears if cleared != group]
                if field:
                    getattr(turn, field).append(name or group)
        turn.allows = [allow for allow in turn.allows if allow not in self._rivals] + self.cleaned_data[
            "allows"
        ]


class ToolResultForm(forms.Form):
    tool = forms.CharField(label=_("The tool’s name"), max_length=MAX_ID)
    result = _box(_("What it answers"), rows=5, strip=False)


class TagsForm(forms.Form):
    tags = LinesField(label=_("Tags, one on each line"), longest=MAX_ID, rows=4)


class FreezeForm(forms.Form):
    note = forms.CharField(
        label=_("Note"),
        help_text=_("Optional. What changed and why, for the history."),
        required=False,
        max_length=MAX_TEXT,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
