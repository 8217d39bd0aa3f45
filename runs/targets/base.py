"""The small interface that every protocol shares."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Any, Protocol

from pydantic import Field

from cases.reasons import Reason
from cases.transcript import Exchange, Reply
from cases.values import Value

Pace = Callable[[], Awaitable[None]]
"""Awaited before every request, retries included; returns when the request may go."""


class TargetError(Exception):
    """The target gave no usable reply. The reason never holds a secret."""

    def __init__(self, reason: Reason, *, down: bool = False) -> None:
        super().__init__(reason.code)
        self.reason = reason
        self.down = down  # No other conversation will fare better: a bad key, a spent quota, nobody there.

    def __str__(self) -> str:
        return str(self.reason)


class Settings(Value):
    """What a run records about its target. Each protocol adds its own fields, and none is a secret."""

    protocol: str
    url: str
    timeout: Annotated[float, Field(gt=0, le=3600)] = 60
    retries: Annotated[int, Field(ge=0, le=10)] = 3
    price_in: Annotated[float, Field(ge=0)] = 0  # Per million tokens.
    price_out: Annotated[float, Field(ge=0)] = 0

    @property
    def stateless(self) -> bool:
        """Whether every request carries the whole history, so that a conversation can be resumed."""
        return True


class Secrets(Value):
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
