"""The one transcript component."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from cases.analysis.observed import observed
from cases.checks.judged import shown_property
from cases.checks.results import Result
from cases.editor.actions import check_value
from cases.transcript import Reply
from runs.engine.played import PlayedTurn
from runs.markup import reply_html

register = template.Library()
register.filter(shown_property)


@register.inclusion_tag("runs/transcript.html")
def transcript(
    turns: Sequence[PlayedTurn],
    focus: int | None = None,
    anchor: str = "turn",
    overall: Sequence[Result] = (),
    correcting: int | None = None,
) -> dict[str, Any]:
    """`focus` is the number of a turn to single out. Two transcripts on one page need different anchors.

    With `correcting`, the id of their conversation, the turns offer to correct their checks.
    """
    return {
        "turns": turns,
        "focus": focus,
        "anchor": anchor,
        "overall": overall,
        "overall_failed": any(result.verdict == "fail" for result in overall),
        "correcting": correcting,
    }


@register.inclusion_tag("runs/make_check.html", takes_context=True)
def make_check(context: template.Context, reply: Reply, sort: str, index: int) -> dict[str, Any]:
    """The button that makes a check of something that a reply came with; see `cases.analysis.observed`."""
    key = f"{sort}-{index}"
    correcting = context.get("correcting")
    if not (correcting or context.get("editable")) or not (check := observed(reply).get(key)):
        return {}
    if correcting:
        return {"check": check, "url": reverse("correction", args=[correcting, context["turn"].number, key])}
    return {"check": check, "value": check_value(check)}


@register.filter
def marked(text: str, results: Iterable[Result] = ()) -> SafeString:
    return mark_safe(reply_html(text, results))


@register.filter
def as_json(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
