from django import template

from runs.analytics.tables import percent

register = template.Library()
register.filter(percent)
