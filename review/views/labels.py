"""Marking a judge's verdicts right or wrong, and labelling without seeing them."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.web import params
from review.models import Label
from review.services import judge_agreement, labels
from runs.models import Conversation, TargetSnapshot

_ANSWERS = {"yes": True, "no": False, "none": None}


def marks(request: Request, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    rulings = labels.rulings(conversation)
    if not rulings:
        return HttpResponse()
    given = labels.labels_on(conversation)
    rows = [
        {
            "ruling": ruling,
            "mine": next((label for label in given.get(ruling.key, ()) if label.by == request.user), None),
            "others": [label for label in given.get(ruling.key, ()) if label.by != request.user],
        }
        for ruling in rulings
    ]
    return render(request, "review/marks.html", {"conversation": conversation, "rows": rows})


@require_POST
@requires(Role.REVIEWER)
def mark(request: Request, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    key, answer = params.text(request.POST, "ruling"), params.text(request.POST, "holds")
    ruling = next((ruling for ruling in labels.rulings(conversation) if ruling.key == key), None)
    if ruling is None or conversation.run is None or answer not in _ANSWERS:
        raise Http404
    unseen = "blind" in request.POST
    labels.label(ruling, request.user, _ANSWERS[answer], blind=unseen)
    return redirect("judge_blind", conversation.run.judge_id) if unseen else marks(request, pk)


@requires(Role.REVIEWER)
def blind(request: Request, pk: int) -> HttpResponse:
    judge = get_object_or_404(TargetSnapshot, pk=pk)
    ruling = labels.draw_blind(judge, request.user)
    played = ruling.conversation.played_turns()[: ruling.turn.number] if ruling else []
    own = Label.objects.filter(by=request.user, blind=True, reply__conversation__run__judge=judge)
    last = own.select_related("reply").order_by("id").last()
    context = {
        "judge": judge,
        "ruling": ruling,
        "turns": [turn.model_copy(update={"results": (), "goal": ()}) for turn in played],
        "count": own.count(),
        "enough": judge_agreement.ENOUGH,
        "last": last,
    }
    return render(request, "review/blind.html", context)
