"""One conversation of the connection test."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from cases.reasons import Reason
from cases.transcript import Exchange, Reply
from runs.targets.base import ClientSession, Secrets, Settings, TargetError
from runs.targets.http.offers import offer_for_opening, offer_for_reply
from runs.targets.http.session import HttpSession
from runs.targets.http.settings import HttpSettings
from runs.targets.probe.wire import Wire, last_wire
from runs.targets.registry import open_client


@dataclass(frozen=True, slots=True)
class ConnectionTestTurn:
    user: str
    reply: Reply | None
    error: Reason | None
    wire: Wire | None
    echo: bool = False  # The reply holds the user's own message, so the path is likely wrong.


class Talk:
    def __init__(self, session: ClientSession, settings: Settings, secrets: Secrets) -> None:
        self._session = session
        self._settings = settings
        self._secrets = secrets
        self.opening: Wire | None = None  # The request before the conversation.
        self.turns: list[ConnectionTestTurn] = []
        self.warning: Reason | None = None  # Why the session could not be closed.

    @property
    def works(self) -> bool:
        return not any(turn.error or turn.echo for turn in self.turns)

    @property
    def last_reply(self) -> str:
        reply = self.turns[-1].reply
        return reply.text if reply else ""

    async def say(self, user: str) -> None:
        settings = self._settings
        if not self.turns:
            await self._session.open()
            self.opening = self._wire()
            if self.opening and isinstance(settings, HttpSettings):
                offer_for_opening(self.opening.tree, settings)
        history = [Exchange(user=turn.user, reply=turn.reply) for turn in self.turns]
        try:
            reply, error = await self._session.send(history, user, {}), None
        except TargetError as failure:
            reply, error = None, failure.reason
        said, wire = {user, *(turn.user for turn in self.turns)}, self._wire()
        if wire and self.opening and wire.request == self.opening.request:
            wire = None  # The message never went out.
        if wire and isinstance(settings, HttpSettings):
            missing = bool(error and error.code == "target.no_path")
            offer_for_reply(wire.tree, settings, said, reply_is_missing=missing)
        echo = bool(wire and reply and said.intersection(map(str.strip, reply.text.splitlines())))
        self.turns.append(ConnectionTestTurn(user, reply, error, wire, echo))

    async def close(self) -> None:
        await self._session.close()
        self.warning = self._session.warning

    def _wire(self) -> Wire | None:
        return last_wire(self._session, self._secrets) if isinstance(self._session, HttpSession) else None


@asynccontextmanager
async def talks(
    settings: Settings, secrets: Secrets, variables: Mapping[str, str]
) -> AsyncIterator[Callable[[], Talk]]:
    """Gives a way to begin conversations, which all stay open until the end."""
    client = open_client(settings.model_copy(update={"retries": 0}), secrets)
    begun: list[Talk] = []

    def begin() -> Talk:
        begun.append(Talk(client.session(variables), settings, secrets))
        return begun[-1]

    try:
        yield begin
        for talk in begun:
            await talk.close()
    finally:
        await client.close()


async def send_one(settings: Settings, secrets: Secrets, variables: Mapping[str, str], message: str) -> Talk:
    async with talks(settings, secrets, variables) as begin:
        talk = begin()
        await talk.say(message)
    return talk
