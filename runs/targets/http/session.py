"""One conversation with an HTTP endpoint, whose server may keep a session."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from cases.reasons import Reason
from cases.transcript import Exchange, Reply
from runs.targets import reasons
from runs.targets.data import dumps
from runs.targets.failures import Failure
from runs.targets.filling import require_values
from runs.targets.http.remote import HttpEndpoint, RemoteSession
from runs.targets.http.settings import Memory
from runs.targets.redaction import Redactor
from runs.targets.replies import history_was_cut
from runs.targets.retries import persist
from runs.targets.sse import EventReader
from runs.targets.template import VARIABLE, prefixed


class HttpSession:
    def __init__(self, endpoint: HttpEndpoint, variables: Mapping[str, str]) -> None:
        self._endpoint = endpoint
        self._settings = endpoint.settings
        self._given = dict(variables)
        self.variables = dict(variables)
        self.warning: Reason | None = None
        self.remote = RemoteSession(endpoint, self._given)
        self._turns: int | None = 0  # How many the server's session holds; None once nobody knows.
        self._is_open = self._is_spent = False
        self._not_opened: Failure | None = None

    @property
    def redactor(self) -> Redactor:
        return self._endpoint.connection.redactor

    async def open(self) -> None:
        if self._is_open:
            return
        self._is_open = True
        try:
            needed = (VARIABLE + name for name in self._settings.variables_needed)
            require_values(needed, prefixed(VARIABLE, self._given))
            await self._open_anew()
        except Failure as failure:
            self._not_opened = failure

    async def close(self) -> None:
        task = asyncio.current_task()
        paced = not (task and task.cancelling())  # Whoever cancels should not wait in line.
        self.warning = await self.remote.close(paced=paced) or self.warning

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        settings = self._settings
        goes_on = bool(history) and not settings.stateless
        if goes_on and settings.memory != Memory.HISTORY and self._turns != len(history):
            raise Failure(reasons.session_lost())
        await self.open()
        if self._not_opened:
            raise self._not_opened
        *earlier, newest = self._conversation(history, user)
        values = {
            "message": user,
            "history": earlier,
            "messages": [*earlier, newest],
            "tool_results": dict(tool_results),
        }
        self._turns = None
        # A server may store a message and then fail, with a 429 too. And another session would have other
        # values than those that the message names.
        quotes_session = any(self.variables[name] in user for name in self.remote.yielded)
        success = await persist(
            partial(self._go_on if goes_on else self._begin, values),
            retries=settings.retries,
            pace=self._endpoint.connection.pace,
            at_most_once=goes_on or settings.side_effects or quotes_session,
        )
        self._turns = len(history) + 1
        notes = (*success.notes, *success.value.notes)
        # Only of Ollama's count is it known that nothing else, such as search results, moves it.
        if "prompt_eval_count" in settings.tokens_in_path and history_was_cut(
            history, success.value.usage.tokens_in
        ):
            notes += (reasons.history_cut(),)
        return success.value.model_copy(update={"seconds": success.seconds, "notes": notes})

    def reply_paths(self, said: Collection[str]) -> list[str]:
        """Where else the last answer has text."""
        return self._endpoint.picker.reply_paths(self.remote.answer, said) if self.remote.answer else []

    async def _open_anew(self) -> None:
        """Take a session that no message has reached."""
        if not self._endpoint.before:
            return await self._renew()
        try:
            await persist(
                self._send_before, retries=self._settings.retries, pace=self._endpoint.connection.pace
            )
        except Failure as failure:
            failure.passing = False  # Its retries are used up.
            raise failure.explained(reasons.before_failed) from None
        yielded = self.remote.yielded.items()
        self.variables.update(
            {name: value if isinstance(value, str) else dumps(value) for name, value in yielded}
        )
        return None

    async def _send_before(self) -> None:
        await self._renew()
        await self.remote.opened_by(self.remote.send_before())

    async def _renew(self) -> None:
        await self.close()
        self.remote, self._is_spent = RemoteSession(self._endpoint, self._given), False

    async def _begin(self, values: Mapping[str, Any]) -> Reply:
        """A message that may have arrived is tried again in a session of its own."""
        if self._is_spent:
            await self._open_anew()
        self._is_spent = True
        settings, remote = self._settings, self.remote
        try:
            exchange = self._exchange(values)
            reply = await (
                exchange if settings.before and remote.id is not None else remote.opened_by(exchange)
            )
        except Failure as failure:
            self._is_spent = failure.delivered
            raise
        if settings.memory == Memory.THEIR_ID and remote.id is None:
            if settings.session_path:
                raise Failure(reasons.no_session_id(path=settings.session_path))
            if settings.session_header:
                raise Failure(reasons.no_session_header(name=settings.session_header))
        if settings.memory == Memory.COOKIE and not remote.cookies:
            raise Failure(reasons.no_cookie())
        return reply

    async def _go_on(self, values: Mapping[str, Any]) -> Reply:
        try:
            return await self._exchange(values)
        except Failure as failure:
            if failure.answer and failure.answer.status == 404:  # The address worked a turn ago.
                raise Failure(reasons.session_lost()) from None
            raise

    async def _exchange(self, values: Mapping[str, Any]) -> Reply:
        picker, events, remote = self._endpoint.picker, EventReader(), self.remote
        answer = await remote.call(
            self._endpoint.turn, values, lambda piece: any(map(picker.is_last, events.feed(piece)))
        )
        picked = picker.pick(answer, values["message"])
        if self._settings.memory == Memory.THEIR_ID:
            remote.id = picked.session or remote.id  # Some servers give a new one with each answer.
        return picked.reply

    def _conversation(self, history: Sequence[Exchange], user: str) -> list[Any]:
        earlier = [message for exchange in history for message in self._messages(exchange)]
        return [*earlier, self._message("user", user)]

    def _messages(self, exchange: Exchange) -> list[Any]:
        said = [self._message("user", exchange.user)] if exchange.user else []
        return [*said, self._message("assistant", exchange.reply.text)] if exchange.reply else said

    def _message(self, role: str, content: str) -> Any:
        message = {"role": role, "content": content}
        shape = self._settings.message_shape
        return self._endpoint.picker.search(shape, message) if shape else message
