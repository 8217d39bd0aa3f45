"""A scenario in plain words. Its checks travel in the page until it is saved."""

import json
from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from cases import script
from cases.checks.base import Check
from cases.checks.registry import parse_check
from cases.checks.vocabulary import vocabulary_for
from cases.forms.checks import CheckForm
from cases.forms.variables import VariablesField
from cases.models import Scenario
from convlab.web.form_base import FormBase
from runs.forms.personas import habits_field
from runs.services.campaigns import obstacles

_TYPED = ("phrases", "text", "number", "tool", "tools", "source", "field", "or2-used")


def _text(label: Any, rows: int, example: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "placeholder": example})
    return forms.CharField(label=label, max_length=script.MAX_TEXT, widget=widget, **options)


class _Constraints(forms.MultipleChoiceField):
    is_list = False  # Two that were set apart may be rivals.


class _Checks(forms.MultipleChoiceField):
    def describe(self, text: str) -> str:
        return _carried(text).describe()


class ScenarioForm(forms.Form):
    """Only saving binds it: working on a check keeps what was typed and complains of nothing else."""

    use_required_attribute = False

    goal = _text(
        _("Goal"),
        2,
        _("Find out by when you must cancel your plan"),
        help_text=_("What the user wants. Leave the answer out: the simulated user reads this."),
    )
    persona = _text(_("Who they are"), 2, _("A customer in a hurry who types little"), required=False)
    facts = _text(
        _("What they know"),
        4,
        _("You signed up in March. You pay by the year."),
        help_text=_(
            "They tell this only when it is needed or asked for. "
            "A list after “in your own words:” is brought up line by line."
        ),
        required=False,
    )
    variables = VariablesField(
        rows=2,
        help_text=_(
            "Who is asking. The simulated user learns a value only "
            "where a text above names it, as in {{var.customer}}."
        ),
    )
    habits = habits_field()
    max_turns = forms.IntegerField(label=_("Turn limit"), min_value=1, max_value=100, initial=8)

    def __init__(self, scenario: Scenario, data: QueryDict | None) -> None:
        self._scenario = scenario
        self._stored = scenario.value() if scenario.pk else None
        self._terms = scenario.suite.term_values()
        own = self._stored and self._stored.terms
        self._vocabulary = vocabulary_for(self._terms if own is None else own, "none")
        self.new_check = CheckForm(vocabulary=self._vocabulary)
        self.editing: int | None = None  # The index of the check that `new_check` replaces.
        if data is None:
            super().__init__(initial=scenario.written)
            self.sets = list(self._stored.sets) if self._stored else []
            self.checks = list(self._stored.checks()) if self._stored else []
            self.overall = list(self._stored.overall) if self._stored else []
            self.based_on = FormBase(self._as_stored(), None)
            return
        self.checks = [_carried(text) for text in data.getlist("checks")]
        self.overall = [_carried(text) for text in data.getlist("overall")]
        self._edit_checks(data)
        data = self._merged(data)
        self.sets = [name for name in data.getlist("sets") if name.strip()]
        if data.keys() & {"add_check", "edit_check", "remove_check"}:
            super().__init__(initial={**data.dict(), "habits": data.getlist("habits")})
        else:
            super().__init__(data)
            self.based_on.attach(self)

    def _as_stored(self) -> forms.Form:
        """The stored scenario, with a field also for the lists that the page carries by itself."""
        checks, overall = (self._stored.checks(), self._stored.overall) if self._stored else ((), ())
        form = forms.Form(initial=self._scenario.written)
        form.fields = self.base_fields | {
            "sets": _Constraints(label=_("Told once")),
            "checks": _Checks(label=_("The goal is reached when"), initial=list(map(_as_text, checks))),
            "overall": _Checks(label=_("The whole conversation"), initial=list(map(_as_text, overall))),
        }
        return form

    def _merged(self, data: QueryDict) -> QueryDict:
        """With what others have saved meanwhile. The checks are edited first, since that goes by index."""
        opened = None if self.editing is None else self.checks[self.editing]
        data = data.copy()
        data.setlist("checks", list(map(_as_text, self.checks)))
        data.setlist("overall", [_as_text(check) for check in self.checks if check in self.overall])
        self.based_on = FormBase(self._as_stored(), data)
        self.checks = [_carried(text) for text in self.based_on.data.getlist("checks")]
        self.overall = [_carried(text) for text in self.based_on.data.getlist("overall")]
        self.editing = self.checks.index(opened) if opened and opened in self.checks else None
        return self.based_on.data

    def _edit_checks(self, data: QueryDict) -> None:
        removed, opened = self._index(data, "remove_check"), self._index(data, "edit_check")
        editing = self._index(data, "editing")
        # A check that was filled in but not added is not lost.
        begun = any(data.get(f"check-{name}") for name in _TYPED)
        if editing is not None:
            if editing != removed:
                self._take(data, editing)
        elif "add_check" in data or begun or data.get("check-kind") not in (None, self.new_check.chosen):
            self._take(data, None)
        if opened is not None and not self.new_check.errors:
            self.editing = opened
            self.new_check = CheckForm(vocabulary=self._vocabulary, editing=self.checks[opened])
        elif removed is not None:
            del self.checks[removed]
            if self.editing is not None and removed < self.editing:
                self.editing -= 1

    def _index(self, data: QueryDict, name: str) -> int | None:
        return next((number for number in range(len(self.checks)) if str(number) == data.get(name)), None)

    def _take(self, data: QueryDict, editing: int | None) -> None:
        """Put the filled-in check in the place of the one that was opened, or at the end."""
        old = None if editing is None else self.checks[editing]
        form = CheckForm(data, vocabulary=self._vocabulary, editing=old)
        if not form.is_valid():
            self.new_check, self.editing = form, editing
        elif editing is not None:
            self.checks[editing] = form.check
            self.overall = [form.check if check == old else check for check in self.overall]
        elif form.check not in self.checks:
            self.checks.append(form.check)

    def carried_checks(self) -> Iterator[tuple[Check, str, bool]]:
        """Each with the text that carries it, and whether it is held to the whole conversation."""
        return ((check, _as_text(check), check in self.overall) for check in self.checks)

    def groups(self) -> list[tuple[str, list[str]]]:
        """The terms that can be told once, by group. A term with no rival shows only if it is set."""
        groups = [(name, [term.name for term in terms]) for name, terms in self._vocabulary.groups.items()]
        grouped = {name for _group, names in groups for name in names}
        return groups + [(name, [name]) for name in self.sets if name not in grouped]

    def clean(self) -> None:
        if self.new_check.errors:
            self.add_error(None, _("Nothing is saved yet: the new check is not complete."))
        if not self.errors:
            for obstacle in obstacles(self.value(), self._scenario.suite, self._terms):
                self.add_error(None, obstacle)

    def value(self) -> script.Scenario:
        """What only a file can say, such as tool results, stays as it is."""
        typed = dict(self.cleaned_data)
        typed |= {name: typed[name].replace("\r\n", "\n") for name in ("goal", "persona", "facts")}
        kept = self._scenario.written or {"id": typed["goal"][:200]}
        typed["reached_when"] = [check for check in self.checks if check not in self.overall]
        typed["overall"] = [check for check in self.checks if check in self.overall]
        return script.Scenario.model_validate(kept | typed | {"sets": self.sets})


def _as_text(check: Check) -> str:
    return json.dumps(check.written())


def _carried(text: str) -> Check:
    try:
        return parse_check(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise BadRequest("That is no check of this page.") from error
