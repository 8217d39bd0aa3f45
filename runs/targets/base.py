"""The small interface that every protocol shares."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Protocol

from pydantic import ConfigDict, Field

from cases.i18n import gettext_noop
from cases.reasons import Reason
from cases.transcript import Exchange, Reply, Usage
from cases.values import Value
from runs.targets.fields import Address, Group, Shown

Pace = Callable[[], Awaitable[None]]
"""Awaited before every request, retries included; returns when the request may go."""


class TargetError(Exception):
    """The target gave no usable reply. The reason never holds a secret."""

    def __init__(self, reason: Reason, *, down: bool = False) -> None:
        super().__init__(reason.code)
        self.reason = reason
        self.down = down  # No other conversation will fare better: a bad key, a spent quota, nobody there.
        self.usage = Usage()  # An unusable reply is paid for all the same.

    def __str__(self) -> str:
        return str(self.reason)


class Settings(Value):
    """What a run records about its target. Each protocol adds its own fields, and none is a secret."""

    model_config = ConfigDict(hide_input_in_errors=True)  # Someone may have put a key in the wrong place.

    label: ClassVar[str]  # The protocol in plain words, marked with gettext_noop.
    help: ClassVar[str]  # When to choose it, marked likewise.
    takes_instructions: ClassVar[bool] = False  # Whether its client is also a Model.
    test_turns: ClassVar[tuple[str, ...]] = (gettext_noop("Hello! Please answer in one short sentence."),)

    protocol: str
    url: Address
    timeout: Annotated[
        float,
        Field(gt=0, le=3600, title=gettext_noop("Time-out in seconds")),
        Shown(Group.LIMITS, gettext_noop("How long one request may take.")),
    ] = 60
    retries: Annotated[
        int,
        Field(ge=0, le=10, title=gettext_noop("Retries")),
        Shown(Group.LIMITS, gettext_noop("After a time-out, a lost connection or a busy server.")),
    ] = 3
    price_in: Annotated[
        float,
        Field(ge=0, allow_inf_nan=False, title=gettext_noop("Price of a million tokens sent")),
        Shown(Group.PRICES),
    ] = 0
    price_out: Annotated[
        float,
        Field(ge=0, allow_inf_nan=False, title=gettext_noop("Price of a million tokens received")),
        Shown(Group.PRICES),
    ] = 0

    @property
    def stateless(self) -> bool:
        """Whether every request carries the whole history, so that a conversation can be resumed."""
        return True

    @property
    def shows_tool_calls(self) -> bool:
        """Whether it is set up so that a tool call would be seen."""
        return False

    def usage(self, tokens_in: object, tokens_out: object) -> Usage:
        """What a request cost, from the counts that the server gave, whatever they are."""
        sent, received = (n if type(n) is int and 0 < n < 2**31 else 0 for n in (tokens_in, tokens_out))
        cost = (sent * self.price_in + received * self.price_out) / 1e6
        return Usage(tokens_in=sent, tokens_out=received, cost=cost)


class Secrets(Value):
    model_config = ConfigDict(hide_input_in_errors=True)

    key: Annotated[str, Field(repr=False)] = ""
    headers: Annotated[dict[str, str], Field(repr=False)] = {}


class Session(Protocol):
    """One conversation with a target."""

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        """The reply to one more user message, or a TargetError."""


class Client(Protocol):
    """An open target, shared by all the conversations on one event loop."""

    def session(self) -> Session: ...

    async def close(self) -> None: ...


class Model(Protocol):
    """A target that takes our own instructions, as the judge and the simulated user must."""

    async def complete(
        self,
        messages: Sequence[Mapping[str, str]],
        *,
        schema: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> Reply:
        """One answer, or a TargetError. A server that refuses the schema or a parameter is asked without."""

    async def close(self) -> None: ...
