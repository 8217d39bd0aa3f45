"""A message as an Adaptive Card, in the envelope that a Teams workflow takes.

Its text is in text runs, which unlike a `TextBlock` are not read as Markdown.
"""

import re
from typing import Any

from runs.news.message import Link, Message

_COLOURS = {"good": "Good", "bad": "Attention", "warning": "Warning", "neutral": "Default"}
_FUNCTION = re.compile(r"\{(?=\{)")  # {{DATE(…)}} is worked out even in a text run.


def as_teams(message: Message) -> dict[str, Any]:
    body = [_paragraph(_run(message.title, weight="Bolder", size="Medium", color=_COLOURS[message.tone]))]
    body += [_paragraph(_run(line)) for line in message.lines]
    for listing in message.listings:
        body.append(_paragraph(_run(listing.heading, weight="Bolder"), spacing="Medium"))
        body += map(_item, listing.links)
    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.4",
        "body": body,
        "actions": [_open(message.action) | {"title": message.action.text}],
        "msteams": {"width": "full"},
    }
    attached = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return {"type": "message", "attachments": [attached]}


def _item(link: Link) -> dict[str, Any]:
    note = [_run(f" ({link.note})", isSubtle=True)] if link.note else []
    return _paragraph(_run("• "), _run(link.text, color="Accent", selectAction=_open(link)), *note)


def _open(link: Link) -> dict[str, str]:
    return {"type": "Action.OpenUrl", "url": link.url}


def _paragraph(*runs: dict[str, Any], spacing: str = "Small") -> dict[str, Any]:
    return {"type": "RichTextBlock", "spacing": spacing, "inlines": list(runs)}


def _run(text: str, **style: Any) -> dict[str, Any]:
    return {"type": "TextRun", "text": _FUNCTION.sub("{ ", text), **style}
