"""An open HTTP endpoint that speaks a preset's protocol, and one conversation with it."""

from collections.abc import Mapping, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import Any

from cases.transcript import Exchange, Reply, Usage
from runs.targets import reasons
from runs.targets.base import Pace, Secrets
from runs.targets.data import cleaned, loads
from runs.targets.failures import Failure, paid
from runs.targets.http.client import HttpClient
from runs.targets.http.remote import HttpEndpoint
from runs.targets.http.requests import RequestTemplate
from runs.targets.http.session import HttpSession
from runs.targets.http.session_settings import SessionRequest
from runs.targets.http.settings import Memory
from runs.targets.presets.dialect import Dialect, Reading
from runs.targets.presets.picking import DialectPicker
from runs.targets.presets.settings import PresetSettings
from runs.targets.replies import NO_WORDS, TOOL_ROUNDS, usable
from runs.targets.sse import EventReader


class PresetClient(HttpClient):
    def __init__(self, settings: PresetSettings, secrets: Secrets, pace: Pace | None) -> None:
        self._settings, self._secrets = settings, secrets
        self._learned: dict[str, Any] = {}
        super().__init__(settings.written_out(), secrets, pace)

    def session(self, variables: Mapping[str, str] | None = None) -> HttpSession:
        if not (name := self._settings.described.dialect):
            return super().session(variables)
        dialect = resolve_name(f"{__package__}.{name}")(self._settings, self._learned)
        return DialectSession(self._endpoint, variables or {}, dialect, self._secrets)


class DialectSession(HttpSession):
    def __init__(
        self, endpoint: HttpEndpoint, variables: Mapping[str, str], dialect: Dialect, secrets: Secrets
    ) -> None:
        super().__init__(endpoint, variables)
        self._dialect, self._secrets = dialect, secrets
        self._picker = DialectPicker(dialect, self.redactor)

    def _conversation(self, history: Sequence[Exchange], user: str) -> list[Any]:
        if self._settings.message_shape:
            return super()._conversation(history, user)
        message, messages = self._dialect.message, []
        for turn, exchange in enumerate(history):
            if exchange.user:
                messages.append(message("user", exchange.user, turn))
            if reply := exchange.reply:
                messages += reply.steps or [message("assistant", reply.text or NO_WORDS, turn)]
        return [*messages, message("user", user, len(history))]

    async def _exchange(self, values: Mapping[str, Any]) -> Reply:
        """One turn. Where the assistant waits for a tool's result and the case has it, it is asked again."""
        await self._dialect.prepare(self._fetch)
        results = values["tool_results"] if "messages" in self._endpoint.turn.placeholders else {}
        rounds: list[Reply] = []
        steps: list[Any] = []
        while len(rounds) < TOOL_ROUNDS:
            try:
                with paid(_spent(rounds)):
                    reply, reading = await self._ask({**values, "messages": values["messages"] + steps})
            except Failure as failure:
                failure.delivered |= bool(rounds)
                raise
            calls = [
                call.model_copy(update={"result": results.get(call.name)})
                if call.id in reading.awaited
                else call
                for call in reply.tool_calls
            ]
            awaited = [call for call in calls if call.id in reading.awaited]
            open_calls = tuple(
                reasons.no_tool_result(name=call.name) for call in awaited if call.result is None
            )
            rounds.append(
                reply.model_copy(update={"tool_calls": tuple(calls), "notes": reply.notes + open_calls})
            )
            steps += self._dialect.with_results(reading.messages, awaited) if awaited else reading.messages
            with paid(_spent(rounds[:-1])):
                usable(reply)
            if open_calls or not awaited:
                return self._joined(rounds, steps)
            await self._wait_for_our_turn()
        with paid(_spent(rounds)):
            raise Failure(reasons.tool_loop(rounds=TOOL_ROUNDS))

    async def _ask(self, values: Mapping[str, Any]) -> tuple[Reply, Reading]:
        picker, events, remote = self._picker, EventReader(), self.remote
        try:
            answer = await remote.call(
                self._endpoint.turn,
                values,
                lambda piece: any(map(picker.is_last, events.feed(piece))),
                partial(self._dialect.adjusted, values=values),
            )
            picked, reading = picker.read(answer, values["message"])
        except Failure:
            if not (
                remote.answer and remote.request and self._dialect.learns_from(remote.answer, remote.request)
            ):
                raise
            await self._wait_for_our_turn()
            return await self._ask(values)
        if self._settings.memory == Memory.THEIR_ID:
            remote.id = picked.session or remote.id
        return picked.reply, reading

    async def _fetch(self, url: str) -> Any:
        request = SessionRequest(url=url, method="GET", body="", headers={})
        try:
            answer = await self.remote.call(RequestTemplate(self._settings, self._secrets, request))
            return cleaned(loads(answer.text))
        except ValueError:
            return None
        except Failure as failure:
            # A server may have that route switched off, and one that fails to make a schema says 500.
            if failure.answer and failure.answer.status not in (401, 408, 429, 502, 503, 504):
                return None
            failure.delivered = False  # The message is still to be sent.
            raise
        finally:
            await self._wait_for_our_turn()

    async def _wait_for_our_turn(self) -> None:
        await self._endpoint.connection.pace()

    def _joined(self, rounds: Sequence[Reply], steps: Sequence[Any]) -> Reply:
        calls = tuple(call for reply in rounds for call in reply.tool_calls)
        sources = [reply.sources for reply in rounds if reply.sources is not None]
        return rounds[-1].model_copy(
            update={
                "text": "\n\n".join(reply.text for reply in rounds if reply.text.strip()),
                "thinking": "\n\n".join(reply.thinking for reply in rounds if reply.thinking),
                "tool_calls": calls,
                "sources": tuple(dict.fromkeys(sum(sources, ()))) if sources else None,
                "usage": _spent(rounds),
                "steps": tuple(steps) if calls or self._dialect.names_messages else (),
            }
        )


def _spent(rounds: Sequence[Reply]) -> Usage:
    return sum((reply.usage for reply in rounds), Usage())
