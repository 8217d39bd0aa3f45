from django import template

from runs.dashboards.tables import percent

register = template.Library()
register.filter(percent)
