"""Forms for terms, and the field for lists that they share."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cases.messages import looks_like_a_list
from cases.script import MAX_ID, MAX_TEXT
from cases.services.terms import TermChange
from cases.terms import Term
from cases.values import tidy


class LinesField(forms.Field):
    """A list that is typed one item a line."""

    is_list = True

    def __init__(self, *, longest: int = MAX_TEXT, rows: int = 3, **options: Any) -> None:
        super().__init__(**{"required": False, "widget": forms.Textarea({"rows": rows}), **options})
        self._longest = longest

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> list[str]:
        lines = forms.CharField(required=False).clean(value).splitlines()
        if any(len(line.strip()) > self._longest for line in lines):
            message = gettext("A line can have at most %(limit)s characters.")
            raise ValidationError(message % {"limit": self._longest})
        return list(dict.fromkeys(filter(None, map(str.strip, lines))))


class TermForm(forms.Form):
    """The page offers the suite's groups in a datalist with the id `term-groups`."""

    name = forms.CharField(
        label=_("Name"), max_length=MAX_ID, widget=forms.TextInput({"autocomplete": "off", "autofocus": True})
    )
    group = forms.CharField(
        label=_("Group"),
        help_text=_("Terms of one group are rivals: a reply about one must not point to another."),
        required=False,
        max_length=MAX_ID,
        widget=forms.TextInput({"list": "term-groups", "autocomplete": "off"}),
    )
    also = LinesField(label=_("Other names"), help_text=_("One on each line, such as “small plan”."))
    signs = LinesField(
        label=_("Signs"),
        help_text=_("Words that apply to it alone, such as its price or code. One on each line."),
    )

    term: Term
    change: TermChange

    def __init__(
        self, data: QueryDict | None, terms: Sequence[Term], old: Term | None = None, **options: Any
    ) -> None:
        options.setdefault("initial", old.dump() if old else None)
        super().__init__(data, **options)
        self._terms, self._old = terms, old

    def clean_group(self) -> str:
        """“Variant” beside “variant” would be a group without rivals, which nobody means."""
        typed, groups = self.cleaned_data["group"], [term.group for term in self._terms if term != self._old]
        alike = (group for group in groups if group.casefold() == typed.casefold())
        return typed if typed in groups else next(alike, typed)

    def clean_also(self) -> list[str]:
        return _one_a_line(self.cleaned_data["also"], self._old.also if self._old else ())

    def clean_signs(self) -> list[str]:
        return _one_a_line(self.cleaned_data["signs"], self._old.signs if self._old else ())

    def clean(self) -> None:
        if not self.errors:
            self.term = Term(**self.cleaned_data)
            self.change = TermChange.of_term(self._old, self.term)
            self.change.check(self._terms)


def _one_a_line(lines: Sequence[str], before: Sequence[str]) -> list[str]:
    """No reply has the sign “S-510, S-520”, so a constraint that relied on it would pass in silence."""
    items = []
    for line in lines:
        if line in before:
            items.append(line)
        elif quoted := re.fullmatch(r'["“„]\s*([^"“”\s][^"“”]*)["“”]', line):
            items.append(quoted[1])
        elif looks_like_a_list(line):
            message = gettext(
                "“%(words)s” looks like several. Put each on a line of its own, "
                "or the whole in quotation marks if it is one."
            )
            raise ValidationError(message % {"words": line})
        else:
            items.append(line)
    return items


class GroupForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_ID, widget=forms.TextInput({"autofocus": True}))

    change: TermChange

    def __init__(self, data: QueryDict | None, terms: Sequence[Term], old: str) -> None:
        super().__init__(data, initial={"name": old})
        self._terms, self._old = terms, old

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        if name != self._old and any(term.group == name for term in self._terms):
            raise ValidationError(gettext("There is already a group “%(name)s”.") % {"name": name})
        self.change = TermChange.of_group(self._terms, self._old, name)
        return name
