"""What a protocol needs beyond settings: how its messages look, and how its answer is read."""

import uuid
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from cases.transcript import ToolCall
from runs.targets.failures import Answer
from runs.targets.http.requests import TargetRequest
from runs.targets.presets.settings import PresetSettings
from runs.targets.replies import NO_RESULT

Event = dict[str, Any]
Fetch = Callable[[str], Awaitable[Any]]
"""The JSON at an address, or None if the server has none there."""


class Reported(Exception):
    """The answer says that the assistant failed. Its argument is the server's own words or object."""


class Foreign(Exception):
    """The answer is not one of this protocol."""


@dataclass
class Reading:
    """What one answer holds."""

    texts: list[str] = field(default_factory=list)  # Paragraphs.
    thinking: str = ""
    calls: list[dict[str, Any]] = field(default_factory=list)  # Each with id, name, arguments and result.
    awaited: list[str] = field(default_factory=list)  # The ids of the calls that we are to answer.
    sources: list[dict[str, Any]] = field(default_factory=list)  # Each with id, title, url and text.
    tokens_in: int = 0
    tokens_out: int = 0
    messages: list[Any] = field(default_factory=list)  # As later requests must repeat them.
    is_unknown: bool = (
        False  # The protocol leaves the reply's place open, and it is in none of the usual ones.
    )


class Dialect:
    """Speaks in one conversation. What it has `learned` about the server holds for all of them."""

    names_messages: ClassVar[bool] = False  # Whether a server may know an earlier reply by its id.

    def __init__(self, settings: PresetSettings, learned: dict[str, Any]) -> None:
        self.settings = settings
        self.learned = learned
        self._seed = uuid.uuid4()

    def message_id(self, role: str, turn: int) -> str:
        """The same in every request, or a server that stores messages would store them again."""
        return str(uuid.uuid5(self._seed, f"{role} {turn}"))

    def message(self, role: str, text: str, turn: int) -> Any:
        return {"role": role, "content": text}

    async def prepare(self, fetch: Fetch) -> None:
        """Ask the server whatever must be known before the first message."""

    def adjusted(self, request: TargetRequest, values: Mapping[str, Any]) -> TargetRequest:
        """The request as it goes out, where a template cannot say it all."""
        return request

    def learns_from(self, refusal: Answer, request: TargetRequest) -> bool:
        """Whether the server only refused the request's wording, and the next one is worded otherwise."""
        return False

    def read(self, document: Any) -> Reading:
        """An answer that is no stream."""
        raise Foreign

    def read_stream(self, events: Sequence[Event]) -> Reading:
        raise Foreign

    def is_whole(self, events: Sequence[Event]) -> bool:
        """Asked of a stream that has no mark at its end."""
        return False

    def with_results(self, messages: list[Any], calls: Sequence[ToolCall]) -> list[Any]:
        """A reading's messages, with the results of the calls that it awaited."""
        return messages


def result_of(call: ToolCall) -> str:
    return NO_RESULT if call.result is None else call.result


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def total(counts: Iterable[Any]) -> int:
    return sum(count for count in counts if type(count) is int)


def bare_tool(tool: Mapping[str, Any]) -> dict[str, Any]:
    """A function's definition, whichever provider's shape it was written in."""
    function = tool["function"] if isinstance(tool.get("function"), dict) else tool
    bare = {key: value for key, value in function.items() if key not in ("type", "input_schema")}
    return {"parameters": function.get("input_schema", {"type": "object", "properties": {}}), **bare}


def is_function(tool: Mapping[str, Any]) -> bool:
    """Otherwise it is one that the provider runs, such as a web search."""
    return tool.get("type", "function") == "function"
