"""Conversations with an OpenAI-compatible server, tool loop included."""

import secrets as tokens
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cases.reasons import Reason
from cases.transcript import NO_USAGE, Exchange, Reply, ToolCall
from cases.variables import filled
from runs.targets import reasons
from runs.targets.base import Pace, Secrets
from runs.targets.connection import Connection
from runs.targets.data import as_object, cleaned, dumps, is_json, loads
from runs.targets.failures import Failure, paid
from runs.targets.filling import require_values
from runs.targets.openai.completion import Completion, read_completion
from runs.targets.openai.params import Changes, changed, next_change
from runs.targets.openai.sdk import Completions
from runs.targets.openai.settings import OpenAISettings
from runs.targets.replies import NO_RESULT, NO_WORDS, TOOL_ROUNDS, history_was_cut, usable
from runs.targets.retries import Success, persist
from runs.targets.template import VARIABLE, prefixed

_SIGNED = ("reasoning_content", "reasoning_details", "extra_content")


@dataclass
class _OpenAISession:
    """The server keeps nothing, so there is nothing to open or close."""

    client: "OpenAIClient"
    variables: dict[str, str]
    warning: Reason | None = None

    async def open(self) -> None:
        pass

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        return await self.client.reply_to(history, user, tool_results, self.variables)

    async def close(self) -> None:
        pass


class OpenAIClient:
    """A Client and a Model."""

    def __init__(self, settings: OpenAISettings, secrets: Secrets, pace: Pace | None) -> None:
        self._settings = settings
        self._connection = Connection(settings, secrets, pace)
        self._completions = Completions(settings, secrets, self._connection)
        self._changes: Changes = {}
        self._variables_needed = [VARIABLE + name for name in settings.variables_needed]

    def session(self, variables: Mapping[str, str] | None = None) -> _OpenAISession:
        return _OpenAISession(self, dict(variables or {}))

    async def close(self) -> None:
        await self._connection.close()

    async def reply_to(
        self,
        history: Sequence[Exchange],
        user: str,
        tool_results: Mapping[str, str],
        variables: Mapping[str, str],
    ) -> Reply:
        require_values(self._variables_needed, prefixed(VARIABLE, variables))
        messages = [*self._opening(history, variables), {"role": "user", "content": user}]
        tools = {"tools": self._settings.tools} if self._settings.tools else {}
        rounds: list[Success[Completion]] = []
        calls: list[ToolCall] = []
        steps: list[dict[str, Any]] = []
        spent = NO_USAGE
        for _ in range(TOOL_ROUNDS):
            with paid(spent):
                body = {"messages": messages + steps, **tools}
                rounds.append(await self._ask(body, self._settings.params, variables))
            completion = rounds[-1].value
            spent += completion.usage
            if not completion.tool_calls:
                usable(Reply(text=completion.text, thinking=completion.thinking, usage=spent))
                steps += [_last_step(completion)] if steps else []
                return self._reply(rounds, calls, steps, history)
            answered = [_answered(call, tool_results) for call in completion.tool_calls]
            calls += answered
            steps += _tool_messages(completion, answered)
            if any(call.result is None for call in answered):
                return self._reply(rounds, calls, steps, history)
        with paid(spent):
            raise Failure(reasons.tool_loop(rounds=TOOL_ROUNDS))

    async def complete(
        self,
        messages: Sequence[Mapping[str, str]],
        *,
        schema: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> Reply:
        wanted = {**self._settings.params, **(params or {})}
        if schema:
            strict = schema.get("additionalProperties") is False
            shape = {"name": "answer", "schema": schema, "strict": strict}
            wanted["response_format"] = {"type": "json_schema", "json_schema": shape}
        body = {"messages": [cleaned(dict(message)) for message in messages]}
        return usable(self._reply([await self._ask(body, wanted, {}, our_schema=bool(schema))]))

    def _opening(self, history: Sequence[Exchange], variables: Mapping[str, str]) -> list[Any]:
        prompt = filled(self._settings.system_prompt, variables)
        messages: list[Any] = [{"role": "system", "content": prompt}] if prompt else []
        for exchange in history:
            if exchange.user:
                messages.append({"role": "user", "content": exchange.user})
            if reply := exchange.reply:
                messages += reply.steps or [{"role": "assistant", "content": reply.text or NO_WORDS}]
                if as_object(messages[-1]).get("role") == "tool":
                    messages.append({"role": "assistant", "content": NO_WORDS})
        return messages

    async def _ask(
        self,
        body: Mapping[str, Any],
        params: Mapping[str, Any],
        variables: Mapping[str, str],
        *,
        our_schema: bool = False,
    ) -> Success[Completion]:
        changes = dict(self._changes)
        while True:  # Each round renames or drops a parameter, so it ends.
            sent, notes = changed(params, changes)
            attempt = partial(self._once, {"model": self._settings.model, **body, **sent}, variables)
            try:
                success = await persist(
                    attempt,
                    retries=self._settings.retries,
                    pace=self._connection.pace,
                    at_most_once=self._settings.side_effects,
                )
            except Failure as failure:
                answer = failure.answer if failure.reason.code == "target.http_error" else None
                if not (answer and (change := next_change(answer, params, changes, our_schema=our_schema))):
                    raise
                changes |= change
            else:
                self._changes |= changes  # Only now is it known that the changes were the cure.
                return replace(success, notes=success.notes + notes)

    async def _once(self, body: Mapping[str, Any], variables: Mapping[str, str]) -> Completion:
        answer = await self._completions.create(body, variables)
        return read_completion(answer, self._connection.redactor, self._settings.usage)

    def _reply(
        self,
        rounds: Sequence[Success[Completion]],
        calls: Sequence[ToolCall] = (),
        steps: Sequence[Any] = (),
        history: Sequence[Exchange] = (),
    ) -> Reply:
        notes = [note for attempt in rounds for note in attempt.notes]
        notes += [reasons.history_cut()] if history_was_cut(history, rounds[0].value.usage.tokens_in) else []
        notes += [reasons.no_tool_result(name=call.name) for call in calls if call.result is None]
        return Reply(
            text="\n\n".join(attempt.value.text for attempt in rounds if attempt.value.text.strip()),
            thinking="\n\n".join(attempt.value.thinking for attempt in rounds if attempt.value.thinking),
            tool_calls=tuple(calls),
            seconds=sum(attempt.seconds for attempt in rounds),
            usage=sum((attempt.value.usage for attempt in rounds), NO_USAGE),
            notes=tuple(note for at, note in enumerate(notes) if note not in notes[:at]),
            steps=tuple(steps),
        )


def _answered(call: ToolCall, results: Mapping[str, str]) -> ToolCall:
    # Some local servers give no id. Nine letters and digits are the only kind that Mistral's models take.
    return call.model_copy(
        update={"result": results.get(call.name), "id": call.id or tokens.token_hex(5)[:9]}
    )


def _last_step(completion: Completion) -> dict[str, Any]:
    """In a turn with tools, a server may want the reasoning of every message back."""
    signed = {key: value for key, value in _kept(completion.message).items() if key in _SIGNED}
    return {"role": "assistant", "content": completion.text, **signed}


def _kept(message: Mapping[str, Any]) -> dict[str, Any]:
    # DeepSeek misses its reasoning even where that was empty.
    return {key: value for key, value in message.items() if value or (key in _SIGNED and value == "")}


def _tool_messages(completion: Completion, calls: Sequence[ToolCall]) -> list[dict[str, Any]]:
    """The assistant's message, with extras such as signed reasoning left in, and then the results."""
    message = _kept(completion.message)
    message |= {
        "role": "assistant",
        "content": completion.text or None,
        "tool_calls": [_as_sent(raw, call) for raw, call in zip(message["tool_calls"], calls, strict=True)],
    }
    results = [
        {
            "role": "tool",
            "tool_call_id": call.id,
            "content": NO_RESULT if call.result is None else call.result,
        }
        for call in calls
    ]
    return [message, *results]


def _as_sent(raw: Any, call: ToolCall) -> dict[str, Any]:
    extra = raw if isinstance(raw, dict) and "function" in raw else {}
    arguments = as_object(extra.get("function")).get("arguments")
    if not (isinstance(arguments, str) and is_json(arguments) and loads(arguments) == call.arguments):
        arguments = call.arguments if isinstance(call.arguments, str) else dumps(call.arguments)
    return extra | {
        "id": call.id,
        "type": "function",
        "function": {"name": call.name, "arguments": arguments},
    }
