"""Adding and changing a channel."""

import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.validators import validate_email
from django.db.models import Q
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from cases.messages import short
from cases.models import Suite
from runs.encryption import encrypt
from runs.models import Topic, Webhook
from runs.targets.fields import checked_address

Kind = Webhook.Kind

_MOST_RECIPIENTS = 50
_HOSTS = {Kind.SLACK: (".slack.com",), Kind.TEAMS: (".logic.azure.com", ".powerplatform.com")}


class WebhookForm(forms.ModelForm[Webhook]):
    kind = forms.ChoiceField(
        label=gettext_lazy("Send to"),
        choices=Kind.choices,
        widget=forms.RadioSelect,
        required=False,
    )
    name = forms.CharField(
        label=gettext_lazy("Name"), max_length=200, help_text=gettext_lazy("Such as the channel’s name.")
    )
    address = forms.CharField(
        label=gettext_lazy("Webhook address"),
        max_length=2000,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url"}),
        help_text=gettext_lazy("It is stored encrypted, and never shown again."),
    )
    recipients = forms.CharField(
        label=gettext_lazy("Recipients"),
        required=False,
        widget=forms.Textarea({"rows": 3, "inputmode": "email"}),
        help_text=gettext_lazy("One e-mail address on each line."),
    )
    topics = forms.MultipleChoiceField(
        label=gettext_lazy("What to send"),
        choices=Topic.choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    suite = forms.ModelChoiceField(
        Suite.objects.none(),
        label=gettext_lazy("Suite"),
        required=False,
        empty_label=gettext_lazy("All suites"),
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language of the messages"), choices=settings.LANGUAGES, required=False
    )

    class Meta:
        model = Webhook
        fields = ["name", "recipients", "topics", "suite", "language"]

    def __init__(self, data: Any = None, instance: Webhook | None = None) -> None:
        fresh = {"kind": Kind.SLACK, "topics": Topic.values, "language": get_language()}
        super().__init__(data, instance=instance, initial=None if instance else fresh)
        suites = Suite.objects.filter(Q(archived_at=None) | Q(pk=self.instance.suite_id))
        self.fields["suite"].queryset = suites.order_by("name")  # type: ignore[attr-defined]
        if instance:
            del self.fields["kind"]
            self.fields["address"].help_text = _("Leave it empty to keep the stored one.")

    @property
    def chosen_kind(self) -> str:
        """A form of 0.1.0 names none."""
        if self.instance.pk:
            return self.instance.kind
        return self.cleaned_data.get("kind") or Kind.SIGNED

    def clean_language(self) -> str:
        return self.cleaned_data["language"] or get_language()

    def clean(self) -> dict[str, Any]:
        """Only the fields of the chosen kind are shown, so the others are dropped."""
        data, mail = self.cleaned_data, self.chosen_kind == Kind.MAIL
        data["address" if mail else "recipients"] = ""
        name, check = ("recipients", _recipients) if mail else ("address", self._address)
        if name in data:
            try:
                data[name] = check(data[name])
            except forms.ValidationError as error:
                self.add_error(name, error)
        if self.chosen_kind == Kind.SIGNED:
            data["topics"] = []
        elif data.get("topics") == []:
            self.add_error("topics", _("Choose at least one."))
        return data

    def _address(self, address: str) -> str:
        if self.instance.pk and not address:
            return ""
        try:
            checked_address(address.partition("?")[0])  # This one is never shown, so it may hold a token.
        except ValueError:
            message = _("Give a whole address that starts with http:// or https:// and holds no user name.")
            raise forms.ValidationError(message) from None
        # Teams takes any body with a 202, so a test would not tell.
        for kind, hosts in _HOSTS.items():
            mistaken = self.chosen_kind != kind and self.chosen_kind in _HOSTS
            if mistaken and (urlsplit(address).hostname or "").endswith(hosts):
                raise forms.ValidationError(_("This is an address of %(kind)s.") % {"kind": kind.label})
        return address

    def store(self, site: str, secret: str = "") -> Webhook:
        channel = self.instance
        channel.kind, channel.site = self.chosen_kind, site
        if address := self.cleaned_data["address"]:
            channel.host, channel.sealed_address = urlsplit(address).netloc, encrypt(address)
        if secret:
            channel.sealed_secret = encrypt(secret)
        return self.save()


def _recipients(typed: str) -> str:
    addresses = list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[\r\n,;]", typed)))))
    if not 0 < len(addresses) <= _MOST_RECIPIENTS:
        raise forms.ValidationError(
            _("Give between 1 and %(most)s e-mail addresses.") % {"most": _MOST_RECIPIENTS}
        )
    return "\n".join(map(_mailbox, addresses))


def _mailbox(address: str) -> str:
    """As any mail server takes it: in ASCII, and without quotes or encoded words."""
    try:
        validate_email(address)
        user, _at, domain = address.rpartition("@")
        if user.isascii() and not re.search(r'["\[]|=\?', address):
            return f"{user}@{domain.encode('idna').decode()}"
    except (forms.ValidationError, UnicodeError):
        pass
    message = _("“%(address)s” is no e-mail address. Write it as name@example.com.")
    raise forms.ValidationError(message % {"address": short(address)})
