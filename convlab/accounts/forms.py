from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UsernameField
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from convlab.accounts.models import Role, User
from convlab.accounts.people import is_taken

ROLE_HELP = {
    Role.VIEWER: _("Reads cases, runs and transcripts. Changes nothing and spends nothing."),
    Role.AUTHOR: _("Writes, imports and freezes cases. Starts runs, simulations and diagnoses."),
    Role.REVIEWER: _(
        "Works through the review queue, promotes conversations to cases and labels the judge. "
        "Starts runs, simulations and diagnoses."
    ),
    Role.ADMIN: _("Does all of that, and manages people, targets, tokens, notifications and privacy."),
}


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=150, required=False, help_text=_("As colleagues will see it.")
    )


class PersonForm(NameForm):
    roles = forms.MultipleChoiceField(label=_("Roles"), choices=Role.choices, required=False)

    def role_rows(self) -> list[tuple[Role, Any, bool]]:
        """Each role with its explanation, and whether it is ticked."""
        return [(role, text, role in (self["roles"].value() or ())) for role, text in ROLE_HELP.items()]


class InviteForm(PersonForm):
    username = UsernameField(
        label=_("User name"),
        max_length=150,
        validators=[UnicodeUsernameValidator()],
        help_text=_("What they sign in with. An e-mail address will do."),
    )

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if is_taken(username):
            raise forms.ValidationError(_("Someone already has this user name."))
        return username


def password_form(user: User, data: QueryDict | None) -> "SetPasswordForm[User]":
    """Someone who came in by a link has no old password to give."""
    form = PasswordChangeForm(user, data) if user.has_usable_password() else SetPasswordForm(user, data)
    form.fields["new_password1"].help_text = _("At least 10 characters, not common, and not your user name.")
    form.fields["new_password2"].label = _("New password again")
    form.fields["new_password2"].help_text = ""
    return form
