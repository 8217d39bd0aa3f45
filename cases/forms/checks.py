"""One plain-language form for every kind of check. A kind's `label`, `help` and `input` drive it."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext, gettext_lazy

from cases.checks.base import Check, CheckInput
from cases.checks.calls import Calls, pair
from cases.checks.fields import FieldIs
from cases.checks.registry import KINDS, AnyOf, Not, Warn, parse_check
from cases.checks.vocabulary import Vocabulary
from cases.forms.terms import LinesField
from cases.script import MAX_TEXT
from cases.transcript import as_text
from convlab.web import numbers

_FIELDS = {
    CheckInput.PHRASES: ("phrases",),
    CheckInput.TERM: ("term",),
    CheckInput.GROUP: ("group",),
    CheckInput.TEXT: ("text",),
    CheckInput.NUMBER: ("number",),
    CheckInput.YES_NO: ("yes_no",),
    CheckInput.TOOL_CALL: ("tool", "arguments", "times"),
    CheckInput.TOOLS: ("tools",),
    CheckInput.SOURCE: ("source",),
    CheckInput.FIELD: ("field", "field_value"),
    CheckInput.NOTHING: (),
}
_AS_IT_IS = "unchanged"  # In place of a kind, for a check that is nested more deeply than the form can say.
_SPARE_POSSIBILITIES = 2


class _OneCheckForm(forms.Form):
    """A check of one kind, or its opposite."""

    use_required_attribute = False  # It may stand in a larger form that is sent without a new check.

    kind = forms.ChoiceField(label=gettext_lazy("The reply"))
    phrases = LinesField(label=gettext_lazy("Words or phrases, one on each line"))
    term = forms.ChoiceField(label=gettext_lazy("Term"), required=False)
    group = forms.ChoiceField(label=gettext_lazy("Group of terms"), required=False)
    text = forms.CharField(
        label=gettext_lazy("Text"),
        required=False,
        strip=False,
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 2}),
    )
    number = forms.CharField(
        label=gettext_lazy("Number"),
        required=False,
        localize=True,
        widget=forms.TextInput({"inputmode": "decimal"}),
    )
    yes_no = forms.ChoiceField(
        label=gettext_lazy("Must it?"),
        required=False,
        choices=[("yes", gettext_lazy("Yes, it must")), ("no", gettext_lazy("No, it must not"))],
    )
    tool = forms.CharField(label=gettext_lazy("The tool’s name"), required=False, max_length=MAX_TEXT)
    arguments = LinesField(
        label=gettext_lazy("With at least these arguments"),
        help_text=gettext_lazy("One on each line, such as “city = Berlin”. Leave it empty for any."),
        rows=4,
    )
    times = forms.IntegerField(
        label=gettext_lazy("Exactly this often"),
        help_text=gettext_lazy("Leave it empty for at least once. 0 means never."),
        required=False,
        min_value=0,
    )
    tools = LinesField(label=gettext_lazy("The tools’ names in their order, one on each line"))
    source = forms.CharField(
        label=gettext_lazy("The source’s id, title or address"), required=False, max_length=MAX_TEXT
    )
    field = forms.CharField(label=gettext_lazy("The field’s name"), required=False, max_length=MAX_TEXT)
    field_value = forms.CharField(
        label=gettext_lazy("Its value"),
        help_text=gettext_lazy("As a transcript shows it, such as true, 3 or billing."),
        required=False,
        max_length=MAX_TEXT,
    )
    opposite = forms.BooleanField(label=gettext_lazy("Ask for the opposite of this"), required=False)

    check: Check

    def __init__(
        self,
        data: Mapping[str, Any] | None = None,
        *,
        vocabulary: Vocabulary,
        editing: Check | None = None,
        rules_only: bool = False,
        prefix: str = "check",
    ) -> None:
        super().__init__(data, prefix=prefix, initial=_filled_in(editing) if editing else None)
        self._editing = editing
        self.kinds = [
            kind
            for kind in KINDS.values()
            if kind.input in _FIELDS and not (rules_only and kind.properties is not Check.properties)
        ]
        kept = [(_AS_IT_IS, editing.describe())] if editing and self.initial["kind"] == _AS_IT_IS else []
        self._offer("kind", [*kept, *((kind.kind, gettext(kind.label)) for kind in self.kinds)])
        self._offer("term", [(term.name, term.name) for term in vocabulary.terms])
        groups = vocabulary.groups.items()
        self._offer(
            "group", [(name, f"{name} ({', '.join(term.name for term in of)})") for name, of in groups]
        )

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
        if not choices:
            field.help_text = gettext("There is none yet. Add a term first.")

    def helps(self) -> Iterator[tuple[str, str]]:
        return ((kind.kind, gettext(kind.help)) for kind in self.kinds)

    def inputs(self) -> Iterator[tuple[list[str], list[BoundField]]]:
        """The fields for each sort of value, with the kinds that take it."""
        for sort, names in _FIELDS.items():
            yield [kind.kind for kind in self.kinds if kind.input == sort], [self[name] for name in names]

    @property
    def chosen(self) -> str:
        return self["kind"].value() or self.kinds[0].kind

    def clean_arguments(self) -> Mapping[str, Any]:
        if self.errors or self.cleaned_data["kind"] != Calls.kind:
            return {}
        old = next(self._editing.leaves()) if self._editing else None
        if isinstance(old, Calls) and {"kind", "arguments"}.isdisjoint(self.changed_data):
            return old.call.arguments  # Lines of text would lose their types.
        return dict(map(_argument, self.cleaned_data["arguments"]))

    def clean(self) -> None:
        if self.errors:
            return
        if self._editing and self.cleaned_data["kind"] == _AS_IT_IS:
            self.check = Not(value=self._editing) if self.cleaned_data["opposite"] else self._editing
            return
        kind = KINDS[self.cleaned_data["kind"]]
        if self._editing and not self._differs(kind):
            self.check = self._editing  # A file may hold what the form cannot say, such as a typed argument.
            return
        try:
            self.check = parse_check({kind.kind: _value(kind.input, self.cleaned_data)})
        except ValueError as error:
            self.add_error(_FIELDS[kind.input][0], str(error).removeprefix(f"{kind.kind}: "))
        else:
            if self.cleaned_data["opposite"]:
                self.check = Not(value=self.check)

    def _differs(self, kind: type[Check]) -> bool:
        return not {"kind", "opposite", *_FIELDS[kind.input]}.isdisjoint(self.changed_data)


class _AlternativeForm(_OneCheckForm):
    used = forms.BooleanField(label=gettext_lazy("Or else, it may pass another check"), required=False)


class CheckForm(_OneCheckForm):
    """Once it is valid, `check` is what was asked for: one check or any of several, perhaps as a warning.

    With `rules_only` it offers no judged check and no warning.
    """

    template_name = "cases/editor/check_form.html"

    warn = forms.BooleanField(
        label=gettext_lazy("Only warn: show it in reports, but do not fail the case"), required=False
    )

    def __init__(
        self,
        data: Mapping[str, Any] | None = None,
        *,
        editing: Check | None = None,
        prefix: str = "check",
        **options: Any,
    ) -> None:
        inner = editing.value if isinstance(editing, Warn) else editing
        first, *others = inner.value if isinstance(inner, AnyOf) else [inner]
        super().__init__(data, editing=first, prefix=prefix, **options)
        self.initial["warn"] = isinstance(editing, Warn)
        if options.get("rules_only"):
            del self.fields["warn"]
        self.alternatives = []
        for number, other in enumerate([*others, *[None] * _SPARE_POSSIBILITIES], 2):
            name = f"{prefix}-or{number}"
            used = bool(other) if data is None else f"{name}-used" in data
            form = _AlternativeForm(data if used else None, editing=other, prefix=name, **options)
            form.initial["used"] = used
            self.alternatives.append(form)

    def clean(self) -> None:
        super().clean()
        used = [form for form in self.alternatives if form.is_bound]
        if not all(form.is_valid() for form in used):
            self.add_error(None, gettext("One of the other possibilities is not complete."))
        if self.errors:
            return
        try:
            if others := [form.check for form in used if form.check != self.check]:
                self.check = parse_check({"any_of": [check.written() for check in (self.check, *others)]})
            if self.cleaned_data.get("warn"):
                self.check = parse_check({"warn": self.check.written()})
        except ValueError as error:
            self.add_error(None, str(error))


def _value(sort: CheckInput, typed: Mapping[str, Any]) -> Any:
    match sort:
        case CheckInput.PHRASES:
            phrases = typed["phrases"]
            return phrases[0] if len(phrases) == 1 else phrases
        case CheckInput.TEXT:
            return typed["text"].replace("\r\n", "\n")
        case CheckInput.NUMBER:
            return numbers.plain(typed["number"])
        case CheckInput.YES_NO:
            return typed["yes_no"] != "no"
        case CheckInput.TOOL_CALL:
            more = {"with": typed["arguments"] or None, "times": typed["times"]}
            more = {key: value for key, value in more.items() if value is not None}
            return {"name": typed["tool"], **more} if more else typed["tool"]
        case CheckInput.FIELD:
            return {"name": typed["field"], "is": typed["field_value"]}
        case CheckInput.NOTHING:
            return True
    return typed[sort.value]


def _argument(line: str) -> tuple[str, str]:
    name, equals, value = line.partition("=")
    if not (equals and name.strip()):
        raise forms.ValidationError(gettext("Write “%(line)s” as “name = value”."), params={"line": line})
    return name.strip(), value.strip()


def _filled_in(check: Check) -> dict[str, Any]:
    if isinstance(check, Not):
        inner = _filled_in(check.value)
        return inner if inner["kind"] == _AS_IT_IS else inner | {"opposite": not inner.get("opposite")}
    if isinstance(check, Calls):
        arguments = [pair(name, value) for name, value in check.call.arguments.items()]
        return {
            "kind": check.kind,
            "tool": check.call.name,
            "arguments": arguments,
            "times": check.call.times,
        }
    if isinstance(check, FieldIs):
        return {"kind": check.kind, "field": check.value.name, "field_value": as_text(check.value.wanted)}
    if check.input == CheckInput.NOTHING:
        return {"kind": check.kind}
    if check.input not in _FIELDS:
        return {"kind": _AS_IT_IS}
    value = check.value
    if check.input == CheckInput.PHRASES:
        value = list(check.phrases())
    elif check.input == CheckInput.TOOLS:
        value = list(value)
    elif check.input == CheckInput.YES_NO:
        value = "yes" if value else "no"
    return {"kind": check.kind, _FIELDS[check.input][0]: value}
