"""Holding a reply, or a whole conversation, to its checks, and asking the judge what they need to know."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from cases.checks.base import Check, Context, Outcome
from cases.checks.results import Result, as_one_reply, constraints_of, result_of
from cases.transcript import NO_USAGE, Exchange, Reply, Usage

_Ask = Callable[[str], Awaitable[tuple[Outcome, Usage]]]


class Judge(Protocol):
    failing: bool  # Known to judge badly. It still answers judged checks, but settles no doubt.

    async def ask(
        self, sentence: str, conversation: Sequence[Exchange], *, whole: bool = False
    ) -> tuple[Outcome, Usage]:
        """Whether the last reply, or the whole conversation, has this property.

        A judge's own faults are outcomes, not exceptions.
        """


async def check_turn(
    checks: Sequence[Check], conversation: Sequence[Exchange], context: Context, judge: Judge | None
) -> tuple[tuple[Result, ...], Usage]:
    """The results of the last reply's checks and standing constraints, and what the judge cost."""
    reply = conversation[-1].reply
    assert reply
    ask = (lambda sentence: judge.ask(sentence, conversation)) if judge else None
    return await _check((*checks, *constraints_of(context)), reply, context, ask, judge)


async def check_overall(
    checks: Sequence[Check], conversation: Sequence[Exchange], context: Context, judge: Judge | None
) -> tuple[tuple[Result, ...], Usage]:
    """The same for a case's `overall`. `context` is that of the last reply."""
    reply = as_one_reply([exchange.reply for exchange in conversation if exchange.reply])
    ask = (lambda sentence: judge.ask(sentence, conversation, whole=True)) if judge else None
    return await _check(checks, reply, replace(context, allows=()), ask, judge)


async def _check(
    checks: Sequence[Check], reply: Reply, context: Context, ask: _Ask | None, judge: Judge | None
) -> tuple[tuple[Result, ...], Usage]:
    judged, usage = await _answers(
        ask, (sentence for check in checks for sentence in check.properties_for(reply))
    )
    context = replace(context, judged=judged)
    results = tuple(result_of(check, reply, context) for check in checks)
    settled, more = await _settled(None if judge and judge.failing else ask, results)
    if settled:
        context = replace(context, judged=judged | settled)
        results = tuple(result_of(check, reply, context) for check in checks)
    if notes := next((outcome.notes for outcome in (judged | settled).values() if outcome.notes), ()):
        results = tuple(  # A check such as `not` makes an outcome of its own from the judge's.
            result.model_copy(update={"notes": notes})
            if result.by_judge or any(result.check.properties_for(reply))
            else result
            for result in results
        )
    return results, usage + more


async def _settled(ask: _Ask | None, results: Sequence[Result]) -> tuple[dict[str, Outcome], Usage]:
    """The judge's answers to what the rules were unsure of. Without one, such a check fails as unsure."""
    return await _answers(ask, (question for result in results for question in result.questions))


async def _answers(ask: _Ask | None, sentences: Iterable[str]) -> tuple[dict[str, Outcome], Usage]:
    if not (ask and (distinct := list(dict.fromkeys(sentences)))):
        return {}, NO_USAGE  # A judged check that finds no answer is an error.
    answers = await asyncio.gather(*map(ask, distinct))
    outcomes = {sentence: outcome for sentence, (outcome, _) in zip(distinct, answers, strict=True)}
    return outcomes, sum((usage for _, usage in answers), Usage())
