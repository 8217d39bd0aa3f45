"""News that no gate brings: excuses that end, and candidates that wait.

Every worker looks for them. A channel gets one of each for a suite in a day, which the database holds it to.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cases.i18n import numeral
from cases.models import Case, Suite
from convlab.jobs.queue import enqueue
from runs.models import Delivery, Topic, Webhook
from runs.news.case_names import Entry, listing
from runs.news.message import Link, Message, plain

LOOK_EVERY = timedelta(minutes=1)

_FIRST_HOUR = 8  # Of the team's day. What the night has brought comes as one message.
_NOTICE = timedelta(days=7)


def open_reminders(topic: Topic) -> Iterator[Delivery]:
    """Those that may still be sent today, unsaved and about nothing yet."""
    now = timezone.localtime()
    channels = Webhook.objects.hearing(topic) if now.hour >= _FIRST_HOUR else []
    for channel in channels:
        done = channel.deliveries.filter(topic=topic, day=now.date()).values("suite")
        for suite in Suite.objects.active().exclude(pk__in=done):
            if channel.suite_id in (None, suite.pk):
                yield Delivery(webhook=channel, topic=topic, suite=suite, day=now.date())


def told_before(reminder: Delivery) -> QuerySet[Delivery]:
    """The newest first. What was lost does not count, so it is said again the next day."""
    like_it = reminder.webhook.deliveries.filter(topic=reminder.topic, suite=reminder.suite)
    return like_it.not_lost().order_by("-day")


@transaction.atomic
def post(reminder: Delivery, about: Sequence[Any]) -> None:
    key = {name: getattr(reminder, name) for name in ("webhook", "topic", "suite", "day")}
    row, first = Delivery.objects.get_or_create(**key, defaults={"about": about})
    if first:
        enqueue("runs.send_news", row.pk)


def remind_of_excuses() -> None:
    for reminder in open_reminders(Topic.EXCUSES):
        recent = told_before(reminder).filter(day__gte=timezone.localdate() - _NOTICE)
        told = {tuple(excuse) for about in recent.values_list("about", flat=True) for excuse in about}
        if untold := [excuse for excuse in _ending(reminder) if excuse not in told]:
            post(reminder, untold)


def _ending(reminder: Delivery) -> list[tuple[int, str]]:
    """Each case with its excuse's last day, so that one which was extended is news again."""
    today = timezone.localdate()
    excused = Case.objects.active().filter(suite=reminder.suite).exclude(known_failure="")
    ending = excused.filter(current__isnull=False, until__range=(today, today + _NOTICE))
    return [(pk, day.isoformat()) for pk, day in ending.order_by("until", "id").values_list("pk", "until")]


def excuses_message(reminder: Delivery, suite: Suite, site: str) -> Message | None:
    """None if they have all been extended or withdrawn since."""
    entries = [
        Entry(pk, site + reverse("case", args=[pk]), _until(date.fromisoformat(day)))
        for pk, day in _ending(reminder)
        if [pk, day] in reminder.about
    ]
    if not entries:
        return None
    headline = ngettext(
        "%(count)s excuse in %(suite)s is about to end.",
        "%(count)s excuses in %(suite)s are about to end.",
        len(entries),
    )
    url = f"{site}{reverse('cases')}?suite={suite.pk}&state=known"
    return Message(
        "warning",
        headline % {"count": numeral(len(entries)), "suite": plain(suite.name)},
        [_("After its last day, a case that still fails blocks the gate again.")],
        listing(_("Known failures"), entries, url),
        Link(_("Open the known failures"), url),
    )


def _until(day: date) -> str:
    return _("until %(day)s") % {"day": date_format(day)}


def candidates_message(reminder: Delivery, suite: Suite, site: str) -> Message:
    count = len(reminder.about)
    headline = ngettext(
        "%(count)s candidate waits for review in %(suite)s.",
        "%(count)s candidates wait for review in %(suite)s.",
        count,
    )
    return Message(
        "neutral",
        headline % {"count": numeral(count), "suite": plain(suite.name)},
        [_("Nothing becomes a case until a person has decided.")],
        [],
        Link(_("Open the queue"), f"{site}{reverse('review')}?suite={suite.pk}"),
    )
