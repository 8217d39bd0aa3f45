"""A form field for each setting, made from the protocol's schema."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from annotated_types import Ge, Gt, Le
from django import forms
from django.utils.translation import gettext as _
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from convlab.web.numbers import NumberField, WholeNumberField
from runs.targets.data import cleaned, dumps, loads
from runs.targets.fields import SettingInput, Shown, sendable_headers, typed_json

_CODE = {"class": "code", "spellcheck": "false", "autocapitalize": "off"}


class _Text(forms.CharField):
    def to_python(self, value: Any) -> Any:
        return (super().to_python(value) or "").replace("\r\n", "\n")  # As browsers send line breaks.


class _Json(_Text):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, str):
            return value
        return json.dumps(value, indent=2, ensure_ascii=False) if value else ""

    def clean(self, value: Any) -> Any:
        try:
            data = typed_json(super().clean(value) or "[]")
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        return data if isinstance(data, list) else [data]


class _Parameters(_Text):
    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return "\n".join(f"{name} = {dumps(item)}" for name, item in value.items())

    def clean(self, value: Any) -> dict[str, Any]:
        pairs = _pairs(super().clean(value), "=", "temperature = 0.2")
        return {name: _parameter(name, text) for name, text in pairs}


class PairsField(_Text):
    """Lines of a name, an equals sign and a text."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return "\n".join(f"{name} = {item}" for name, item in value.items())

    def clean(self, value: Any) -> dict[str, str]:
        return dict(_pairs(super().clean(value), "=", "name = …"))


class HeadersField(_Text):
    def prepare_value(self, value: Any) -> Any:
        return (
            "\n".join(f"{name}: {item}" for name, item in value.items()) if isinstance(value, dict) else value
        )

    def clean(self, value: Any) -> dict[str, str]:
        try:
            return sendable_headers(dict(_pairs(super().clean(value), ":", "X-Team: support")))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


def _pairs(text: str, separator: str, example: str) -> Iterator[tuple[str, str]]:
    """Errors name a line by its number, since it may hold a secret."""
    seen = set()
    for number, line in enumerate(text.split("\n"), 1):
        name, found, value = (part.strip() for part in line.partition(separator))
        if not (name or found):
            continue
        if not (re.fullmatch(r"[^\s\"{]+", name) and value):
            raise forms.ValidationError(
                _("Write line %(line)s like this: %(example)s") % {"line": number, "example": example}
            )
        if name.lower() in seen:
            raise forms.ValidationError(_("Line %(line)s repeats a name.") % {"line": number})
        seen.add(name.lower())
        yield name, value


def _parameter(name: str, text: str) -> Any:
    with suppress(ValueError):
        return cleaned(loads(text.lower() if text in ("True", "False") else text))
    # A plain word is a text. Anything else would be refused by the server, and then left out.
    if re.match(r'[\[{"]|-?[\d.,]+$', text):
        raise forms.ValidationError(
            _("The value of %(name)s is unclear. Write a number like 0.5, a word, or JSON on one line.")
            % {"name": name}
        )
    return text


_TEXT_AREAS = {
    SettingInput.PROSE: (_Text, 6),
    SettingInput.TEMPLATE: (_Text, 5),
    SettingInput.JSON: (_Json, 6),
    SettingInput.PARAMETERS: (_Parameters, 3),
    SettingInput.PATHS: (PairsField, 2),
    SettingInput.HEADERS: (HeadersField, 3),
}


@dataclass(frozen=True)
class Setting:
    """One that a form shows. Its place is its name, after that of the group it is nested in."""

    place: tuple[str, ...]
    info: FieldInfo
    how: Shown

    @property
    def default(self) -> Any:
        return None if self.info.is_required() else self.info.default

    def value_in(self, settings: Mapping[str, Any]) -> Any:
        around = (settings.get(self.place[0]) or {}) if self.place[1:] else settings
        return around.get(self.place[-1], self.default)


def field_name(setting: str) -> str:
    """Of a setting as errors name it, such as `before.url`."""
    return setting.replace(".", "_")


def shown_settings(model: type[BaseModel], within: tuple[str, ...] = ()) -> dict[str, Setting]:
    """By the names of their fields."""
    settings = {}
    for name, info in model.model_fields.items():
        place = (*within, name)
        if notes := [note for note in info.metadata if isinstance(note, Shown)]:
            settings["_".join(place)] = Setting(place, info, notes[0])
        elif isinstance(info.annotation, UnionType):  # A group of settings, or None.
            settings |= shown_settings(get_args(info.annotation)[0], place)
    return settings


def field_for(setting: Setting) -> forms.Field:
    info, how = setting.info, setting.how
    said: dict[str, Any] = {
        "label": info.title and _(info.title),
        "help_text": how.help and _(how.help),
        "required": info.is_required() and not setting.place[1:],
    }
    if how.choices:
        choices = [(value, _(label)) for value, label in how.choices.items()]
        return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, **said)
    if get_origin(info.annotation) is Literal:
        return forms.ChoiceField(choices=[(value, value) for value in get_args(info.annotation)], **said)
    if info.annotation is bool:
        return forms.BooleanField(**said)
    if info.annotation in (int, float):
        number = WholeNumberField if info.annotation is int else NumberField
        return number(**_bounds(info), **said)
    attrs = {"placeholder": how.example, "autocomplete": "off"}
    if how.input not in (None, SettingInput.PROSE):
        attrs |= _CODE
    if how.follows:
        attrs["data-follows"] = dumps(how.follows)
    if how.input in _TEXT_AREAS:
        text_area, rows = _TEXT_AREAS[how.input]
        return text_area(
            widget=forms.Textarea({**attrs, "rows": rows}), strip=how.input != SettingInput.PROSE, **said
        )
    return forms.CharField(widget=forms.TextInput(attrs), **said)


def _bounds(info: FieldInfo) -> dict[str, Any]:
    bounds: dict[str, Any] = {}
    for bound in info.metadata:
        match bound:
            case Ge(ge=least):
                bounds["min_value"] = least
            case Gt(gt=int(floor)):
                bounds["min_value"] = floor + 0.01
            case Le(le=most):
                bounds["max_value"] = most
    return bounds
