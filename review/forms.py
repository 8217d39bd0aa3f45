from typing import Any

from django import forms
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext_lazy as _

from cases.formats.text import MAX_BYTES
from cases.models import Suite
from convlab.web.numbers import NumberField


class LogForm(forms.Form):
    """A log to screen. Only a worker reads the files."""

    suite = forms.ModelChoiceField[Suite](Suite.objects.active(), widget=forms.HiddenInput)
    percent = NumberField(
        label=_("Random sample of the rest, in percent"),
        help_text=_("Reviewing some that look fine shows what screening misses."),
        required=False,
        min_value=0,
        max_value=100,
        initial=0,
    )
    mask = forms.BooleanField(required=False, initial=True)

    def clean(self) -> None:
        files: Any = self.files
        if refusal := refusal_of(files.getlist("files")):
            raise forms.ValidationError(refusal)


def refusal_of(files: list[Any]) -> str:
    if not files:
        return str(_("Choose a file first."))
    if sum(file.size for file in files) > MAX_BYTES:
        cause = _("At most %(size)s can be sent at once. Pack the log with gzip, or send it in parts.")
        return cause % {"size": filesizeformat(MAX_BYTES)}
    return ""
