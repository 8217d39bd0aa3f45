"""Dates that no reader can misread. Django's English ones put the month first."""

from datetime import date, datetime, timedelta

from django.utils.dateformat import format as format_date
from django.utils.timezone import localtime
from django.utils.translation import gettext as _


def day(when: date) -> str:
    # Translators: a date, in the letters of Django's date filter.
    return format_date(when, _("j M Y"))


def moment(when: datetime) -> str:
    """With its time zone, which is the installation's and may not be the reader's."""
    return format_date(localtime(when), _("j M Y, H:i") + " T")


def monday(when: date) -> date:
    return when - timedelta(days=when.weekday())
