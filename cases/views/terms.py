"""The terms page, and changing a term with a look at the cases first."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from cases.analysis.diff import term_differences
from cases.analysis.term_matches import try_sentence
from cases.forms.terms import GroupForm, TermForm
from cases.models import Suite
from cases.services.archived_suites import require_active
from cases.services.refreezing import Refreezing, change_terms_before, is_large
from cases.services.seen import Seen
from cases.services.term_impact import Impact, Listed, impact_of
from cases.services.terms import TermChange, frozen_with
from cases.views.common import notices, seen_by, seen_in, suite_page, tell_refrozen
from cases.views.suite_jobs import in_background
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.queue import enqueue
from convlab.jobs.task import Track, untracked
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
        return _ask(request, suite, title, change, _impact_if_quick(suite, change), term_seen=seen)
    try:
        if waiting := _apply(request, suite, change, _("Removed the term “%(name)s”.") % {"name": row.name}):
            return waiting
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
        if step not in ("keep", "refreeze"):
            impact = _impact_if_quick(suite, form.change)
            if not impact or impact.frozen.ids:
                return _ask(request, suite, title, form.change, impact, form=form, seen=Seen.of(suite))
        done = _("Saved “%(name)s”.") % {"name": form.cleaned_data["name"]}
        try:
            if waiting := _apply(request, suite, form.change, done):
                return waiting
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


def _impact_if_quick(suite: Suite, change: TermChange) -> Impact | None:
    return None if is_large(suite) else impact_of(suite, change)


def _ask(
    request: Request, suite: Suite, title: str, change: TermChange, impact: Impact | None, **more: object
) -> HttpResponse:
    context = {"suite": suite, "title": title, "change": change, "impact": impact, **more}
    context["differences"] = term_differences(change.old, change.new)
    if not impact:
        context["job"] = enqueue("cases.term_impact", suite.pk, request=request, change=_as_field(change))
    return render(request, "cases/impact.html", context)


def _apply(request: Request, suite: Suite, change: TermChange, done: str) -> HttpResponse | None:
    """Make the change now or, in a large suite, lead to the page of the job that makes it."""
    if is_large(suite):
        seen_by(request)  # What no page has sent is refused here, and not by the worker.
        return in_background(request, suite, "cases.change_terms", change=_as_field(change), done=done)
    wanted = change_terms_before(wanted_refreezing(suite, change, request.POST), suite, change, request.user)
    messages.success(request, done)
    if wanted.ids:
        tell_refrozen(request, wanted.carry_out(suite, request.user))
    return None


def wanted_refreezing(
    suite: Suite, change: TermChange, sent: QueryDict, track: Track = untracked
) -> Refreezing:
    """Cases that are behind for another reason, and that this person was not shown, stay as they are."""
    ids = impact_of(suite, change, track).frozen.ids if sent.get("step") == "refreeze" else []
    return Refreezing(ids=ids, seen=seen_in(sent))


def _as_field(change: TermChange) -> str:
    return TypeAdapter(TermChange).dump_json(change).decode()


def posted_change(sent: QueryDict) -> TermChange:
    return TypeAdapter(TermChange).validate_json(str(sent["change"]))
