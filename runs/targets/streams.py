"""The ways in which an answer can be a stream, each read as a series of events."""

import re

from runs.targets.data import is_json
from runs.targets.sse import Event, EventReader, is_stream

_LINE_TYPES = ("application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonlines")
STREAM_TYPES = ("text/event-stream", *_LINE_TYPES)

_PREFIXED = re.compile(r'([0-9a-k]):(["\[{].*)')  # The data stream of Vercel's AI SDK 4.


def events_of(answer: str, content_type: str = "") -> tuple[list[Event], list[Event]] | None:
    """The events that are whole and the one that was left open, or None if the answer is no stream."""
    if is_stream(answer):
        reader = EventReader()
        return reader.feed(answer), reader.rest()
    # Not splitlines(), which also ends a line at characters that JSON may hold.
    lines = [line for line in map(str.strip, answer.split("\n")) if line]
    if not lines:
        return None
    if (first := _PREFIXED.fullmatch(lines[0])) and is_json(first[2]):
        events = list(map(_prefixed_event, lines))
    elif lines[0][0] == "{" and is_json(lines[0]) and (lines[1:] or content_type.startswith(_LINE_TYPES)):
        events = [Event("", line) for line in lines]
    else:
        return None
    return events[:-1], events[-1:]


def _prefixed_event(line: str) -> Event:
    code, _, data = line.partition(":")
    if code == "0":
        return Event("", data)
    # Only the code 0 is reply text; reasoning, for one, has another.
    return Event("error" if code == "3" else code, data if data[:1] == "{" else f'{{"data": {data}}}')
