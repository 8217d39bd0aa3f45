"""A message as Block Kit, for Slack's incoming webhooks.

It is rich text, whose elements are taken literally. In `mrkdwn` nothing can escape * _ ~ or `.
"""

import html
from typing import Any

from runs.news.message import Link, Message


def as_slack(message: Message) -> dict[str, Any]:
    blocks = [[_section(_text(message.title, bold=True)), _section(_text("\n".join(message.lines)))]]
    for listing in message.listings:
        items = [_linked(link) for link in listing.links]
        bullets = {"type": "rich_text_list", "style": "bullet", "elements": items}
        blocks.append([_section(_text(listing.heading, bold=True)), bullets])
    blocks.append([_linked(message.action)])
    return {
        # For notifications. Here Slack does read <…> as a link or a call to everyone.
        "text": html.escape(message.title, quote=False),
        "mrkdwn": False,
        "unfurl_links": False,
        "blocks": [{"type": "rich_text", "elements": elements} for elements in blocks],
    }


def _linked(link: Link) -> dict[str, Any]:
    note = [_text(f" ({link.note})")] if link.note else []
    return _section({"type": "link", "url": link.url, "text": link.text}, *note)


def _section(*elements: dict[str, Any]) -> dict[str, Any]:
    return {"type": "rich_text_section", "elements": list(elements)}


def _text(text: str, *, bold: bool = False) -> dict[str, Any]:
    return {"type": "text", "text": text} | ({"style": {"bold": True}} if bold else {})
