from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext as _

from runs.models import Target, TargetSnapshot
from runs.services.side_effects import with_side_effects


def ask_about_side_effects(form: forms.BaseForm, assistants: Iterable[Target | TargetSnapshot]) -> None:
    """Give the form the tick `allow_side_effects`, if one of the assistants on offer has any."""
    if names := with_side_effects(assistants):
        form.fields["allow_side_effects"] = forms.BooleanField(
            label=_("Allow side effects"),
            label_suffix="",
            help_text=_("%(names)s really does things, such as cancelling orders, and may do so many times.")
            % {"names": names},
            required=False,
        )
