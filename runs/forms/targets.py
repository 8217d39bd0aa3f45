"""The form for a target: the protocol's settings, the target's own fields, and its write-only secrets."""

from copy import copy
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from convlab.web.form_base import merged_form
from convlab.web.numbers import WholeNumberField
from runs.forms.target_fields import HeadersField, field_for, shown
from runs.models import Target
from runs.services.targets import OWN_FIELDS, stored_secrets
from runs.targets.base import Secrets, Settings
from runs.targets.fields import Group
from runs.targets.registry import DEFAULT_PROTOCOL, PROTOCOLS

_FOLDED = {
    Group.STREAM: _("Streamed answers"),
    Group.HISTORY: _("Shape of the history"),
    Group.MODEL: _("Parameters and tools"),
    Group.HEADERS: _("Headers"),
    Group.OAUTH: _("OAuth"),
    Group.BEFORE: _("Before each conversation"),
    Group.AFTER: _("After each conversation"),
    Group.NETWORK: _("Proxy and certificates"),
    Group.LIMITS: _("Limits"),
    Group.PRICES: _("Prices"),
    Group.USE: _("Purpose"),
}
_TITLES = {Group.REQUEST: _("The request"), Group.ANSWER: _("The answer"), **_FOLDED}
_OWN_GROUPS = {
    "key": Group.BASICS,
    "drop_key": Group.BASICS,
    "secret_headers": Group.HEADERS,
    "drop_secret_headers": Group.HEADERS,
    "concurrency": Group.LIMITS,
    "requests_per_minute": Group.LIMITS,
    "use": Group.USE,
}
# The server never sends a secret back, so the browser keeps the field when a refused form is swapped in.
_SECRET = {"hx-preserve": True, "spellcheck": "false"}


class _WriteOnly(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


@dataclass(frozen=True)
class Section:
    title: str
    fields: list[forms.BoundField]
    folded: bool
    open: bool
    changed: bool  # Something in it is not at its default.


class TargetForm(forms.Form):
    """Starts from a target, which is unsaved when one is added or copied, and never changes it."""

    name = forms.CharField(label=_("Name"), max_length=200, widget=forms.TextInput({"autocomplete": "off"}))
    key = forms.RegexField(
        r"^[ -~]*\Z",
        label=_("Key"),
        required=False,
        strip=True,
        help_text=_("If the server needs one. It is stored encrypted and never shown again."),
        error_messages={"invalid": _("The key holds a character that keys do not have. Copy it again.")},
        widget=forms.PasswordInput({**_SECRET, "autocomplete": "new-password"}),
    )
    drop_key = forms.BooleanField(label=_("Remove the stored key"), required=False)
    secret_headers = HeadersField(
        label=_("Secret headers"),
        required=False,
        help_text=_("One on each line. Stored encrypted and never shown again."),
        widget=_WriteOnly({**_SECRET, "autocomplete": "off", "rows": 2, "class": "code"}),
    )
    drop_secret_headers = forms.BooleanField(label=_("Remove the stored secret headers"), required=False)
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

    def __init__(self, start: Target, data: QueryDict | None = None) -> None:
        self.start = start
        self.protocol = PROTOCOLS[start.settings.get("protocol", DEFAULT_PROTOCOL)]
        self._stored = stored_secrets(start)
        self._shown = {name: how for name, info in self.protocol.model_fields.items() if (how := shown(info))}
        infos = {name: self.protocol.model_fields[name] for name in self._shown}
        defaults = {name: info.default for name, info in infos.items() if not info.is_required()}
        values = defaults | start.settings | {name: getattr(start, name) for name in OWN_FIELDS}
        initial = {
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in values.items()
        }
        super().__init__(data, initial=initial, label_suffix="")
        self.fields.update({name: field_for(infos[name], how) for name, how in self._shown.items()})
        if not self.protocol.takes_instructions:
            del self.fields["use"]
        self._describe_secrets()
        usual = defaults | {name: getattr(Target(), name) for name in ("concurrency", "requests_per_minute")}
        self._adjusted = {name for name, default in usual.items() if values[name] != default} | {
            "drop_secret_headers"
        }

    def sections(self) -> list[Section]:
        groups = {"name": Group.BASICS} | {name: how.group for name, how in self._shown.items()} | _OWN_GROUPS
        sections = []
        for group in Group:
            if fields := [
                self[name] for name, its_group in groups.items() if its_group == group and name in self.fields
            ]:
                opened = any(field.errors for field in fields)
                changed = any(field.name in self._adjusted for field in fields)
                sections.append(
                    Section(str(_TITLES.get(group, "")), fields, group in _FOLDED, opened, changed)
                )
        return sections

    def target(self) -> Target:
        """The target as the valid form describes it, not yet saved."""
        target = copy(self.start)
        for name in OWN_FIELDS:
            setattr(target, name, self.cleaned_data.get(name))
        target.use = target.use or self.start.use
        target.settings = {"protocol": self.settings.protocol, **self.settings.dump()}
        target.set_secrets(self.secrets)
        target.stand_in &= not self._moved()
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
        stored = self._stored or Secrets()
        self.secrets = Secrets(
            key=self._secret(
                "key", stored.key, _("The address has changed, so enter the key again, or remove it.")
            )
            or "",
            headers=self._secret(
                "secret_headers",
                stored.headers,
                _("The address has changed, so enter the secret headers again, or remove them."),
            )
            or {},
        )
        given = {
            name: value for name in self._shown if (value := self.cleaned_data.get(name)) not in (None, "")
        }
        try:
            self.settings: Settings = self.protocol.model_validate(given)
        except ValidationError as invalid:
            self._add_errors(invalid)

    def _secret(self, name: str, stored: Any, ask_again: Any) -> Any:
        """A stored secret belongs to the stored address, and goes to no other."""
        typed = self.cleaned_data.get(name)
        if typed or not stored or name in self.errors or self.cleaned_data.get(f"drop_{name}"):
            return typed
        if self._moved():
            self.add_error(name, ask_again)
            return None
        return stored

    def _moved(self) -> bool:
        return self.cleaned_data.get("url") != self.start.settings.get("url")

    def _add_errors(self, invalid: ValidationError) -> None:
        unread = set(self.errors).intersection(self._shown)
        for error in invalid.errors():
            cause = error.get("ctx", {}).get("error")
            name = str(error["loc"][0]) if error["loc"] else getattr(cause, "setting", None)
            # Settings held against each other say nothing while one of them could not be read.
            if name not in self.errors and (error["loc"] or not unread):
                self.add_error(name, str(cause or _("This is not in the form that the example shows.")))

    def _describe_secrets(self) -> None:
        stored, key, headers = self._stored or Secrets(), self.fields["key"], self.fields["secret_headers"]
        if self._stored is None:
            key.help_text = _(
                "The stored key and secret headers can no longer be decrypted. Enter them again."
            )
        if stored.key:
            key.widget.attrs["placeholder"] = "••••••••••••"
            key.help_text = _("A key is stored. Leave this empty to keep it.")
        else:
            del self.fields["drop_key"]
        if stored.headers:
            headers.widget.attrs["placeholder"] = "\n".join(f"{name}: ••••••" for name in stored.headers)
            headers.help_text = _(
                "Leave this empty to keep the stored ones. What you enter replaces them all."
            )
        else:
            del self.fields["drop_secret_headers"]


def target_form(start: Target, sent: QueryDict | None = None) -> TargetForm:
    """With what others have saved since it was opened. A secret is typed for the address that was shown."""
    stored, url = stored_secrets(start) or Secrets(), start.settings.get("url")
    key, headers = (url, stored.key), (url, stored.headers)
    write_only = {"key": key, "drop_key": key, "secret_headers": headers, "drop_secret_headers": headers}
    return merged_form(lambda data: TargetForm(start, data), sent, **write_only)
