"""Settings, Status: whether work is being done, and by what."""

import platform
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count, Min, Q
from django.http import HttpResponse
from django.shortcuts import render
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from convlab.accounts.access import Request
from convlab.jobs.models import Job
from runs.models import Conversation
from runs.worker.leases import open_runs
from runs.worker.presence import live_workers


def status(request: Request) -> HttpResponse:
    context = {"workers": list(live_workers().order_by("name")), "backlog": _backlog()}
    context["troubled_jobs"] = list(Job.objects.filter(error__isnull=False).order_by("-id")[:20])
    if request.htmx:
        return render(request, "administration/status.html#work", context)
    parts = {
        "convlab": version("convlab-app"),
        "Python": platform.python_version(),
        "Django": version("django"),
        connection.display_name: ".".join(map(str, connection.get_database_version())),
    }
    redis = {"uses_redis": bool(settings.REDIS_URL), "redis_answers": settings.REDIS_URL and _redis_answers()}
    return render(request, "administration/status.html", {**context, **redis, "versions": parts})


def _backlog() -> list[Any]:
    state = Conversation.State
    unfinished = Conversation.objects.filter(run__in=open_runs()).exclude(state=state.DONE)
    by_target = unfinished.values("run__target__name", "run__target__concurrency", "run__target__stand_in")
    playing = Q(state=state.PLAYING, reserved=False)
    counted = by_target.annotate(
        waiting=Count("id", filter=~playing),
        playing=Count("id", filter=playing),
        oldest=Min("created_at", filter=~playing),
    )
    return list(counted.order_by("-waiting", "run__target__name"))


def _redis_answers() -> bool:
    impatient = {"socket_timeout": 1, "socket_connect_timeout": 1, "retry": Retry(NoBackoff(), 0)}
    try:
        with Redis.from_url(settings.REDIS_URL, **settings.REDIS_TLS, **impatient) as client:
            return bool(client.ping())
    except (RedisError, ValueError):
        return False
