"""Server-sent events, read piece by piece as they arrive."""

import re
from dataclasses import dataclass

DONE = "[DONE]"  # OpenAI's last event, which many others have taken up.

_LINE_END = re.compile(r"\r\n|\r|\n")
_OPENING = re.compile(r"\s*(data|event|id|retry|error(?=: *\{))?:")


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    data: str


def is_stream(text: str) -> bool:
    """Goes by the answer's beginning, since servers often declare the wrong content type."""
    return bool(_OPENING.match(text))


class EventReader:
    def __init__(self) -> None:
        self._line: list[str] = []
        self._after_return = False
        self._name = ""
        self._data: list[str] = []

    def feed(self, piece: str) -> list[Event]:
        """The events that this piece completes."""
        if not piece:
            return []
        split_ending = self._after_return and piece[0] == "\n"
        self._after_return = piece[-1] == "\r"
        *endings, rest = _LINE_END.split(piece[1:] if split_ending else piece)
        events = []
        for ending in endings:
            line, self._line = "".join((*self._line, ending)), []
            if event := self._take(line):
                events.append(event)
        self._line.append(rest)
        return events

    def rest(self) -> list[Event]:
        """An event that the stream left open: cut short, or sent without its empty line."""
        return self.feed("\n\n\n")

    def _take(self, line: str) -> Event | None:
        if not line:
            event = Event(self._name, "\n".join(self._data)) if self._data or self._name else None
            self._name, self._data = "", []
            return event
        field, _, value = line.partition(":")
        if field == "data":
            self._data.append(value.removeprefix(" "))
        elif field == "event":
            self._name = value.strip()
        elif field == "error":  # No field of the standard, but older llama.cpp servers send it.
            self._name, self._data = "error", [value.strip()]
        return None
