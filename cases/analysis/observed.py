"""What a reply came with beside its text, as checks that it passes. A click in a transcript picks one."""

from collections.abc import Callable

from cases.checks.base import Check
from cases.checks.registry import parse_check
from cases.transcript import Reply

Written = dict[str, object]


def _calls(reply: Reply) -> list[Written]:
    return [
        {"calls": {"name": call.name, "with": call.arguments}}
        if call.arguments and isinstance(call.arguments, dict)
        else {"calls": call.name}
        for call in reply.tool_calls
    ]


def _sources(reply: Reply) -> list[Written]:
    return [{"cites": next(iter(source.names), "")} for source in reply.sources or ()]


def _fields(reply: Reply) -> list[Written]:
    return [{"field": {"name": name, "is": value}} for name, value in reply.fields.items()]


# For each sort of thing, one check for each that the reply has, in their order.
_SORTS: dict[str, Callable[[Reply], list[Written]]] = {"call": _calls, "source": _sources, "field": _fields}


def observed(reply: Reply) -> dict[str, Check]:
    """By a key such as "call-0". What makes no check, such as a call without a name, is left out."""
    checks = {}
    for sort, written in _SORTS.items():
        for index, data in enumerate(written(reply)):
            try:
                checks[f"{sort}-{index}"] = parse_check(data)
            except ValueError:
                continue
    return checks
