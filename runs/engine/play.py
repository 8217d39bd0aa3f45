"""The one conversation loop: ask the user, ask the target, check, hand the turn to the caller."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from cases.checks.base import Check, Context
from cases.checks.limits import MaxSeconds
from cases.checks.results import context_after
from cases.checks.retrieval import retrieval_of
from cases.checks.vocabulary import Vocabulary
from cases.script import Turn
from cases.transcript import NO_USAGE, Usage
from cases.values import storable_data
from runs.engine.beside import Beside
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
    usage: Usage = NO_USAGE
    goal: tuple[Check, ...] = ()  # Tested too, but a later reply may be the one to pass them.
    plain: bool = False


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
    judge_beside: bool = False,
    history: Sequence[PlayedTurn] = (),
    on_turn: Callable[[PlayedTurn], Awaitable[None]] | None = None,
    on_down: Callable[[TargetError], None] | None = None,
) -> Played:
    """Play a conversation to its end, from the start or from the turns that were already played.

    `variables` are the session's. They change if it has to be opened anew for the first message.
    With `judge_beside`, a reply is judged while the next turn is on its way. That is for a user who reads no
    results, and a caller who decides nothing about that turn by what the judge has cost.
    """
    turns = list(history)
    context = Context(user.vocabulary)
    for turn in turns:
        context = context_after(context, Turn(user=turn.user, sets=turn.sets, clears=turn.clears))

    async def conclude(index: int, cue: Cue, checks: Sequence[Check], context: Context) -> None:
        turns[index] = await _checked(turns[: index + 1], cue, checks, context, judge)
        if on_turn:
            await on_turn(turns[index])

    with Beside(enabled=judge_beside and judge is not None) as checking:
        while not (turns and turns[-1].error):
            if variables:
                user.learn(variables)
            cue = await user.next_turn(turns)
            if isinstance(cue, Ending):
                await checking.finish()
                return await _ended(cue, turns, user.overall, context, judge)
            context = context_after(context, cue.turn)
            checks = (*cue.goal, *cue.turn.expect, *user.always)
            if judge and _is_timed(checks):  # The judge may share the assistant's server, and slow it down.
                await checking.finish()
            turn, down = await _sent(cue, session, turns, context)
            await checking.finish()  # So turns are handed over in order, and a stop loses two at most.
            if down and on_down:
                on_down(down)
            if variables and not turns:
                turn = turn.model_copy(update={"variables": storable_data(dict(variables))})
            turns.append(turn)
            await checking.start(conclude(len(turns) - 1, cue, checks, context))
        await checking.finish()
    return Played(turns=tuple(turns), ending=Ending(ended=Ended.TARGET_ERROR, reason=turns[-1].error))


async def _sent(
    cue: Cue, session: Session, turns: Sequence[PlayedTurn], context: Context
) -> tuple[PlayedTurn, TargetError | None]:
    """The next turn with its reply or error, and that error if the target is down."""
    turn = _asked(cue, len(turns) + 1, context)
    try:
        reply = await session.send(turns, cue.turn.user, cue.turn.tool_results)
    except TargetError as error:
        failed = turn.model_copy(update={"error": error.reason, "overhead": cue.usage + error.usage})
        return failed, error if error.down else None
    return turn.model_copy(update={"reply": reply}), None


async def _checked(
    turns: Sequence[PlayedTurn], cue: Cue, checks: Sequence[Check], context: Context, judge: Judge | None
) -> PlayedTurn:
    """The last of the turns, with its results."""
    turn = turns[-1]
    if turn.reply is None:
        return turn
    tested, usage = await check_turn(checks, turns, context, judge)
    goal, results = tested[: len(cue.goal)], tested[len(cue.goal) :]
    found = {"goal": goal, "results": results, "retrieval": retrieval_of(results, turn.reply, context)}
    return turn.model_copy(update={**found, "overhead": cue.usage + usage})


async def _ended(
    ending: Ending,
    turns: Sequence[PlayedTurn],
    checks: Sequence[Check],
    context: Context,
    judge: Judge | None,
) -> Played:
    if ending.ended not in _COMPLETE or not checks:
        return Played(turns=tuple(turns), ending=ending)
    overall, usage = await check_overall(checks, turns, context, judge)
    ending = Ending(ended=ending.ended, usage=ending.usage + usage)
    return Played(turns=tuple(turns), ending=ending, overall=overall)


def _is_timed(checks: Sequence[Check]) -> bool:
    return any(isinstance(leaf, MaxSeconds) for check in checks for leaf in check.leaves())


def _asked(cue: Cue, number: int, context: Context) -> PlayedTurn:
    return PlayedTurn(
        number=number,
        user=cue.turn.user,
        place=cue.place,
        sets=cue.turn.sets,
        clears=cue.turn.clears,
        standing=context.standing,
        last=cue.last,
        plain=cue.plain,
        overhead=cue.usage,
    )
