"""What the page of proposals posts: a proposal in a person's own words, and the terms that they keep."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy

from cases import script
from cases.models import Suite
from cases.services.proposals import open_proposals, reworded, state_of
from cases.terms import Term
from cases.values import storable, tidy
from convlab.web import params


def posted_proposal(suite: Suite, data: QueryDict) -> script.Case:
    """Raises ValidationError if it is no longer as the page showed it, or a turn was emptied."""
    state = params.text(data, "proposal")
    shown = next((case for case in open_proposals(suite).proposals if state_of(case) == state), None)
    if not shown:
        message = gettext("That proposal was decided or has changed meanwhile. This is the next one.")
        raise ValidationError(message, code="gone")
    wordings = [storable(words).strip() for words in data.getlist("turn")] or [t.user for t in shown.turns]
    if len(wordings) != len(shown.turns) or not all(0 < len(words) <= script.MAX_TEXT for words in wordings):
        raise ValidationError(gettext("The user must say something in every turn."))
    return reworded(shown, wordings)


class TermGroupForm(forms.Form):
    use = forms.BooleanField(label=gettext_lazy("Use this group"), required=False, initial=True)
    group = forms.CharField(label=gettext_lazy("Group"), max_length=200, required=False)
    names = forms.CharField(
        label=gettext_lazy("Rivals, one on each line"), required=False, widget=forms.Textarea({"rows": 3})
    )

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("use") and self.cleaned_data.get("group") == "":
            self.add_error("group", gettext("This must not be empty."))
        return self.cleaned_data

    def terms(self) -> list[Term]:
        typed = self.cleaned_data
        names = filter(None, map(tidy, typed["names"].splitlines())) if typed.get("use") else ()
        return [Term(name=name, group=typed["group"]) for name in names]


_TermGroups = forms.formset_factory(TermGroupForm, extra=0)


def term_groups(data: QueryDict | None, suggested: tuple[Term, ...] = ()) -> Any:
    if data:
        return _TermGroups(data)
    groups = dict.fromkeys(term.group for term in suggested)
    return _TermGroups(
        initial=[
            {"group": group, "names": "\n".join(term.name for term in suggested if term.group == group)}
            for group in groups
        ]
    )
