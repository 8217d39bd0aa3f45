"""What the page of a correction shows before it can be saved. A job works it out."""

from collections.abc import Callable
from itertools import islice

from django.http import QueryDict
from django.template.loader import render_to_string

from cases.analysis.diff import differences
from cases.models import Case
from convlab.web import params
from runs.forms.corrections import FINE, CorrectionForm
from runs.models import Conversation
from runs.services.corrections.flips import flips_of
from runs.services.corrections.plan import plan_of
from runs.services.corrections.subject import CannotCorrect, subject_of

_TEMPLATE = "runs/corrections/preview.html"
_MOST_OBJECTIONS = 10


def preview_html(
    conversation: Conversation, number: int, data: QueryDict, report: Callable[[int, int], None]
) -> str:
    intent = params.text(data, "intent")
    try:
        subject = subject_of(conversation, number)
        plan = plan_of(subject, CorrectionForm(subject, intent, data).correction())
    except CannotCorrect as refusal:
        return render_to_string(_TEMPLATE, {"refusal": str(refusal)})
    flips, answer = flips_of(plan, report), subject.answer.under(plan.changed.resolved)
    objections = list(islice(plan.objections(), _MOST_OBJECTIONS))
    replies, examples = list(flips.replies.values()), flips.examples[:_MOST_OBJECTIONS]
    ids = [*(flip.case_id for flip in replies), *(flip.case_id for flip in examples), *dict(objections)]
    cases = Case.objects.only("title", "key").in_bulk(ids)
    context = {
        "plan": plan,
        "row": subject.row,
        "may_check_again": subject.frozen and conversation.run and conversation.run.finished_at,
        "verdict": "" if plan.correction.right is None and intent != FINE else answer.verdict,
        "differences": differences(plan.own.before, plan.own.after),
        "flips": flips,
        "replies": [(cases[flip.case_id], flip) for flip in replies],
        "examples": [(cases[flip.case_id], flip) for flip in examples],
        "objections": [(cases[pk], text) for pk, text in objections],
    }
    return render_to_string(_TEMPLATE, context)
