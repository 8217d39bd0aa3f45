"""From a list of messages, in any format, to a transcript of exchanges."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from cases.formats.errors import FormatError
from cases.formats.sheets.columns import plain
from cases.formats.text import check_message
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import MAX_ID, MAX_TURNS
from cases.thinking import split_thinking
from cases.transcript import Exchange, Reply, ToolCall, Transcript

Speaker = Literal["system", "user", "assistant", "tool"]

_NAMES: dict[Speaker, str] = {
    "system": "system developer",
    "user": "user human customer client visitor kunde kundin nutzer nutzerin benutzer benutzerin besucher",
    "assistant": "assistant assistent assistentin bot chatbot gpt chatgpt ai ki model agent",
    "tool": "tool function observation",
}
SPEAKERS = {name: speaker for speaker, names in _NAMES.items() for name in names.split()}


@dataclass(frozen=True)
class Message:
    speaker: Speaker
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""  # Of a tool's result, like the name.
    name: str = ""


def speaker_of(role: str) -> Speaker:
    if speaker := SPEAKERS.get(role) or SPEAKERS.get(plain(role)):
        return speaker
    cause = _("The role “%(role)s” is unknown. Use user, assistant, system or tool.")
    raise FormatError(cause % {"role": short(role)})


def transcript_of(
    messages: Sequence[Message], *, outside_id: str = "", goal: str = "", happened_at: datetime | None = None
) -> Transcript:
    if len(outside_id) > MAX_ID:
        raise FormatError(_("An id can have at most %(limit)s characters.") % {"limit": MAX_ID})
    check_message(max((len(message.text) for message in messages), default=0))
    turns: list[tuple[str, list[Message]]] = []
    for message in messages:
        if message.speaker == "user":
            turns.append((message.text, []))
        elif message.speaker != "system":
            if not turns:
                turns.append(("", []))
            turns[-1][1].append(message)
    if not any(user or _reply(answers[:MAX_TURNS]) for user, answers in turns):
        raise FormatError(_("The conversation has no message from the user or the assistant."))
    if len(turns) > MAX_TURNS or any(len(answers) > MAX_TURNS for _user, answers in turns):
        raise FormatError(_("A conversation can have at most %(limit)s turns.") % {"limit": MAX_TURNS})
    return Transcript(
        exchanges=tuple(Exchange(user=user, reply=_reply(answers)) for user, answers in turns),
        system="\n\n".join(
            message.text for message in messages if message.speaker == "system" and message.text
        ),
        goal=goal,
        outside_id=outside_id,
        happened_at=happened_at,
    )


def _reply(messages: list[Message]) -> Reply | None:
    calls: list[ToolCall] = []
    for message in messages:
        calls += message.calls
        if message.speaker == "tool":
            _answer(calls, message)
    parts = [split_thinking(message.text) for message in messages if message.speaker == "assistant"]
    thinking, text = ("\n\n".join(part[side] for part in parts if part[side]) for side in (0, 1))
    return Reply(text=text, thinking=thinking, tool_calls=tuple(calls)) if text or calls else None


def _answer(calls: list[ToolCall], result: Message) -> None:
    """Logs reuse ids and older ones have none, so a result goes to the likeliest call that still waits."""
    waiting = [index for index, call in enumerate(calls) if call.result is None]
    if not waiting:
        calls.append(ToolCall(name=result.name or "tool", id=result.call_id, result=result.text))
        return
    index = max(
        waiting, key=lambda index: (calls[index].id == result.call_id, calls[index].name == result.name)
    )
    calls[index] = ToolCall.model_validate(dict(calls[index]) | {"result": result.text})


_DATE = re.compile(r"(\d{1,4})([./-])(\d{1,2})\2(\d{1,4}),?(?: +(\d\d?):(\d\d)(?::(\d\d))? *([ap]m)?)?", re.I)


def moment(text: str) -> datetime:
    """A date as logs and sheets write it; UTC unless it says otherwise."""
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(r"(\d{9,10}|\d{13})(\.\d+)?", text):
            return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
        if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):  # Excel's count of days.
            seconds = round(float(text.replace(",", ".")) * 86_400)
            return datetime(1899, 12, 30, tzinfo=UTC) + timedelta(seconds=seconds)
        parts = _DATE.fullmatch(_in_digits(text[:60]))
        value = _spelled(parts) if parts else datetime.fromisoformat(text.removesuffix(" UTC"))
        if 1900 < value.year < 3000:
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    cause = _("The date “%(date)s” is unclear. Write it like 2025-03-31 14:05.")
    raise FormatError(cause % {"date": short(text)})


_MONTHS = ("jan", "feb", "mar|mär", "apr", "may|mai", "jun", "jul", "aug", "sep", "oct|okt", "nov", "dec|dez")


def _in_digits(text: str) -> str:
    """“14 Mar 2025”, “March 14, 2025” and “14. März 2025” as 14.3.2025."""
    for month, name in enumerate(_MONTHS, 1):
        for shape in (rf"^(\d\d?)[. -]+(?:{name})[a-z]*[., -]+", rf"^(?:{name})[a-z]*\.? (\d\d?),? "):
            text = re.sub(shape, rf"\1.{month}.", text, flags=re.IGNORECASE)
    return text


def _spelled(parts: re.Match[str]) -> datetime:
    day, month, year = int(parts[1]), int(parts[3]), int(parts[4])
    if len(parts[1]) == 4:
        day, year = year, day
    elif parts[2] != "." and day != month and day <= 12:
        if month <= 12:
            raise ValueError("Either could be the month.")
        day, month = month, day
    hour, minute, second = (int(digits or 0) for digits in parts.group(5, 6, 7))
    if parts[8]:
        hour = hour % 12 + (12 if parts[8].lower() == "pm" else 0)
    return datetime(year + 2000 if year < 100 else year, month, day, hour, minute, second, tzinfo=UTC)
