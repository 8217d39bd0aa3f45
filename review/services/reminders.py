"""Telling channels that new candidates wait."""

from django.db.models import Q

from review.services.queue import waiting
from runs.models import Topic
from runs.news.reminders import open_reminders, post, told_before


def remind_of_candidates() -> None:
    for reminder in open_reminders(Topic.CANDIDATES):
        queue, earlier = waiting().filter(suite=reminder.suite), told_before(reminder)
        told = set(earlier.values_list("about", flat=True).first() or ())
        # The first find of a simulation must not use up the day's message.
        complete = queue.filter(Q(run=None) | Q(run__finished_at__isnull=False))
        if set(complete.values_list("pk", flat=True)) - told:
            # A queue may be long, and only the last one that arrived is needed again.
            earlier.filter(pk__in=earlier.filter(arrived=True).values("pk")[1:]).delete()
            post(reminder, list(queue.values_list("pk", flat=True)))
