"""A conversation pasted as "User: … / Assistant: …"."""

import re

from cases.formats.chats.dialogue import SPEAKERS, Message, Speaker, transcript_of
from cases.formats.errors import at_line
from cases.formats.found import Found
from cases.i18n import gettext as _
from cases.messages import short

# A reply may well have a line that starts with "Model:" or "Tool:".
_LABELS = "|".join(name for name, speaker in SPEAKERS.items() if speaker != "tool" and name != "model")
_TIME = r"(?:[\[(]?\d[\d:./, T-]{3,24}(?:[ap]m|Uhr|Z)?[\])]?)"
_SPEAKER = re.compile(
    rf"[\s>*_#-]{{0,20}}{_TIME}?[\s*_-]{{0,5}}({_LABELS})[*_]{{0,2}}\s?(?:\([^()]{{0,40}}\)|{_TIME})?"
    r"[*_]{0,2}\s{0,3}[:：](?:[*_]{1,2}(?=\s|$))?\s*",
    re.IGNORECASE,
)


def fits(text: str) -> bool:
    return any(_speaker(line) in ("user", "assistant") for line in text.split("\n", 200)[:200])


def _speaker(line: str) -> Speaker | None:
    label = _SPEAKER.match(line)
    return SPEAKERS.get(label[1].casefold()) if label else None


def read(text: str, found: Found) -> None:
    found.format = _("Chat text")
    said: list[tuple[Speaker, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        speaker = _speaker(line)
        if speaker and not (speaker == "system" and said):
            said.append((speaker, [_SPEAKER.sub("", line, count=1).rstrip()]))
        elif said:
            said[-1][1].append(line.rstrip())
        elif line.strip():
            found.note(
                _("“%(text)s” stands before the first speaker.") % {"text": short(line)}, at_line(number)
            )
    found.transcripts.append(transcript_of([Message(who, "\n".join(lines).strip()) for who, lines in said]))
