"""The terms page, and changing a term with a look at the cases first."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from cases.analysis.term_matches import try_sentence
from cases.forms.terms import GroupForm, TermForm
from cases.models import Suite
from cases.services.archived_suites import require_active
from cases.services.bulk import refreeze
from cases.services.seen import Seen
from cases.services.term_impact import Impact, Listed, impact_of
from cases.services.terms import TermChange, change_terms, frozen_with
from cases.views.common import notices, seen_by, suite_page, tell_refrozen
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from convlab.web.form_base import digest, merged_form


@suite_page
def terms_page(request: Request, suite: Suite) -> HttpResponse:
    rows = list(suite.terms.all())
    sentence = params.text(request.GET, "sentence")[:2000]
    tried = try_sentence(sentence, tuple(row.value() for row in rows), suite) if sentence else None
    context = {"suite": suite, "sentence": sentence, "tried": tried}
    if request.htmx:
        return render(request, "cases/terms.html#tried", context)
    groups: dict[str, list[Any]] = {row.group: [] for row in sorted(rows, key=lambda row: not row.group)}
    for row in rows:
        groups[row.group].append(row)
    context |= notices(request, suite) | {"groups": list(groups.items())}
    return render(request, "cases/terms.html", context)


@requires(Role.AUTHOR)
def edit_term(request: Request, pk: int, term_pk: int | None = None) -> HttpResponse:
    suite = _active_suite(pk)
    row = get_object_or_404(suite.terms, pk=term_pk) if term_pk else None
    terms, data = suite.term_values(), request.POST or None
    if row is None:
        form = TermForm(data, terms, initial={"group": params.text(request.GET, "group")})
        return _edit(request, suite, form, _("New term"), [], {})
    form = merged_form(lambda sent: TermForm(sent, terms, row.value()), data)
    return _edit(request, suite, form, _("Change “%(name)s”") % {"name": row.name}, [row.name], {"row": row})


@requires(Role.AUTHOR)
def rename_group(request: Request, pk: int) -> HttpResponse:
    suite, group = _active_suite(pk), request.GET.get("group", "")
    terms = suite.term_values()
    if not (members := [term.name for term in terms if group and term.group == group]):
        raise Http404
    form = GroupForm(request.POST or None, terms, group)
    return _edit(request, suite, form, _("Rename the group “%(name)s”") % {"name": group}, members, {})


@requires(Role.AUTHOR)
def remove_term(request: Request, pk: int, term_pk: int) -> HttpResponse:
    suite = _active_suite(pk)
    row = get_object_or_404(suite.terms, pk=term_pk)
    change = TermChange(old=(row.value(),))
    seen = digest(row.value())
    if request.POST.get("term", seen) != seen:
        messages.warning(request, _("Someone has changed these terms meanwhile. Please look at them again."))
        return redirect("term_remove", suite.pk, row.pk)
    if request.method != "POST":
        title = _("Remove “%(name)s”") % {"name": row.name}
        return _ask(request, suite, title, impact_of(suite, change), term_seen=seen)
    try:
        _apply(request, suite, change, _("Removed the term “%(name)s”.") % {"name": row.name})
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("terms", suite.pk)


def _active_suite(pk: int) -> Suite:
    require_active(pk)
    return get_object_or_404(Suite, pk=pk)


def _edit(
    request: Request,
    suite: Suite,
    form: TermForm | GroupForm,
    title: str,
    names: list[str],
    extra: dict[str, Any],
) -> HttpResponse:
    step = request.POST.get("step")
    if form.is_valid() and step != "back":
        if step not in ("keep", "refreeze") and (impact := impact_of(suite, form.change)).frozen.ids:
            return _ask(request, suite, title, impact, form=form, seen=Seen.of(suite))
        try:
            _apply(request, suite, form.change, _("Saved “%(name)s”.") % {"name": form.cleaned_data["name"]})
        except ValidationError as error:
            form.add_error(None, error)
        else:
            if "another" in request.POST:
                return redirect(f"{request.path}?{urlencode({'group': form.cleaned_data.get('group', '')})}")
            return redirect("terms", suite.pk)
    context = {
        "suite": suite,
        "form": form,
        "title": title,
        "groups": sorted({term.group for term in suite.term_values()} - {""}),
        "users": Listed.of(frozen_with(suite, names)) if names else None,
    }
    return render(request, "cases/term.html", context | extra)


def _ask(request: Request, suite: Suite, title: str, impact: Impact, **more: object) -> HttpResponse:
    return render(request, "cases/impact.html", {"suite": suite, "title": title, "impact": impact, **more})


def _apply(request: Request, suite: Suite, change: TermChange, done: str) -> None:
    # Cases that are behind for another reason, and that this person was not shown, stay as they are.
    wanted = impact_of(suite, change).frozen.ids if request.POST.get("step") == "refreeze" else []
    seen, before = seen_by(request), suite.defaults()
    change_terms(suite, change, request.user)
    messages.success(request, done)
    if wanted:
        suite.refresh_from_db()
        seen = seen and seen.with_own_change(before, suite.defaults())
        tell_refrozen(request, refreeze(suite, wanted, request.user, seen))
