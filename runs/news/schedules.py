"""News of a scheduled start that was skipped, where there is no run to tell of."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from convlab.jobs.queue import enqueue
from runs.models import Delivery, Schedule, Topic, Webhook
from runs.news.message import Link, Message, plain


def announce_skip(schedule: Schedule, *, again: bool) -> None:
    """Under the schedule's lock. If it is skipped `again`, only a channel that has not heard is told."""
    for channel in Webhook.objects.of_suite(schedule.suite_id).hearing(Topic.GATES):
        last = skips_told(channel, schedule.pk).last()
        if not (again and last and not last.lost):
            row = channel.deliveries.create(topic=Topic.GATES, suite=schedule.suite, about=[schedule.pk])
            enqueue("runs.send_news", row.pk)


def skips_told(channel: Webhook, schedule_id: int) -> QuerySet[Delivery]:
    return channel.deliveries.filter(topic=Topic.GATES, about=[schedule_id]).order_by("id")


def skip_message(delivery: Delivery, site: str) -> Message | None:
    """None if it has been seen to since. The cause stays on the page, since it may name a case."""
    schedule = Schedule.objects.active().filter(pk__in=delivery.about, skipped__isnull=False).first()
    if not schedule:
        return None
    names = {"suite": plain(schedule.suite.name), "target": plain(schedule.target.name)}
    return Message(
        "warning",
        _("%(suite)s could not be tested on %(target)s.") % names,
        [_("A schedule could not start."), f"{plain(str(schedule))} · {schedule.rhythm}"],
        [],
        Link(_("Open the schedules"), site + schedule.get_absolute_url()),
    )
