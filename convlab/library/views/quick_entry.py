"""The page for entering many single questions."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRedirect

from cases.models import Suite
from cases.script import MAX_ID
from cases.services.archived_suites import require_active
from cases.services.bulk import freeze_drafts
from cases.views.common import tell
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.library.quick_entry import Question, add_questions, read_questions

_MOST_LINES = 2000


class _QuestionsForm(forms.Form):
    text = forms.CharField(
        label=_("Questions, one on each line"),
        strip=False,
        widget=forms.Textarea({"rows": 12, "autofocus": True}),
    )
    tag = forms.CharField(
        label=_("Tag for all of them"), help_text=_("Optional."), required=False, max_length=MAX_ID
    )
    freeze = forms.BooleanField(
        label=_("Freeze those that have a check, so that the next gate run plays them"),
        required=False,
        initial=True,
    )

    def __init__(self, data: QueryDict | None, suite: Suite) -> None:
        super().__init__(data)
        self._suite = suite
        self.questions: list[Question] = []

    def clean_tag(self) -> str:
        return " ".join(self.cleaned_data["tag"].split())

    def clean_text(self) -> str:
        text = self.cleaned_data["text"]
        if len(text.strip().splitlines()) > _MOST_LINES:
            message = gettext("These are more than %(limit)s lines. Import them as a spreadsheet instead.")
            raise ValidationError(message % {"limit": _MOST_LINES})
        self.questions = read_questions(self._suite, text)
        line = gettext("Line %(number)s: %(problem)s")
        if found := [
            line % {"number": question.line, "problem": question.problem}
            for question in self.questions
            if question.problem
        ]:
            raise ValidationError(found[:10])
        return text


@requires(Role.AUTHOR)
def quick_entry(request: Request, pk: int) -> HttpResponse:
    suite = get_object_or_404(Suite, pk=pk)
    require_active(pk)
    form = _QuestionsForm(request.POST or None, suite)
    previewing = request.htmx.target == "quick-preview"
    if form.is_valid() and not previewing:
        _add(request, suite, form)
        url = reverse("cases", query={"suite": pk, "order": "newest"})
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    template = "library/quick.html#preview" if previewing else "library/quick.html"
    return render(request, template, {"suite": suite, "form": form})


def _add(request: Request, suite: Suite, form: _QuestionsForm) -> None:
    typed = form.cleaned_data
    added = add_questions(suite, typed["text"], [typed["tag"]] if typed["tag"] else [], request.user)
    said = [
        ngettext("Added %(count)s question.", "Added %(count)s questions.", len(added))
        % {"count": len(added)}
    ]
    if known := len(form.questions) - len(added):
        there = ngettext("%(count)s was already there.", "%(count)s were already there.", known)
        said.append(there % {"count": known})
    messages.success(request, " ".join(said))
    checked = [case.pk for case in added if any(case.draft_value().checks())]
    if typed["freeze"] and checked:
        tally = freeze_drafts(suite, checked, request.user)
        tell(request, tally, ngettext("Froze %(count)s case.", "Froze %(count)s cases.", tally.done))
