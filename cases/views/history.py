"""A case's versions: what each changed, going back to one, and refreezing."""

from dataclasses import dataclass

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cases import events
from cases.analysis.diff import Difference, differences
from cases.models import Case, Suite, Version
from cases.services.bulk import refreeze
from cases.services.drafts import DraftConflict, save_draft
from cases.services.outdated_versions import written_today
from cases.services.refreezing import Refreezing
from cases.services.seen import Seen
from cases.services.versions import in_suite
from cases.views.common import seen_by, tell_refrozen
from cases.views.suite_jobs import refreeze_for
from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from convlab.web.paging import page_of


@dataclass(frozen=True)
class _HistoryEntry:
    version: Version
    changes: list[Difference]
    is_the_draft: bool


def history(request: Request, pk: int) -> HttpResponse:
    case = get_object_or_404(Case.objects.select_related("suite", "current", "updated_by"), pk=pk)
    page = page_of(request, case.versions.select_related("author").order_by("-number"), 20)
    draft, entries = case.draft_value(), []
    if page.rows:
        before = [*page.rows[1:], case.versions.filter(number=page.rows[-1].number - 1).first()]
        entries = [
            _HistoryEntry(
                version,
                differences(older.value() if older else None, version.value()),
                written_today(case, version) == draft,
            )
            for version, older in zip(page.rows, before, strict=True)
        ]
    context = {
        "case": case,
        "page": page,
        "entries": entries,
        "refused": request.session.pop("refused", None),
    }
    if case.current:
        frozen = written_today(case, case.current)
        context["draft_changes"] = differences(frozen, draft) if case.changed else []
        if case.behind:
            context["seen"] = Seen.of(case.suite)
            context["term_changes"] = differences(case.current.value(), in_suite(case.suite, frozen))
    return render(request, "cases/history.html", context)


@require_POST
@requires(Role.AUTHOR)
@transaction.atomic
def restore(request: Request, pk: int, number: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    version = get_object_or_404(case.versions, number=number)
    if case.archived_at:
        messages.error(request, _("This case is archived. Bring it back first."))
        return redirect("case_history", pk)
    seen = params.number(request.POST, "revision") or 0
    try:
        save_draft(case, written_today(case, version), request.user, revision=seen)
    except DraftConflict:
        messages.error(
            request, _("The draft was changed meanwhile, so nothing was restored. Please look at it again.")
        )
        return redirect("case_history", pk)
    audit.record(request.user, events.RESTORED(case=case.key, number=number), case)
    done = _("The draft is now what version %(number)s was. Gate runs play it once it is frozen.")
    messages.success(request, done % {"number": number})
    return redirect(case)


@require_POST
@requires(Role.AUTHOR)
def refreeze_case(request: Request, pk: int) -> HttpResponse:
    tell_refrozen(request, refreeze(get_object_or_404(Suite, cases=pk), [pk], request.user, seen_by(request)))
    return redirect("case_history", pk)


@require_POST
@requires(Role.AUTHOR)
def refreeze_suite(request: Request, pk: int) -> HttpResponse:
    suite = get_object_or_404(Suite, pk=pk)
    ids = list(suite.cases.filter(archived_at=None, behind=True).values_list("pk", flat=True))
    waiting = refreeze_for(request, suite, Refreezing(ids=ids, seen=seen_by(request)))
    return waiting or redirect(reverse("cases", query={"suite": pk}))
