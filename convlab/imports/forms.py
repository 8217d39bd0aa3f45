"""The form behind both upload pages. The browser sends it whole each time, so a preview stores nothing."""

from datetime import UTC, datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from cases.formats.detect import FileReader
from cases.formats.errors import FormatError
from cases.formats.found import Found, Options, Upload
from cases.formats.sheets.columns import ROLES
from cases.formats.text import ENCODINGS, MAX_BYTES
from cases.models import Suite
from cases.script import MAX_ID, CaseFile
from cases.values import storable
from convlab.accounts.models import User
from convlab.imports.job import Import

_COLUMN = "column:"


class _Date(forms.DateInput):
    input_type = "date"


class UploadForm(forms.Form):
    pasted = forms.CharField(
        label=_("Or paste"), required=False, strip=False, widget=forms.Textarea({"rows": 6})
    )
    suite = forms.ModelChoiceField[Suite](
        None, label=_("Into the suite"), required=False, empty_label=_("A new suite")
    )
    name = forms.CharField(label=_("Name of the new suite"), required=False, max_length=MAX_ID)
    language = forms.ChoiceField(
        label=_("Language of the cases"),
        help_text=_("In English and German, checks also find words with an ending: “fee” in “fees”."),
        required=False,
        choices=Suite.Language.choices,
        initial=lambda: get_language()[:2],
    )
    outside_id = forms.CharField(
        label=_("Ticket or conversation id (optional)"), required=False, max_length=MAX_ID
    )
    date = forms.DateField(label=_("When it happened (optional)"), required=False, widget=_Date)
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=lambda: [
            ("", gettext("Guess it")),
            *((name, f"{gettext(script)} ({name})") for script, names in ENCODINGS.items() for name in names),
        ],
    )
    as_transcripts = forms.BooleanField(required=False)
    expected_as_mentions = forms.BooleanField(required=False)
    no_header = forms.BooleanField(required=False)
    freeze = forms.BooleanField(required=False)
    add_as_new = forms.BooleanField(required=False)
    unmasked = forms.BooleanField(required=False)

    def __init__(self, *args: Any, escalations: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.escalations = escalations
        suite: Any = self.fields["suite"]
        suite.queryset = Suite.objects.active().order_by("name")
        if escalations:
            suite.required, suite.empty_label = True, None
        self.fields["pasted"].widget.attrs["placeholder"] = (
            gettext("User: What does my plan cost?\nAssistant: 19 € a month.")
            if escalations
            else gettext("Cells copied from Excel, with their headings, or a conversation")
        )

    @property
    def has_source(self) -> bool:
        return bool(self.files.get("files") or self.data.get("pasted", "").strip())

    def chosen_roles(self) -> dict[str, str]:
        """A column that the person has not touched sends no role, so the next file is detected afresh."""
        return {
            key.removeprefix(_COLUMN): role
            for key, role in self.data.items()
            if key.startswith(_COLUMN) and (role == "" or role in ROLES)
        }

    def reader(self) -> FileReader:
        data = self.cleaned_data
        as_transcripts = self.escalations or data["as_transcripts"]
        mentions, roles = data["expected_as_mentions"], self.chosen_roles()
        options = Options(as_transcripts, mentions, data["no_header"], roles, data["encoding"])
        return FileReader(
            options, language=lambda: data["suite"].language if data["suite"] else data["language"]
        )

    def uploads(self) -> list[Upload]:
        files: Any = self.files
        uploads = [Upload(storable(file.name), file.read(MAX_BYTES + 1)) for file in files.getlist("files")]
        if (pasted := self.cleaned_data["pasted"]).strip():
            uploads.append(Upload(gettext("Pasted text"), storable(pasted).encode()))
        return uploads

    def job(self, founds: list[Found], by: User) -> Import:
        data: Any = self.cleaned_data
        if self.escalations and any(found.terms for found in founds):
            raise FormatError(gettext("This file holds terms, which only an author can import."))
        self._label(founds)
        keep = self.data.getlist("keep")  # type: ignore[attr-defined]
        name = self._suite_name(founds)
        founds = founds + self._language(name, founds)
        return Import(name, founds, by, data["freeze"], not data["unmasked"], set(keep), data["add_as_new"])

    def _suite_name(self, founds: list[Found]) -> str:
        if suite := self.cleaned_data["suite"]:
            return suite.name
        # Whoever asks for a new suite must not land in one that is there.
        if Suite.objects.filter(name=(typed := self.cleaned_data["name"])).exists():
            cause = gettext(
                "There is already a suite “%(name)s”. Choose it, or give the new one another name."
            )
            raise FormatError(cause % {"name": typed})
        named = (found.case_file.suite.strip() for found in founds if found.case_file)
        return typed or Suite.objects.free_name(next(filter(None, named), gettext("Imported cases")))

    def _language(self, name: str, founds: list[Found]) -> list[Found]:
        """The language and reading of a new suite, as a file gives them. A case file has its own say."""
        language = self.cleaned_data["language"]
        if (
            not language
            or any(found.case_file for found in founds)
            or Suite.objects.filter(name=name).exists()
        ):
            return []
        return [Found("", case_file=CaseFile(convlab=1, language=language, reading="natural"))]

    def _label(self, founds: list[Found]) -> None:
        id, date = self.cleaned_data["outside_id"], self.cleaned_data["date"]
        if id and sum(len(found.transcripts) for found in founds) > 1:
            raise FormatError(gettext("An id is for one conversation, but here are several. Leave it empty."))
        moment = date and timezone.make_aware(datetime.combine(date, time(12))).astimezone(UTC)
        for found in founds:
            found.made_up_ids = found.made_up_ids and not id
            found.transcripts = [
                transcript.model_copy(
                    update={
                        "outside_id": id or transcript.outside_id,
                        "happened_at": transcript.happened_at or moment,
                    }
                )
                for transcript in found.transcripts
            ]
