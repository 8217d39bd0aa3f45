"""What was said in a conversation, whether it was played or imported."""

import json
from collections.abc import Sequence
from datetime import datetime

from pydantic import Field, JsonValue

from cases.reasons import Reason
from cases.values import Text, Value


class ToolCall(Value):
    name: Text
    arguments: JsonValue = None  # An object, or the raw text where that was not JSON.
    result: Text | None = None
    id: Text = ""


class Source(Value):
    """A passage that the assistant retrieved for its reply."""

    id: Text = ""
    title: Text = ""
    url: Text = ""
    text: Text = ""

    @property
    def names(self) -> tuple[str, ...]:
        """What it can be cited by."""
        return tuple(name for name in (self.id, self.title, self.url) if name.strip())

    @property
    def label(self) -> str:
        return next((name for name in (self.title, self.id, self.url) if name.strip()), "")


class Usage(Value):
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float = 0

    def __add__(self, other: "Usage") -> "Usage":
        if self is NO_USAGE or other is NO_USAGE:  # Most of the sums of a turn.
            return other if self is NO_USAGE else self
        return Usage(
            tokens_in=self.tokens_in + other.tokens_in,
            tokens_out=self.tokens_out + other.tokens_out,
            cost=self.cost + other.cost,
        )


NO_USAGE = Usage()


class Reply(Value):
    """Everything that the assistant did between one user message and the next."""

    text: Text = ""
    thinking: Text = ""
    tool_calls: tuple[ToolCall, ...] = ()
    sources: tuple[Source, ...] | None = None  # None: the target has no path to them, or that found nothing.
    # All that the target has a path to; None where the answer lacks one. A factory spares a deep copy.
    fields: dict[Text, JsonValue] = Field(default_factory=dict)
    unmatched_paths: tuple[Text, ...] = ()  # Those to sources and fields that found nothing here.
    seconds: float = 0  # Retries and waiting aside.
    usage: Usage = NO_USAGE
    notes: tuple[Reason, ...] = ()  # Retries and dropped parameters, which can flatter a result.
    steps: tuple[JsonValue, ...] = ()  # The protocol's own messages of a tool loop, to send again unchanged.


def sources_of(replies: Sequence[Reply]) -> tuple[Source, ...] | None:
    """Those of all the replies, each once."""
    seen = [reply.sources for reply in replies if reply.sources is not None]
    return tuple(dict.fromkeys(source for sources in seen for source in sources)) if seen else None


def as_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class Exchange(Value):
    user: Text
    reply: Reply | None = None  # None where the assistant never answered.
    # On a conversation's first: the values that it was played with.
    variables: dict[Text, Text] = Field(default_factory=dict)


def variables_of(conversation: Sequence[Exchange]) -> dict[str, str]:
    """By name, since PostgreSQL keeps no order."""
    return dict(sorted(conversation[0].variables.items())) if conversation else {}


class Transcript(Value):
    """A conversation from elsewhere. An assistant that speaks first has an exchange with no user text."""

    exchanges: tuple[Exchange, ...]
    system: Text = ""
    goal: Text = ""
    outside_id: Text = ""
    happened_at: datetime | None = None
