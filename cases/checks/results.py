"""Holding a reply to its checks and to the constraints that stand."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import PlainValidator

from cases.checks.about import Constraint
from cases.checks.base import Check, Context, Outcome
from cases.checks.registry import AS_WRITTEN, parse_check
from cases.script import Turn
from cases.transcript import Reply, sources_of


def _check_or_constraint(data: Any) -> Check:
    if isinstance(data, Check):
        return data
    if isinstance(data, Mapping) and Constraint.kind in data:
        return Constraint(value=data[Constraint.kind])
    return parse_check(data)


class Result(Outcome):
    check: Annotated[Check, PlainValidator(_check_or_constraint), AS_WRITTEN]

    @property
    def kind(self) -> str:
        return self.check.kind

    def __str__(self) -> str:
        return " ".join([f"{self.check.describe()}: {self.reason}", *map(str, self.notes)])


def context_after(context: Context, turn: Turn) -> Context:
    """The context of the reply to this turn: its `clears` apply first, then its `sets` and its text."""
    vocabulary = context.vocabulary

    def group(name: str) -> str:
        term = vocabulary.term(name)
        return term.group if term else ""

    standing = [name for name in context.standing if group(name) not in turn.clears]
    for name in turn.sets:
        replaced = {name, *(rival.name for rival in vocabulary.rivals(name))}
        standing = [*(other for other in standing if other not in replaced), name]
    settled = {*context.settled.difference(turn.clears), *filter(None, map(group, turn.sets))}
    for name, members in vocabulary.groups.items():
        if name not in settled and vocabulary.pointed_to(turn.user, among=members[0]):
            settled.add(name)
    return Context(vocabulary, tuple(standing), frozenset(settled), turn.allows)


def check_reply(checks: Iterable[Check], reply: Reply, context: Context) -> tuple[Result, ...]:
    """The results of the checks in their order, then of the standing constraints."""
    return tuple(result_of(check, reply, context) for check in (*checks, *constraints_of(context)))


def constraints_of(context: Context) -> list[Check]:
    return [Constraint(value=name) for name in context.standing]


def as_one_reply(replies: Sequence[Reply]) -> Reply:
    """What the checks on a whole conversation see. Their evidence points into this text."""
    fields = [pair for reply in replies for pair in reply.fields.items()]
    return Reply(
        text="\n\n".join(reply.text for reply in replies if reply.text),
        tool_calls=tuple(call for reply in replies for call in reply.tool_calls),
        sources=sources_of(replies),
        fields=dict(fields) | {name: value for name, value in fields if value is not None},  # The latest.
        seconds=sum(reply.seconds for reply in replies),
    )


def result_of(check: Check, reply: Reply, context: Context) -> Result:
    return Result(check=check, **vars(check.test(reply, context)))
