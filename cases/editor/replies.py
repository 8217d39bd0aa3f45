"""The assistant's replies in a case's latest trial. The runs app hands them to the editor's page."""

from collections.abc import Mapping, Sequence

from cases.analysis.steps import Step
from cases.checks.base import Context, rules_among
from cases.checks.results import Result, check_reply, context_after
from cases.checks.vocabulary import Vocabulary
from cases.transcript import Exchange
from cases.values import Text, Value


class TrialReply(Exchange):
    place: str
    error: Text = ""
    results: tuple[Result, ...] = ()


class TrialReplies(Value):
    turns: tuple[TrialReply, ...] = ()
    waiting: bool = False  # More replies are on their way.
    can_ask: bool = False  # There is an assistant to talk to.
    can_suggest: bool = False  # There is a model to suggest checks.
    # The place and words of each turn that a run has played inside a branch; None until that is known.
    taken: tuple[tuple[str, Text], ...] | None = None


def follow(
    turns: Sequence[TrialReply], steps: Mapping[str, Step], vocabulary: Vocabulary
) -> dict[str, TrialReply]:
    """The replies by place, as far as the draft still says what they answered, held to its rules of today."""
    followed = {}
    context = Context(vocabulary)
    for turn in turns:
        step = steps.get(turn.place)
        if not step or step.turn.user != turn.user:
            break
        context = context_after(context, step.turn)
        # The judge is not asked again, so a judged check has a result only if it had one then.
        judged = [
            result
            for result in turn.results
            if result.check in step.checks and any(result.check.properties())
        ]
        results = check_reply(rules_among(step.checks), turn.reply, context) if turn.reply else ()
        followed[turn.place] = turn.model_copy(update={"results": (*results, *judged)})
    return followed
