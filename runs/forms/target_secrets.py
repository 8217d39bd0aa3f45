"""The fields for a target's secrets, which can be written and removed but never read."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from runs.forms.target_fields import HeadersField, PairsField
from runs.targets.fields import Group

# The server never sends a secret back, so the browser keeps the field when a form is swapped in.
_KEPT = {"hx-preserve": True, "spellcheck": "false"}
_HIDDEN = "••••••"


class _WriteOnly(forms.Textarea):
    def __init__(self, example: str = "") -> None:
        super().__init__({**_KEPT, "autocomplete": "off", "rows": 2, "class": "code", "placeholder": example})

    def format_value(self, value: Any) -> None:
        return None


def _password(example: str = "") -> forms.PasswordInput:
    return forms.PasswordInput({**_KEPT, "autocomplete": "new-password", "placeholder": example})


@dataclass(frozen=True)
class SecretField:
    attribute: str  # Of `Secrets`.
    group: Group
    field: forms.Field
    remove: Any  # The label of the box that removes it.
    belongs_to: str = ""  # The setting without which it has no use.

    def describe(self, field: forms.Field, held: Any, *, pasted: bool) -> None:
        """Say that there is a value, without showing it."""
        separator = ": " if isinstance(field, HeadersField) else " = "
        lines = [name + separator + _HIDDEN for name in held] if isinstance(held, dict) else [2 * _HIDDEN]
        field.widget.attrs["placeholder"] = "\n".join(lines)
        if pasted:
            field.help_text = _("Taken from the pasted command. Leave this empty to keep it.")
        elif isinstance(held, dict):
            field.help_text = _("Leave this empty to keep the stored ones. What you enter replaces them all.")
        else:
            field.help_text = _("One is stored. Leave this empty to keep it.")


SECRET_FIELDS = {
    "key": SecretField(
        "key",
        Group.BASICS,
        forms.RegexField(
            r"^[ -~]*\Z",
            label=_("Key"),
            required=False,
            strip=True,
            help_text=_("If the server needs one. It is stored encrypted and never shown again."),
            error_messages={"invalid": _("The key holds a character that keys do not have. Copy it again.")},
            widget=_password(),
        ),
        _("Remove the stored key"),
    ),
    "secret_headers": SecretField(
        "headers",
        Group.HEADERS,
        HeadersField(
            label=_("Secret headers"),
            required=False,
            help_text=_("One on each line. Stored encrypted and never shown again."),
            widget=_WriteOnly(),
        ),
        _("Remove the stored secret headers"),
    ),
    "secret_values": SecretField(
        "values",
        Group.HEADERS,
        PairsField(
            label=_("Secret values"),
            required=False,
            help_text=_("One on each line, for {{secret.NAME}}. Stored encrypted and never shown again."),
            widget=_WriteOnly("NAME = …"),
        ),
        _("Remove the stored secret values"),
    ),
    "client_secret": SecretField(
        "client_secret",
        Group.OAUTH,
        forms.CharField(
            label=_("Client secret"),
            required=False,
            help_text=_("Stored encrypted and never shown again."),
            widget=_password(),
        ),
        _("Remove the stored client secret"),
        "oauth",
    ),
    "client_key": SecretField(
        "client_key",
        Group.NETWORK,
        forms.RegexField(
            r"-----BEGIN (RSA |EC )?PRIVATE KEY-----",
            label=_("Private key of the client certificate"),
            required=False,
            help_text=_("Stored encrypted and never shown again."),
            error_messages={"invalid": _("Paste the text of a PEM file that has no password.")},
            widget=_WriteOnly("-----BEGIN PRIVATE KEY-----"),
        ),
        _("Remove the stored private key"),
        "client_certificate",
    ),
    "proxy_login": SecretField(
        "proxy_login",
        Group.NETWORK,
        forms.CharField(
            label=_("Login at the proxy"),
            required=False,
            help_text=_("Stored encrypted and never shown again."),
            widget=_password("user:password"),
        ),
        _("Remove the stored login"),
        "proxy",
    ),
}
