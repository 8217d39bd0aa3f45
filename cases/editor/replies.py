"""The assistant's replies in a case's latest trial. The runs app hands them to the editor's page."""

from collections.abc import Mapping, Sequence

from cases.analysis.steps import Step
from cases.checks.base import Context, rules_among
from cases.checks.results import Result, check_reply, context_after
from cases.checks.retrieval import Retrieval, retrieval_of
from cases.checks.vocabulary import Vocabulary
from cases.filling import filled_checks, filled_turn
from cases.transcript import Exchange, variables_of
from cases.values import Text, Value
from cases.variables import filled


class TrialReply(Exchange):
    place: str
    error: Text = ""
    results: tuple[Result, ...] = ()
    retrieval: Retrieval | None = None


class TrialReplies(Value):
    turns: tuple[TrialReply, ...] = ()
    given: dict[Text, Text] = {}  # The variables that the case had then.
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
    context, variables = Context(vocabulary), variables_of(turns)
    for turn in turns:
        step = steps.get(turn.place)
        if not step or filled(step.turn.user, variables) != turn.user:
            break
        context = context_after(context, filled_turn(step.turn, variables))
        followed[turn.place] = _checked(turn, step, context, variables)
    return followed


def _checked(turn: TrialReply, step: Step, context: Context, variables: Mapping[str, str]) -> TrialReply:
    if not turn.reply:
        return turn
    checks = filled_checks(step.checks, variables)
    # The judge is not asked again, so a judged check has a result only if it had one then.
    judged = [result for result in turn.results if result.check in checks and any(result.check.properties())]
    results = (*check_reply(rules_among(checks), turn.reply, context), *judged)
    as_written = [
        result.model_copy(update={"check": step.checks[checks.index(result.check)]})
        if result.check in checks
        else result
        for result in results
    ]
    return turn.model_copy(
        update={"results": tuple(as_written), "retrieval": retrieval_of(results, turn.reply, context)}
    )
