"""The field for the variables of a case, a scenario or a suite."""

import json
import re
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cases.forms.terms import LinesField
from cases.messages import short
from cases.values import storable
from cases.variables import checked

_LINE = re.compile(r"(?:\{\{\s*var\.|var[.:])?([^=:]*?)\s*(?:\}\})?\s*[=:]\s*(.*)")


class VariablesField(LinesField):
    """One `name = value` a line. A value that a line would not keep, such as two lines, is in quotes."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("label", _("Variables, one on each line"))
        options.setdefault(
            "help_text",
            _(
                "The assistant gets those that its target asks for. "
                "In a message or a check, {{var.customer}} stands for the value."
            ),
        )
        super().__init__(**options)
        self.widget.attrs |= {"placeholder": _("customer = C-17"), "spellcheck": "false"}

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return "\n".join(f"{name} = {_written(text)}" for name, text in sorted(value.items()))

    def clean(self, value: Any) -> dict[str, str]:
        variables: dict[str, str] = {}
        for line in super().clean(value):
            if not (parts := _LINE.fullmatch(line)):
                message = gettext("Write “%(line)s” as a name, “=” and a value, such as customer = C-17.")
                raise ValidationError(message % {"line": short(line)})
            if parts[1] in variables:
                message = gettext("The variable “%(name)s” has two values. Keep one.")
                raise ValidationError(message % {"name": short(parts[1])})
            variables[parts[1]] = _read(parts[2])
        try:
            return checked(variables)
        except ValueError as error:
            raise ValidationError(str(error)) from None


class VariablesForm(forms.Form):
    variables = VariablesField(rows=5)


def _written(value: str) -> str:
    survives = value.splitlines() == [value.strip()] and _read(value) == value
    return value if survives else json.dumps(value, ensure_ascii=not value.isprintable())


def _read(typed: str) -> str:
    if typed.startswith('"'):
        with suppress(ValueError):
            return storable(json.loads(typed))
    return typed
