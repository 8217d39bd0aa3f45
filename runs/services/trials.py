"""Starting the trial runs behind the editor's chat and its "Try it"."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from cases import script
from cases.analysis.problems import problems
from cases.checks.base import Context, rules_among
from cases.checks.results import check_reply, context_after
from cases.checks.retrieval import retrieval_of
from cases.filling import filled_checks, filled_turn
from cases.models import Case
from cases.services.versions import in_suite
from cases.transcript import variables_of
from convlab.accounts.models import User
from runs.engine.played import PlayedTurn
from runs.engine.scripted import ScriptedUser
from runs.models import Conversation, Run, Target
from runs.services.start_run import CannotStart, new_run, start_trial


def try_draft(case: Case, target: Target, by: User) -> Run:
    """Play the draft from its start, in every wording."""
    draft = _playable(case, case.draft_value())
    run = new_run(case.suite, Run.Kind.TRIAL, target, by)
    if draft.needs_judge and not run.judge:
        raise CannotStart(_("This case cannot be tried without a judge."))
    return start_trial(run, case, draft)


def chat_on(case: Case, target: Target, by: User, earlier: Conversation | None) -> Run:
    """Get the replies that are missing. What this assistant said to the same turns stands."""
    draft = case.draft_value()
    plain = draft.model_copy(update={"turns": _plain(draft.turns), "overall": ()})
    value = _playable(case, plain)
    value = value.model_copy(update={"always": rules_among(value.always)})
    run = new_run(case.suite, Run.Kind.TRIAL, target, by)
    same = earlier and earlier.run and earlier.run.assistant_id == run.assistant_id and not earlier.wording
    return start_trial(run, case, value, _still_holding(value, earlier) if earlier and same else ())


def _playable(case: Case, draft: script.Case) -> script.Case:
    terms = case.suite.term_values()
    resolved = in_suite(case.suite, draft, terms)
    if not resolved.turns:
        raise CannotStart(_("Write the user’s first message, then try it."))
    # A draft may be played before it has a check.
    checked = any(check.decides for check in resolved.checks())
    found = [problem for problem in problems(resolved, terms) if problem.place or checked]
    if found:
        raise CannotStart(" ".join(map(str, found)))
    return resolved


def _plain(turns: Sequence[script.Turn]) -> tuple[script.Turn, ...]:
    """The turns without other wordings and judged checks, which a chat need not wait or pay for."""
    return tuple(
        turn.model_copy(
            update={
                "also_said": (),
                "expect": rules_among(turn.expect),
                "branches": tuple(
                    branch.model_copy(update={"turns": _plain(branch.turns)})
                    for branch in turn.branches
                    if all(turn.user.strip() for turn in branch.turns)
                ),
            }
        )
        for turn in turns
    )


def _still_holding(value: script.Case, earlier: Conversation) -> list[PlayedTurn]:
    """The earlier turns that the script would play the same way, checked as it now asks."""
    user, turns = ScriptedUser(value), earlier.played_turns()
    if earlier.case_value().variables != value.variables:
        return []
    variables = variables_of(turns)
    tools = {place: turn.tool_results for place, turn in script.walk(earlier.case_value().turns)}
    context = Context(user.vocabulary)
    holding = []
    for cue, turn in zip(user.cues(turns), turns, strict=False):
        said = filled_turn(cue.turn, variables)
        now = (cue.place, said.user, cue.turn.tool_results)
        if not turn.reply or now != (turn.place, turn.user, tools.get(turn.place)):
            break
        context = context_after(context, said)
        results = check_reply((*said.expect, *filled_checks(value.always, variables)), turn.reply, context)
        held = {"sets": cue.turn.sets, "clears": cue.turn.clears, "standing": context.standing}
        holding.append(
            turn.model_copy(
                update={**held, "results": results, "retrieval": retrieval_of(results, turn.reply, context)}
            )
        )
    return holding
