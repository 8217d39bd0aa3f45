"""Checks on the tool calls that a reply came with."""

import json
from itertools import pairwise
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, JsonValue, field_validator

from cases.checks.base import Check, CheckInput, Context, Outcome
from cases.checks.outcomes import outcome, shortened
from cases.i18n import gettext as _
from cases.i18n import gettext_noop, ngettext
from cases.messages import with_suggestion
from cases.reasons import define
from cases.transcript import Reply
from cases.values import Value, Words, storable, storable_data

_calls = define("check.calls", gettext_noop("calls %(tool)s"))
_calls_with = define("check.calls_with", gettext_noop("calls %(tool)s with %(arguments)s"))
_calls_without = define("check.calls_without", gettext_noop("calls %(tool)s without %(arguments)s"))
_calls_others = define("check.calls_others", gettext_noop("calls only %(tools)s"))
_calls_nothing = define("check.calls_nothing", gettext_noop("calls no tool"))
_calls_times = define("check.calls_times", gettext_noop("fitting calls of %(tool)s: %(count)s"))
_never_calls = define("check.never_calls", gettext_noop("does not call %(tools)s"))
_calls_early = define("check.calls_early", gettext_noop("calls %(tool)s before %(other)s"))
_in_order = define("check.calls_in_order", gettext_noop("calls %(tools)s in this order"))

_KEYS = ("name", "with", "times")


class Call(Value):
    name: Words
    arguments: Annotated[dict[Words, JsonValue], BeforeValidator(storable_data)] = Field(
        default={}, alias="with"
    )
    times: int | None = None


class Calls(Check):
    kind = "calls"
    label = gettext_noop("Must call the tool")
    help = gettext_noop("The reply came with a call of this tool, with at least these arguments.")
    input = CheckInput.TOOL_CALL
    reads_text = False

    value: Call | Words  # As written; `call` reads both forms.

    @field_validator("value", mode="before")
    @classmethod
    def _well_formed(cls, value: Any) -> Any:
        if isinstance(value, Call):
            return value
        fields = value if isinstance(value, dict) else {"name": value}
        for key in fields.keys() - set(_KEYS):
            message = _("A tool call has “name”, “with” and “times”, but no “%(key)s”.") % {"key": key}
            raise ValueError(with_suggestion(message, str(key), _KEYS))
        if not (isinstance(fields.get("name"), str) and fields["name"].strip()):
            raise ValueError(_("Give the tool’s name."))
        if not isinstance(fields.get("with", {}), dict):
            raise ValueError(_("“with” must give each argument’s name and value."))
        if not str(fields.get("times", 0)).strip().isdecimal():
            raise ValueError(_("“times” must be a whole number, such as 1."))
        return value

    @property
    def call(self) -> Call:
        return Call(name=self.value) if isinstance(self.value, str) else self.value

    def test(self, reply: Reply, context: Context) -> Outcome:
        tool, wanted = self.call.name, self.call.arguments
        made = [_by_name(call.arguments) for call in reply.tool_calls if call.name == tool]
        if self.call.times is not None:
            count = sum(not _unmet(wanted, given) for given in made)
            if count or not self.call.times:  # Otherwise, what was called instead says more.
                return outcome(count == self.call.times, _calls_times(tool=tool, count=count))
        if not made:
            others = list(dict.fromkeys(shortened(call.name) for call in reply.tool_calls))
            return outcome(False, _calls_others(tools=others) if others else _calls_nothing())
        nearest = min(made, key=lambda given: len(_unmet(wanted, given)))
        unmet = _unmet(wanted, nearest)
        if missing := [name for name in unmet if name not in nearest]:
            return outcome(False, _calls_without(tool=tool, arguments=missing))
        shown = [shortened(pair(name, nearest[name])) for name in unmet or wanted]
        return outcome(not unmet, _calls_with(tool=tool, arguments=shown) if shown else _calls(tool=tool))

    def describe(self) -> str:
        arguments = ", ".join(pair(name, argument) for name, argument in self.call.arguments.items())
        if self.call.times == 0:
            never = (
                _("Must not call %(tool)s with %(arguments)s") if arguments else _("Must not call %(tool)s")
            )
            return never % {"tool": self.call.name, "arguments": arguments}
        sentence = _("Must call %(tool)s with %(arguments)s") if arguments else _("Must call %(tool)s")
        sentence %= {"tool": self.call.name, "arguments": arguments}
        if (times := self.call.times) is None:
            return sentence
        counted = ngettext("%(call)s, exactly %(count)s time", "%(call)s, exactly %(count)s times", times)
        return counted % {"call": sentence, "count": times}

    def written(self) -> dict[str, Any]:
        return {self.kind: self.value if isinstance(self.value, str) else self.value.dump()}


class CallsInOrder(Check):
    kind = "calls_in_order"
    label = gettext_noop("Must call tools in this order")
    help = gettext_noop(
        "Each of these tools was called, and none before the first call of the one before it."
    )
    input = CheckInput.TOOLS
    reads_text = False

    value: tuple[Words, ...]

    @field_validator("value", mode="before")
    @classmethod
    def _several(cls, names: Any) -> Any:
        listed = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
        if not (listed and len(set(names)) == len(names) > 1):
            raise ValueError(_("Give the names of two or more tools, each of them once."))
        return names

    def test(self, reply: Reply, context: Context) -> Outcome:
        called = [call.name for call in reply.tool_calls]
        if missing := [tool for tool in self.value if tool not in called]:
            return outcome(False, _never_calls(tools=missing))
        for earlier, later in pairwise(self.value):
            if called.index(later) < called.index(earlier):
                return outcome(False, _calls_early(tool=later, other=earlier))
        return outcome(True, _in_order(tools=list(self.value)))

    def describe(self) -> str:
        return _("Must call in this order: %(tools)s") % {"tools": ", ".join(self.value)}


def _by_name(arguments: JsonValue) -> dict[str, JsonValue]:
    return arguments if isinstance(arguments, dict) else {}


def _unmet(wanted: dict[str, JsonValue], given: dict[str, JsonValue]) -> list[str]:
    return [
        name
        for name, expected in wanted.items()
        if name not in given or not same_value(expected, given[name])
    ]


def same_value(wanted: JsonValue, given: JsonValue) -> bool:
    if isinstance(wanted, str) != isinstance(given, str):  # A case file holds 2 and true as text.
        wanted, given = _read(wanted), _read(given)
    if isinstance(wanted, dict):
        return isinstance(given, dict) and not _unmet(wanted, given)
    if isinstance(wanted, list):
        return isinstance(given, list) and len(wanted) == len(given) and all(map(same_value, wanted, given))
    return wanted == given and isinstance(wanted, bool) == isinstance(given, bool)


def _read(value: JsonValue) -> JsonValue:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value.lower() if value in ("True", "False") else value)
    except (ValueError, RecursionError):
        return value


def pair(name: str, value: JsonValue) -> str:
    return storable(f"{name} = {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}")
