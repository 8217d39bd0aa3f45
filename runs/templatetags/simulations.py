"""What pages say about a simulated conversation."""

from django import template

from runs.engine.played import Ending
from runs.explore.report import goal_results
from runs.explore.tally import ENDINGS

register = template.Library()
register.filter(goal_results)


@register.filter
def in_words(ending: Ending) -> str:
    return str(ending.reason or ENDINGS[ending.ended])
