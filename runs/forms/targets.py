"""The form for a target: the protocol's settings, the target's own fields, and its write-only secrets."""

from collections.abc import Mapping
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from convlab.web.form_base import merged_form
from convlab.web.numbers import WholeNumberField
from runs.forms.pasted_calls import PastedCalls
from runs.forms.target_fields import field_for, field_name, shown_settings
from runs.forms.target_secrets import SECRET_FIELDS
from runs.models import Target
from runs.services.targets import OWN_FIELDS, stored_secrets
from runs.targets.base import Secrets, Settings
from runs.targets.body_keys import without_keys
from runs.targets.fields import Group
from runs.targets.http.settings import HttpSettings
from runs.targets.registry import settings_class

_TITLES = {
    Group.REQUEST: _("The request"),
    Group.ANSWER: _("The answer"),
    Group.MODEL: _("Parameters and tools"),
    Group.HEADERS: _("Headers and secret values"),
    Group.OAUTH: _("Sign-in with OAuth"),
    Group.BEFORE: _("Before each conversation"),
    Group.AFTER: _("After each conversation"),
    Group.STREAM: _("Streamed answers"),
    Group.HISTORY: _("Shape of the history"),
    Group.NETWORK: _("Proxy and certificates"),
    Group.LIMITS: _("Limits and side effects"),
    Group.PRICES: _("Prices"),
    Group.USE: _("Purpose"),
}
_OWN_GROUPS = {"concurrency": Group.LIMITS, "requests_per_minute": Group.LIMITS, "use": Group.USE}


@dataclass(frozen=True)
class Section:
    group: Group
    title: str  # Only one that is folded away has a title.
    fields: list[forms.BoundField]
    open: bool
    changed: bool  # Something in it is not at its default.


class TargetForm(forms.Form):
    """Starts from a target, which is unsaved when one is added or copied, and never changes it."""

    name = forms.CharField(label=_("Name"), max_length=200, widget=forms.TextInput({"autocomplete": "off"}))
    concurrency = WholeNumberField(
        label=_("Conversations at once"),
        min_value=1,
        max_value=10_000,
        help_text=_("Across all runs and workers. Choose 1 for a small local model."),
    )
    requests_per_minute = WholeNumberField(
        label=_("Requests a minute"),
        required=False,
        min_value=1,
        max_value=10**6,
        help_text=_("Empty means no limit."),
    )
    use = forms.ChoiceField(
        label=_("This target is"), choices=Target.Use, required=False, widget=forms.RadioSelect
    )

    def __init__(
        self,
        start: Target,
        data: QueryDict | None = None,
        *,
        pasted: PastedCalls | None = None,
        initial: Mapping[str, Any] | None = None,
    ) -> None:
        self.start = start
        self.protocol = settings_class(start.settings)
        self.pasted = pasted or PastedCalls.unsealed((data or QueryDict()).get("pasted", ""))
        self._stored = stored_secrets(start)
        self._shown = shown_settings(self.protocol)
        values = {name: setting.value_in(start.settings) for name, setting in self._shown.items()}
        values |= {name: getattr(start, name) for name in OWN_FIELDS} | dict(initial or {})
        super().__init__(
            data, initial={name: _whole(value) for name, value in values.items()}, label_suffix=""
        )
        self.fields.update({name: field_for(setting) for name, setting in self._shown.items()})
        if not self.protocol.takes_instructions:
            del self.fields["use"]
        self._add_secret_fields()

    def sections(self) -> list[Section]:
        groups = {"name": Group.BASICS} | {name: setting.how.group for name, setting in self._shown.items()}
        for name, secret in SECRET_FIELDS.items():
            groups |= {name: secret.group, f"drop_{name}": secret.group}
        groups |= _OWN_GROUPS
        sections = []
        for group in (Group.BASICS, *_TITLES):
            names = [name for name, its_group in groups.items() if its_group == group and name in self.fields]
            if fields := [self[name] for name in names]:
                opened, changed = any(field.errors for field in fields), any(map(self._is_adjusted, names))
                sections.append(Section(group, str(_TITLES.get(group, "")), fields, opened, changed))
        return sections

    def folds(self) -> tuple[list[Section], list[Section]]:
        """Those of the folded sections that this target uses or must, and all the others."""
        usual = (Group.REQUEST, Group.ANSWER) if self.protocol is HttpSettings else ()
        folded = self.sections()[1:]
        used = [section for section in folded if section.changed or section.open or section.group in usual]
        return used, [section for section in folded if section not in used]

    def target(self) -> Target:
        """The target as the valid form describes it, not yet saved."""
        target = copy(self.start)
        for name in OWN_FIELDS:
            setattr(target, name, self.cleaned_data.get(name))
        target.use = target.use or self.start.use
        target.settings = {**self._kind(), **self.settings.dump()}
        target.set_secrets(self.secrets)
        target.stand_in &= self.settings.url == self.start.settings.get("url")
        return target

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if other := Target.objects.filter(name=name).exclude(pk=self.start.pk).first():
            raise forms.ValidationError(
                _("An archived target has this name. Bring it back, or choose another name.")
                if other.archived_at
                else _("Another target has this name.")
            )
        return name

    def clean(self) -> None:
        try:
            self.settings: Settings = self.protocol.model_validate(self._given())
        except ValidationError as invalid:
            self._add_errors(invalid)
            return
        held = {secret.attribute: self._secret(name) for name, secret in SECRET_FIELDS.items()}
        secrets = Secrets(**{attribute: value for attribute, value in held.items() if value})
        self.settings, self.secrets = without_keys(self.settings, secrets)
        missing = self.settings.secrets_needed.difference(self.secrets.values)
        if missing and "secret_values" not in self.errors:
            self.add_error("secret_values", _("Enter a value for %(name)s.") % {"name": min(missing)})

    def _kind(self) -> dict[str, str]:
        preset = {"preset": self.start.settings["preset"]} if "preset" in self.start.settings else {}
        return {"protocol": self.protocol.model_fields["protocol"].default, **preset}

    def _given(self) -> dict[str, Any]:
        """The settings as data. A group of them is left out unless something in it was filled in."""
        given: dict[str, Any] = self._kind()
        for name, setting in self._shown.items():
            value = self.cleaned_data.get(name)
            if value not in (None, "") and not setting.place[1:]:
                given[name] = value
            elif value and value != setting.default:
                given.setdefault(setting.place[0], {})[setting.place[1]] = value
        return given

    def _secret(self, name: str) -> Any:
        """A stored secret belongs to the stored addresses, and goes to no other."""
        secret, typed = SECRET_FIELDS[name], self.cleaned_data.get(name)
        if secret.belongs_to and not getattr(self.settings, secret.belongs_to):
            if typed:
                self.add_error(name, _("This has no use without the settings above it. Fill them in."))
            return None
        if name in self.errors or self.cleaned_data.get(f"drop_{name}"):
            return typed
        if pasted := getattr(self.pasted.setup.secrets, secret.attribute):
            return pasted | (typed or {}) if isinstance(pasted, dict) else typed or pasted
        stored = getattr(self._stored or Secrets(), secret.attribute)
        if typed or not stored:
            return typed
        if self.settings.recipients <= self.start.settings_value().recipients:
            return stored
        self.add_error(name, _("An address has changed, so enter this again, or remove it."))
        return None

    def _add_errors(self, invalid: ValidationError) -> None:
        unread = set(self.errors).intersection(self._shown)
        for error in invalid.errors():
            cause, place = error.get("ctx", {}).get("error"), [*map(str, error["loc"])]
            names = ("_".join(place[:2]), *place[:1], field_name(getattr(cause, "setting", "")))
            name = next((name for name in names if name in self.fields), None)
            if error["type"] == "missing":
                cause = forms.Field.default_error_messages["required"]
            # Settings held against each other say nothing while one of them could not be read.
            if name not in self.errors and (place or not unread):
                self.add_error(name, str(cause or _("This is not in the form that the example shows.")))

    def _add_secret_fields(self) -> None:
        for name, secret in SECRET_FIELDS.items():
            self.fields[name] = deepcopy(secret.field)
            pasted = getattr(self.pasted.setup.secrets, secret.attribute)
            if held := pasted or getattr(self._stored or Secrets(), secret.attribute):
                secret.describe(self.fields[name], held, pasted=bool(pasted))
                self.fields[f"drop_{name}"] = forms.BooleanField(label=secret.remove, required=False)
        if self._stored is None:
            self.fields["key"].help_text = _(
                "The stored secrets can no longer be decrypted. Enter them again."
            )

    def _is_adjusted(self, name: str) -> bool:
        if name in ("name", "use") or name in SECRET_FIELDS:
            return False
        if name.startswith("drop_"):
            return True
        usual = self._shown[name].default if name in self._shown else getattr(Target(), name)
        field = self[name]
        return _typed(field.value()) != _typed(field.field.prepare_value(_whole(usual)))


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _typed(value: Any) -> list[str]:
    return [] if value is None else str(value).split()


def target_form(start: Target, sent: QueryDict | None = None) -> TargetForm:
    """With what others have saved since it was opened. A secret is typed for the addresses shown."""
    stored = stored_secrets(start) or Secrets()
    recipients = sorted(start.settings_value().recipients) if "url" in start.settings else []
    write_only = {
        prefix + name: (recipients, getattr(stored, secret.attribute))
        for name, secret in SECRET_FIELDS.items()
        for prefix in ("", "drop_")
    }
    return merged_form(lambda data: TargetForm(start, data), sent, **write_only)


def filled_from(text: str, form: TargetForm) -> TargetForm:
    """The form with what these cURL commands add to it, or a ValueError. What was typed stays otherwise."""
    pasted = form.pasted.with_text(text)
    old, new = form.pasted.setup.settings, pasted.setup.settings
    start = copy(form.start)
    if pasted.setup.kind or not {*map(field_name, new)} <= form.fields.keys():
        start.settings = pasted.setup.kind or {"protocol": "http"}
    typed = {field.name: field.value() for field in form}
    if settings_class(start.settings) is not form.protocol:
        shared = {*OWN_FIELDS, *shown_settings(Settings)}
        old, typed = {}, {name: value for name, value in typed.items() if name in shared}
    changed = {field_name(name): value for name, value in new.items() if old.get(name) != value}
    return TargetForm(start, pasted=pasted, initial=typed | changed)
