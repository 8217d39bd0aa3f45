"""Conversations with an HTTP endpoint, whose server may keep a session."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote

from cases.transcript import Exchange, Reply
from runs.targets import reasons
from runs.targets.base import Pace, Secrets
from runs.targets.data import dumps
from runs.targets.failures import Answer, Failure
from runs.targets.http.picking import Picker
from runs.targets.http.settings import HttpSettings, Memory
from runs.targets.http.template import fill, fill_text, parse
from runs.targets.outgoing import Outgoing
from runs.targets.retries import persist
from runs.targets.sse import EventReader


@dataclass(frozen=True, slots=True, repr=False)
class TargetRequest:
    """What goes out, secrets included."""

    url: str
    headers: dict[str, str]
    body: Any


class HttpClient:
    def __init__(self, settings: HttpSettings, secrets: Secrets, pace: Pace | None) -> None:
        self.settings = settings
        self.pace = pace
        # A reused connection may have been closed meanwhile, and nobody could tell whether the turn arrived.
        self.outgoing = Outgoing(secrets, keep_alive=settings.stateless)
        self.picker = Picker(settings, self.outgoing.redactor)
        self._body = parse(settings.body)
        self._key = secrets.key.strip()
        self._secret_headers = secrets.headers
        self._headers = {"Accept": "application/json, text/event-stream"}
        if self._key and "key" not in settings.placeholders:
            self._headers["Authorization"] = "Bearer {{key}}"
        self._headers |= settings.headers

    def session(self) -> "HttpSession":
        return HttpSession(self)

    async def close(self) -> None:
        await self.outgoing.close()

    def request(self, values: Mapping[str, Any], cookies: Mapping[str, str]) -> TargetRequest:
        values = {**values, "key": self._key}
        filled = {name: fill_text(value, values) for name, value in self._headers.items()}
        headers = {name.lower(): value for name, value in (filled | self._secret_headers).items() if value}
        if cookies:
            pairs = (f"{name}={value}" for name, value in cookies.items())
            headers["cookie"] = "; ".join(filter(None, (headers.get("cookie"), *pairs)))
        url = fill_text(self.settings.url, values, partial(quote, safe="", errors="replace"))
        return TargetRequest(url, headers, fill(self._body, values))


class HttpSession:
    def __init__(self, client: HttpClient) -> None:
        self._client = client
        self._settings = client.settings
        self._turns: int | None = 0  # How many the server's session holds; None once nobody knows.
        self._cookies: dict[str, str] = {}
        self.id: str | int | None = None
        self.request: TargetRequest | None = None  # The last one and its answer, for the connection test.
        self.answer: Answer | None = None

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        stateless = self._settings.stateless
        if history and not stateless and self._turns != len(history):
            raise Failure(reasons.session_lost())
        earlier = [message for exchange in history for message in self._messages(exchange)]
        values = {
            "message": user,
            "history": earlier,
            "messages": [*earlier, self._message("user", user)],
            "tool_results": dict(tool_results),
        }
        self._turns = None
        attempt = partial(self._go_on if history and not stateless else self._begin, values)
        success = await persist(attempt, retries=self._settings.retries, pace=self._client.pace)
        self._turns = len(history) + 1
        notes = (*success.notes, *success.value.notes)
        return success.value.model_copy(update={"seconds": success.seconds, "notes": notes})

    async def _begin(self, values: Mapping[str, Any]) -> Reply:
        """Every try has a session of its own, so any failure may be retried."""
        memory = self._settings.memory
        self.id = str(uuid.uuid4()) if memory == Memory.OUR_ID else None
        self._cookies = {}
        reply = await self._exchange(values)
        if memory == Memory.THEIR_ID and self.id is None:
            raise Failure(reasons.no_session_id(path=self._settings.session_path))
        if memory == Memory.COOKIE and not self._cookies:
            raise Failure(reasons.no_cookie())
        return reply

    async def _go_on(self, values: Mapping[str, Any]) -> Reply:
        """A server may store a message and then fail, with a 429 too. Only what never left is sent again."""
        try:
            return await self._exchange(values)
        except Failure as failure:
            if failure.delivered:
                failure.passing = False
            if failure.answer and failure.answer.status == 404:  # The address worked a turn ago.
                raise Failure(reasons.session_lost()) from None
            raise

    async def _exchange(self, values: Mapping[str, Any]) -> Reply:
        picker, events = self._client.picker, EventReader()
        self.request = self._client.request({**values, "session": self.id}, self._cookies)
        self.answer = None
        try:
            self.answer = await self._client.outgoing.post(
                self.request.url,
                dumps(self.request.body).encode(errors="replace"),
                headers=self.request.headers,
                timeout=self._settings.timeout,
                until=lambda piece: any(map(picker.is_last, events.feed(piece))),
            )
        except Failure as failure:
            self.answer = failure.answer
            raise
        picked = picker.pick(self.answer.text)
        self._cookies |= self.answer.cookies
        if self._settings.memory == Memory.THEIR_ID:
            self.id = picked.session or self.id  # Some servers give a new one with each answer.
        return picked.reply

    def _messages(self, exchange: Exchange) -> list[Any]:
        said = [self._message("user", exchange.user)] if exchange.user else []
        return [*said, self._message("assistant", exchange.reply.text)] if exchange.reply else said

    def _message(self, role: str, content: str) -> Any:
        message = {"role": role, "content": content}
        shape = self._settings.message_shape
        return self._client.picker.search(shape, message) if shape else message
