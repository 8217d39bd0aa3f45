"""The page on which conversations that were derived from questions are accepted or skipped, one at a time."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from cases import script
from cases.forms.proposals import posted_proposal, term_groups
from cases.models import Suite
from cases.services import proposals
from cases.services.bulk import freeze_drafts
from cases.services.derived_cases import derived_in, with_changed_questions
from cases.services.seen import Seen
from cases.services.terms import TermChange, change_terms
from cases.views.common import notices, seen_by, suite_page, tell
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.queue import enqueue
from convlab.jobs.views import job_state
from convlab.web import params
from runs.services.trial_results import assistants, judge_of

_SKIPPED_SHOWN = 100


@suite_page
def proposals_page(request: Request, suite: Suite) -> HttpResponse:
    return _page(request, suite)


def _page(request: Request, suite: Suite, **more: Any) -> HttpResponse:
    derived, accepted = proposals.open_proposals(suite), list(derived_in(suite))
    drafts, questions = proposals.waiting_for_a_freeze(suite)
    context = {
        "left": len(derived.proposals),
        "accepted": len(accepted),
        "skipped": suite.skipped_proposals.count(),
        "drafts": len(drafts),
        "unfrozen_questions": len(questions),
        "freezing": Seen.of(suite, [*drafts, *questions]),
        "flagged": len(with_changed_questions(suite, accepted)),
        "unused": derived.skipped[:_SKIPPED_SHOWN],
        "unused_count": len(derived.skipped),
    }
    if derived.suggested:
        context["groups"] = term_groups(None, derived.suggested)
    elif derived.proposals:
        context |= _shown(request, suite, derived.proposals[0])
    return render(request, "library/proposals/page.html", notices(request, suite) | context | more)


def _shown(request: Request, suite: Suite, proposal: script.Case) -> dict[str, Any]:
    state = proposals.state_of(proposal)
    typed = request.POST.getlist("turn") if request.POST.get("proposal") == state else []
    rows = {row.key: row for row in suite.cases.filter(key__in=proposal.derived_from)}
    return {
        "proposal": proposal,
        "state": state,
        "turns": [
            (turn, typed[index] if index < len(typed) else turn.user)
            for index, turn in enumerate(proposal.turns)
        ],
        "sources": [(rows[key], rows[key].draft["turns"]) for key in proposal.derived_from],
        "assistants": assistants(),
        "chosen": request.session.get("trial_target"),
        "has_model": bool(judge_of(suite)),
    }


@require_POST
@requires(Role.AUTHOR)
def decide(request: Request, pk: int) -> HttpResponse:
    suite, decision = get_object_or_404(Suite, pk=pk), request.POST.get("decision")
    data = request.POST.copy()
    if decision == "skip":
        data.pop("turn", None)
    try:
        proposal = posted_proposal(suite, data)
    except ValidationError as refusal:
        return _page(request, suite, refusal=refusal.message)
    if decision == "skip":
        proposals.skip(suite, proposal, request.user)
    else:
        case = proposals.accept(suite, proposal, request.user)
        if decision == "open":
            return redirect(case)
    return redirect("proposals", pk)


@require_POST
@requires(Role.AUTHOR)
def try_it(request: Request, pk: int) -> HttpResponse:
    request.session["trial_target"] = params.number(request.POST, "target")
    return _job(request, pk, "runs.try_proposal")


@require_POST
@requires(Role.AUTHOR)
def ask_for_wording(request: Request, pk: int) -> HttpResponse:
    return _job(request, pk, "runs.reword_proposal")


def _job(request: Request, pk: int, task: str) -> HttpResponse:
    return job_state(request, enqueue(task, get_object_or_404(Suite, pk=pk).pk, request=request).pk)


@require_POST
@requires(Role.AUTHOR)
def freeze_accepted(request: Request, pk: int) -> HttpResponse:
    suite, seen = get_object_or_404(Suite, pk=pk), seen_by(request)
    tally = freeze_drafts(suite, list(seen.revisions) if seen else [], request.user, seen=seen)
    tell(request, tally, ngettext("Froze %(count)s case.", "Froze %(count)s cases.", tally.done))
    return redirect("proposals", pk)


@require_POST
@requires(Role.AUTHOR)
def bring_back(request: Request, pk: int) -> HttpResponse:
    proposals.bring_back_skipped(get_object_or_404(Suite, pk=pk), request.user)
    return redirect("proposals", pk)


@require_POST
@requires(Role.AUTHOR)
def add_terms(request: Request, pk: int) -> HttpResponse:
    suite, groups = get_object_or_404(Suite, pk=pk), term_groups(request.POST)
    if not groups.is_valid():
        return _page(request, suite, groups=groups)
    try:
        if not (terms := tuple(term for form in groups for term in form.terms())):
            raise ValidationError(_("Keep at least one group, or add terms of your own under “Terms”."))
        change_terms(suite, TermChange(new=terms), request.user)
    except ValidationError as refusal:
        return _page(request, suite, groups=groups, refusal=" ".join(refusal.messages))
    added = ngettext("Added %(count)s term.", "Added %(count)s terms.", len(terms))
    messages.success(request, added % {"count": len(terms)})
    return redirect("proposals", pk)
