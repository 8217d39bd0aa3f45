"""Tags that every template has without loading them."""

from datetime import datetime

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _

from convlab.web import dates

register = template.Library()

_VERDICTS = {
    "pass": ("circle-check", _("Passed")),
    "fail": ("circle-x", _("Failed")),
    "flaky": ("circle-dot-dashed", _("Flaky")),
    "error": ("triangle-alert", _("Could not test")),
    "incomplete": ("triangle-alert", _("Incomplete")),
    "pending": ("clock", _("Pending")),
}


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("vendor/lucide.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag
def verdict_badge(verdict: str | None) -> str:
    """A verdict as colour, shape and word."""
    verdict = verdict or "pending"
    shape, word = _VERDICTS[verdict]
    return format_html('<span class="badge {}">{}{}</span>', verdict, icon(shape), word)


@register.simple_tag
def verdict_mark(verdict: str | None) -> str:
    """A verdict as colour and shape, with its word for screen readers and on hover."""
    verdict = verdict or "pending"
    shape, word = _VERDICTS[verdict]
    return format_html(
        '<span class="mark {0}" role="img" aria-label="{1}" title="{1}">{2}</span>',
        verdict,
        word,
        icon(shape),
    )


@register.simple_tag
def stand_in_badge(stand_in: bool) -> str:
    """Goes beside a target's name, so that nobody takes the demo's figures for a model's."""
    return format_html('<span class="badge">{}</span>', _("Rule-based stand-in")) if stand_in else ""


@register.simple_tag(takes_context=True)
def tab(context: template.Context, route: str, label: str) -> str:
    """A link that is the current tab on its page and on those below it."""
    url = reverse(route)
    current = mark_safe(' aria-current="page"') if context["request"].path.startswith(url) else ""
    return format_html('<a href="{}"{}>{}</a>', url, current, label)


register.filter("moment", dates.moment)


@register.filter
def ago(moment: datetime | None) -> str:
    """Roughly how long ago, with the exact time on hover."""
    if not moment:
        return ""
    exact = dates.moment(moment)
    rough = naturaltime(moment)
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, rough)
