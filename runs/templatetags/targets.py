from django import template

from runs.forms.target_fields import field_name
from runs.targets.data import dumps

register = template.Library()

register.filter("field_name", field_name)
register.filter("as_attribute", dumps)
