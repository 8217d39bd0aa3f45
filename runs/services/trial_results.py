"""What the editor is told of the runs that played its case."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from cases.editor.replies import TrialReplies, TrialReply
from cases.models import Case, Suite
from cases.script import walk
from convlab.accounts.models import User
from runs.engine.scripted import wordings
from runs.models import Conversation, Run, RunCase, SuiteSettings, Target, Turn


@dataclass(frozen=True)
class WordingResult:
    conversation: Conversation
    said: str  # What it says differently; empty for the script as written.


def assistants() -> QuerySet[Target]:
    return Target.assistants().order_by("stand_in", "id")


def judge_of(suite: Suite) -> Target | None:
    """It is also the model that may suggest checks."""
    judge = SuiteSettings.of(suite).judge
    return judge if judge and not judge.archived_at else None


def latest_conversation(case: Case, user: User) -> Conversation | None:
    """The case as written, from this person's last trial or the last finished gate, whichever is newer."""
    # A trial with repeats is a reviewer's replay, which the editor must not stop by starting its own.
    own = Q(run__kind=Run.Kind.TRIAL, run__started_by=user, run__repeats=1)
    gated = Q(run__kind=Run.Kind.GATE) & ~Q(verdict="")
    held = RunCase.objects.filter(own | gated, case=case).order_by("-id").first()
    if not held:
        return None
    rows = held.conversations.filter(wording=0, purged_at=None).select_related("run__assistant__target")
    return rows.filter(pk=held.shown_id or 0).first() or rows.order_by("id").first()


def wordings_beside(conversation: Conversation) -> list[WordingResult]:
    """Each wording that the same run played, if there was more than one."""
    every = wordings(conversation.case_value())
    rows = Conversation.objects.filter(run_case=conversation.run_case_id, repeat=conversation.repeat)
    found = [WordingResult(row, "".join(every[row.wording].values())) for row in rows.order_by("wording")]
    return found if len(found) > 1 else []


def is_awaited(conversation: Conversation | None) -> bool:
    run = conversation and conversation.run
    return bool(run and run.kind == Run.Kind.TRIAL and not run.finished_at)


def replies_of(case: Case, conversation: Conversation | None) -> TrialReplies:
    turns = tuple(
        TrialReply(
            user=turn.user,
            reply=turn.reply and turn.reply.model_copy(update={"steps": (), "thinking": ""}),
            variables=turn.variables,
            place=turn.place,
            error=str(turn.error or ""),
            results=tuple(result for result in turn.results if any(result.check.properties())),
        )
        for turn in (conversation.played_turns() if conversation else ())
    )
    return TrialReplies(
        turns=turns,
        given=conversation.case_value().variables if conversation and turns else {},
        waiting=is_awaited(conversation),
        can_ask=assistants().exists(),
        can_suggest=bool(judge_of(case.suite)),
        taken=_taken(case),
    )


def _taken(case: Case) -> tuple[tuple[str, str], ...]:
    places = [place for place, _turn in walk(case.draft_value().turns) if "." in place]
    if not places:
        return ()
    turns = Turn.objects.filter(conversation__run_case__case=case, conversation__purged_at=None)
    pairs = turns.annotate(
        place=Cast(KT("data__place"), TextField()), said=Cast(KT("data__user"), TextField())
    )
    return tuple(sorted(pairs.filter(place__in=places).values_list("place", "said").distinct()))
