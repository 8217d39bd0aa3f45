"""The calls and the cost to expect of a gate, a simulation or a diagnosis, before anything is sent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, NamedTuple

from cases.checks.base import Check
from cases.script import Case, Scenario, Turn, walk
from cases.transcript import Usage
from cases.values import Value
from runs.targets.base import Settings

Role = Literal["assistant", "judge", "simulator"]


@dataclass(frozen=True)
class Span:
    least: float = 0
    most: float = 0

    def __add__(self, other: "Span") -> "Span":
        return Span(self.least + other.least, self.most + other.most)

    def __mul__(self, other: "Span | float") -> "Span":
        factor = other if isinstance(other, Span) else Span(other, other)
        return Span(self.least * factor.least, self.most * factor.most)


# What is assumed, in tokens. docs/gate.md lists these.
_MESSAGE = Span(10, 100)
_REPLY = Span(30, 500)
_UNSEEN = Span(0, 2000)  # What an assistant adds by itself, such as passages that it has looked up.
_OUR_PROMPT = Span(250, 800)
_OUR_ANSWER = Span(20, 300)
_A_CHARACTER = Span(1 / 5, 1 / 3)
_AROUND_MEASURED = Span(0.75, 1.25)


@dataclass(frozen=True)
class Calls:
    assistant: Span = Span()
    judge: int = 0  # At most: it is never asked the same thing twice.
    simulator: Span = Span()
    earlier_turns: float = 0  # Summed over the most calls to the assistant.

    def __add__(self, other: "Calls") -> "Calls":
        return Calls(
            self.assistant + other.assistant,
            self.judge + other.judge,
            self.simulator + other.simulator,
            self.earlier_turns + other.earlier_turns,
        )

    def __mul__(self, times: int) -> "Calls":
        return Calls(
            self.assistant * times, self.judge * times, self.simulator * times, self.earlier_turns * times
        )

    def at_most(self) -> "Calls":
        """For work that may stop early, or reuse replies."""
        return replace(self, assistant=Span(0, self.assistant.most), simulator=Span(0, self.simulator.most))


def calls_of_turns(least: int, most: int, judged: int = 0) -> Calls:
    """One conversation."""
    return Calls(Span(least, most), judged, earlier_turns=most * (most - 1) / 2)


def calls_of_case(case: Case) -> Calls:
    """Each of its wordings, once."""
    least, most, judged = _along(case.turns, case.always)
    wordings = 1 + sum(len(turn.also_said) for _place, turn in walk(case.turns))
    return calls_of_turns(least, most, judged + _questions(case.overall)) * wordings


def calls_of_scenario(scenario: Scenario, tries: int) -> Calls:
    """`tries` is how often the simulated user may be asked for one turn."""
    turns = scenario.max_turns
    judged = turns * _questions(scenario.reached_when) + _questions(scenario.overall)
    return replace(calls_of_turns(1, turns, judged), simulator=Span(1, turns * tries))


def calls_of_diagnosis(subjects: Sequence[Case], most: int) -> Calls:
    """`most` is what the studies take at worst, or their cap."""
    turns = [(case, turn) for case in subjects for turn in case.turns]
    judged = max((_questions(turn.expect, case.always, case.overall) for case, turn in turns), default=0)
    longest = max((len(case.turns) for case in subjects), default=1)
    return Calls(Span(0, most), most * judged, earlier_turns=most * (longest - 1))


def _along(turns: Sequence[Turn], always: Sequence[Check]) -> tuple[int, int, int]:
    """The fewest turns, the most turns and the most questions to the judge, on any path."""
    least = most = len(turns)
    judged = 0
    for turn in turns:
        judged += _questions(turn.expect, always)
        if paths := [_along(branch.turns, always) for branch in turn.branches]:
            # A branch without a condition is taken if no other is; without one, a reply may take none.
            least += 0 if all(branch.when for branch in turn.branches) else min(path[0] for path in paths)
            most += max(path[1] for path in paths)
            judged += max(path[2] for path in paths)
    return least, most, judged


def _questions(*checks: Iterable[Check]) -> int:
    return len({sentence for check in chain(*checks) for sentence in check.properties()})


class Measured(NamedTuple):
    """What the assistant's replies took in an earlier gate."""

    usage: Usage
    replies: int


class Party(NamedTuple):
    name: str
    settings: Settings


class Share(Value):
    role: Role
    name: str
    calls: Span
    cost: Span | None  # None where the target has no prices, which is not to say that it is free.


class Forecast(Value):
    shares: tuple[Share, ...]
    measured: bool  # The assistant's tokens are those of an earlier gate, and not assumed.

    def __add__(self, other: "Forecast") -> "Forecast":
        return Forecast(shares=self.shares + other.shares, measured=self.measured and other.measured)

    def without_the_assistant(self) -> "Forecast":
        return self.model_copy(
            update={"shares": tuple(share for share in self.shares if share.role != "assistant")}
        )


def forecast(
    calls: Calls,
    assistant: Party,
    *,
    judge: Party | None = None,
    simulator: Party | None = None,
    reference: int = 0,
    measured: Measured | None = None,
    same_work: bool = False,
) -> Forecast:
    """`reference` is the length of the judge's reference text.

    Unless it is the `same_work` that was `measured`, conversations may be longer than they were there.
    """
    if measured and not (measured.replies and measured.usage.tokens_in + measured.usage.tokens_out):
        measured = None
    reply = _AROUND_MEASURED * (measured.usage.tokens_out / measured.replies) if measured else _REPLY
    history = (_MESSAGE + reply) * (calls.earlier_turns / (calls.assistant.most or 1))
    if measured:
        sent = _AROUND_MEASURED * (measured.usage.tokens_in / measured.replies)
        sent += Span(0, 0 if same_work else history.most)
    else:
        own_prompt = _A_CHARACTER * len(getattr(assistant.settings, "system_prompt", ""))
        sent = own_prompt + _UNSEEN + history + _MESSAGE
    shown = _OUR_PROMPT + history + _MESSAGE + reply
    shares = [_share("assistant", assistant, calls.assistant, sent, reply)]
    if judge:
        from runs.engine.judge import LONGEST_REFERENCE  # A gate without a judge does not load it.

        material = _A_CHARACTER * min(reference, LONGEST_REFERENCE)
        shares.append(_share("judge", judge, Span(0, calls.judge), shown + material, _OUR_ANSWER))
    if simulator:
        shares.append(_share("simulator", simulator, calls.simulator, _OUR_PROMPT + history, _OUR_ANSWER))
    return Forecast(shares=tuple(share for share in shares if share.calls.most), measured=bool(measured))


def _share(role: Role, party: Party, calls: Span, sent: Span, received: Span) -> Share:
    prices = party.settings
    cost = (sent * prices.price_in + received * prices.price_out) * calls * 1e-6
    return Share(role=role, name=party.name, calls=calls, cost=cost if prices.has_prices else None)
