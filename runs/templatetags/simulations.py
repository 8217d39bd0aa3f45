"""What pages say about a simulated conversation."""

from django import template

from runs.analytics.simulations import ENDINGS
from runs.engine.played import Ending
from runs.reports.simulation import goal_results

register = template.Library()
register.filter(goal_results)


@register.filter
def in_words(ending: Ending) -> str:
    return str(ending.reason or ENDINGS[ending.ended])
