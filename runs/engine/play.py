"""The one conversation loop: ask the user, ask the target, check, hand the turn to the caller."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from cases.checks.base import Check, Context
from cases.checks.results import context_after
from cases.checks.retrieval import retrieval_of
from cases.checks.vocabulary import Vocabulary
from cases.script import Turn
from cases.transcript import Usage
from cases.values import storable_data
from runs.engine.checking import Judge, check_overall, check_turn
from runs.engine.played import Ended, Ending, Played, PlayedTurn
from runs.targets.base import Session, TargetError

_COMPLETE = (Ended.SCRIPT_END, Ended.USER_DONE, Ended.TURN_LIMIT)


@dataclass(frozen=True, slots=True)
class Cue:
    """The user's next turn, with what its reply is held to."""

    turn: Turn
    place: str = ""
    last: bool = False
    usage: Usage = field(default_factory=Usage)
    goal: tuple[Check, ...] = ()  # Tested too, but a later reply may be the one to pass them.


class UserSide(Protocol):
    """A script or a simulator. It goes by the history alone, so that any worker can resume it."""

    vocabulary: Vocabulary
    variables: dict[str, str]  # The script's own.

    @property
    def always(self) -> Sequence[Check]: ...

    @property
    def overall(self) -> Sequence[Check]: ...

    def learn(self, variables: Mapping[str, str]) -> None:
        """Fill these in from now on: its own, and those that the assistant's server added."""

    async def next_turn(self, history: Sequence[PlayedTurn]) -> Cue | Ending: ...


async def play(
    user: UserSide,
    session: Session,
    *,
    variables: Mapping[str, str] | None = None,
    judge: Judge | None = None,
    history: Sequence[PlayedTurn] = (),
    on_turn: Callable[[PlayedTurn], Awaitable[None]] | None = None,
    on_down: Callable[[TargetError], None] | None = None,
) -> Played:
    """Play a conversation to its end, from the start or from the turns that were already played.

    `variables` are the session's. They change if it has to be opened anew for the first message.
    """
    turns = list(history)
    context = Context(user.vocabulary)
    for turn in turns:
        context = context_after(context, Turn(user=turn.user, sets=turn.sets, clears=turn.clears))

    while not (turns and turns[-1].error):
        if variables:
            user.learn(variables)
        cue = await user.next_turn(turns)
        if isinstance(cue, Ending):
            if cue.ended not in _COMPLETE or not user.overall:
                return Played(turns=tuple(turns), ending=cue)
            overall, usage = await check_overall(user.overall, turns, context, judge)
            ending = Ending(ended=cue.ended, usage=cue.usage + usage)
            return Played(turns=tuple(turns), ending=ending, overall=overall)
        context = context_after(context, cue.turn)
        turn = _asked(cue, len(turns) + 1, context)
        try:
            reply = await session.send(turns, cue.turn.user, cue.turn.tool_results)
        except TargetError as error:
            turn = turn.model_copy(update={"error": error.reason, "overhead": cue.usage + error.usage})
            if error.down and on_down:
                on_down(error)
        else:
            turn = turn.model_copy(update={"reply": reply})
            checks = (*cue.goal, *cue.turn.expect, *user.always)
            tested, usage = await check_turn(checks, [*turns, turn], context, judge)
            goal, results = tested[: len(cue.goal)], tested[len(cue.goal) :]
            found = {"goal": goal, "results": results, "retrieval": retrieval_of(results, reply, context)}
            turn = turn.model_copy(update={**found, "overhead": cue.usage + usage})
        if variables and not turns:
            turn = turn.model_copy(update={"variables": storable_data(dict(variables))})
        turns.append(turn)
        if on_turn:
            await on_turn(turn)
    return Played(turns=tuple(turns), ending=Ending(ended=Ended.TARGET_ERROR, reason=turns[-1].error))


def _asked(cue: Cue, number: int, context: Context) -> PlayedTurn:
    return PlayedTurn(
        number=number,
        user=cue.turn.user,
        place=cue.place,
        sets=cue.turn.sets,
        clears=cue.turn.clears,
        standing=context.standing,
        last=cue.last,
        overhead=cue.usage,
    )
