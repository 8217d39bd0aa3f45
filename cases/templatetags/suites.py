from typing import Any

from django import template

from cases.models import Suite

register = template.Library()


@register.inclusion_tag("cases/suite_switcher.html", takes_context=True)
def suite_switcher(context: template.Context, suite: Suite) -> dict[str, Any]:
    """A menu that opens the same page for another suite."""
    suites = Suite.objects.active().order_by("name").only("name")
    return {"suite": suite, "suites": suites, "request": context["request"], "user": context["user"]}
