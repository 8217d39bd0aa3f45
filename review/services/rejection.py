"""Whether a promoted case's checks reject the recorded bad reply. Until they do, it cannot be frozen."""

from dataclasses import dataclass, replace
from enum import StrEnum

from django.utils.translation import gettext as _

from cases import script
from cases.analysis.problems import Problem
from cases.analysis.steps import Step, reads_text, steps
from cases.checks.base import Outcome
from cases.checks.results import Result, check_reply
from cases.filling import filled_checks
from cases.models import Case
from cases.resolve import vocabulary_of
from cases.transcript import Reply, variables_of
from cases.values import Verdict
from review.models import Opinion, Promotion
from review.services import opinions
from runs.models import SuiteSettings, TargetSnapshot

_PROMOTED = (Case.Origin.SIMULATED, Case.Origin.ESCALATION, Case.Origin.DIAGNOSIS)


class State(StrEnum):
    REJECTED = "rejected"
    CONSTRAINT_ONLY = "constraint_only"
    ACCEPTED = "accepted"
    NO_REPLY = "no_reply"
    NO_JUDGE = "no_judge"
    UNASKED = "unasked"
    ASKING = "asking"
    JUDGE_ERRED = "judge_erred"


@dataclass(frozen=True)
class Rejection:
    state: State
    step: Step
    reply: Reply
    results: tuple[Result, ...]  # Those that the editor cannot work out from the wrong example.
    judge: TargetSnapshot | None = None
    open_questions: tuple[str, ...] = ()

    @property
    def may_ask(self) -> bool:
        return self.state in (State.UNASKED, State.JUDGE_ERRED)

    @property
    def needs_judge(self) -> bool:
        return self.may_ask or self.state == State.ASKING

    def __str__(self) -> str:
        return {
            State.REJECTED: _("The checks reject the recorded reply."),
            State.CONSTRAINT_ONLY: _(
                "The constraint rejects the recorded reply. Now say what a right one must have."
            ),
            State.ACCEPTED: _("No check rejects the recorded reply yet. Say what a right reply must have."),
            State.NO_REPLY: no_reply(),
            State.NO_JUDGE: _(
                "Only a judged check could reject the recorded reply, but the suite has no judge."
            ),
            State.UNASKED: _("The judge must read the recorded reply before this case can be frozen."),
            State.ASKING: _("The judge is still reading the recorded reply."),
            State.JUDGE_ERRED: _("The judge gave no verdict on the recorded reply. Ask it again."),
        }[self.state]


def no_reply() -> str:
    return _(
        "This turn got no reply, so there is nothing to prove a case’s checks on. "
        "Pick a turn with a wrong reply, or record a real fault without a new case."
    )


def rejection(promotion: Promotion, value: script.Case) -> Rejection | None:
    """How a resolved script treats the recorded reply; None if it has no turns or the reply was purged."""
    if not value.turns or promotion.conversation.purged_at:
        return None
    played = promotion.conversation.played_turns()
    reply = played[promotion.turn - 1].reply
    if reply is None:  # Earlier versions let such a turn be promoted. Nearly any check rejects an empty text.
        return Rejection(State.NO_REPLY, _wrong_step(value, Reply()), Reply(), ())
    step = _wrong_step(value, reply)
    step = replace(step, checks=filled_checks(step.checks, value.variables | variables_of(played)))
    sentences = list(
        dict.fromkeys(sentence for check in step.checks for sentence in check.properties_for(reply))
    )
    judge = _judge(promotion) if sentences else None
    asked = opinions.about(promotion.conversation_id, promotion.turn, judge) if judge else {}
    judged = {text: _outcome(opinion) for text, opinion in asked.items() if opinion.verdict}
    results = check_reply(step.checks, reply, replace(step.context, judged=judged))
    unclear = tuple(
        sentence
        for sentence in sentences
        if sentence not in judged or judged[sentence].verdict == Verdict.ERROR
    )
    if any(result.verdict == Verdict.FAIL for result in results):
        state = State.REJECTED if any(value.checks()) else State.CONSTRAINT_ONLY
    elif not unclear:
        state = State.ACCEPTED
    elif not judge:
        state = State.NO_JUDGE
    elif any(sentence not in asked for sentence in unclear):
        state = State.UNASKED
    else:
        state = State.JUDGE_ERRED if all(sentence in judged for sentence in unclear) else State.ASKING
    beyond_text = (result for result in results if not reads_text(result.check))
    shown = tuple(
        result
        for result in beyond_text
        if all(sentence in judged for sentence in result.check.properties_for(reply))
    )
    return Rejection(state, step, reply, shown, judge, unclear)


def ask_judge(promotion: Promotion, found: Rejection) -> None:
    """Have a worker put the open questions to the suite's judge."""
    if found.judge and found.may_ask:
        where = (promotion.conversation, promotion.turn)
        replies = [opinions.judged_reply(*where, sentence).pk for sentence in found.open_questions]
        opinions.request(found.judge, replies, urgent=True)


def guard(case: Case, value: script.Case) -> list[Problem]:
    """Runs for every freeze. Later versions are free once an author has removed the wrong example."""
    promotion = Promotion.objects.filter(case=case.pk).first() if case.origin in _PROMOTED else None
    found = promotion and rejection(promotion, value)
    if not found or found.state == State.REJECTED:
        return []
    if case.current and not _keeps(found.step, found.reply):
        return []
    return [Problem(found.step.place, str(found))]


def _wrong_step(value: script.Case, reply: Reply) -> Step:
    """The turn that keeps the reply as a wrong example, wherever editing has moved it; else the last."""
    by_place = steps(value, vocabulary_of(value))
    holding = [step for step in by_place.values() if _keeps(step, reply)]
    return holding[-1] if holding else by_place[str(len(value.turns))]


def _keeps(step: Step, reply: Reply) -> bool:
    """A browser's text box changes line ends, so white space does not count."""
    return any(example.split() == reply.text.split() for example in step.turn.examples.wrong)


def _judge(promotion: Promotion) -> TargetSnapshot | None:
    target = SuiteSettings.of(promotion.conversation.suite).judge
    return target.snapshot() if target and not target.archived_at else None


def _outcome(opinion: Opinion) -> Outcome:
    return Outcome(verdict=Verdict(opinion.verdict), reason=opinion.explanation or opinions.PURGED())
