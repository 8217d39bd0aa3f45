"""Settings: the channels that news is sent to."""

from typing import NamedTuple

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from convlab.accounts import audit
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.jobs.models import Job
from convlab.jobs.queue import enqueue
from convlab.web.form_base import locking, merged_form
from runs import events
from runs.forms.webhooks import WebhookForm
from runs.models import Delivery, Webhook
from runs.news.mail import NO_SERVER
from runs.webhooks import new_secret


class ChannelRow(NamedTuple):
    channel: Webhook
    job: Job | None  # That is sending to it.
    last: Delivery | None
    last_failed: Delivery | None


@never_cache
@requires(Role.ADMIN)
def webhooks(request: Request) -> HttpResponse:
    form, secret = WebhookForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        secret = new_secret() if form.chosen_kind == Webhook.Kind.SIGNED else ""
        channel = form.store(_site(request), secret)
        audit.record(request.user, events.WEBHOOK_ADDED(name=channel.name, host=channel.destination), channel)
        if not secret:
            return redirect("webhooks")
        form = WebhookForm()
    context = {"form": form, "secret": secret, "rows": _rows(), "no_mail": _no_mail()}
    return render(request, "runs/webhooks.html", context)


@never_cache
@requires(Role.ADMIN)
@locking(Webhook.objects.filter)
def edit(request: Request, pk: int) -> HttpResponse:
    channel = get_object_or_404(Webhook, pk=pk)
    sent = request.POST if request.method == "POST" else None
    form = merged_form(lambda data: WebhookForm(data, channel), sent, address=channel.sealed_address)
    if form.is_valid():
        form.store(_site(request))
        event = events.WEBHOOK_CHANGED(name=channel.name, host=channel.destination)
        audit.record(request.user, event, channel)
        return redirect("webhooks")
    context = {"form": form, "channel": channel, "no_mail": _no_mail()}
    return render(request, "runs/news/edit.html", context)


@require_POST
@requires(Role.ADMIN)
def try_out(request: Request, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    enqueue("runs.test_webhook", webhook.pk)
    audit.record(request.user, events.WEBHOOK_TESTED(name=webhook.name), webhook)
    return redirect("webhooks")


@require_POST
@requires(Role.ADMIN)
def remove(request: Request, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    audit.record(request.user, events.WEBHOOK_REMOVED(name=webhook.name), webhook)
    webhook.delete()
    return redirect("webhooks")


def _no_mail() -> str:
    return "" if settings.MAIL_SERVER else str(NO_SERVER())


def _site(request: Request) -> str:
    return request.build_absolute_uri("/").rstrip("/")


def _rows() -> list[ChannelRow]:
    jobs = Job.objects.filter(finished_at=None)
    news = {job.args[0]: job for job in jobs.filter(task="runs.send_news")}
    sending = {row.webhook_id: news[row.pk] for row in Delivery.objects.filter(pk__in=news)}
    sending |= {job.args[-1]: job for job in jobs.filter(task__in=["runs.send_webhook", "runs.test_webhook"])}
    rows = []
    for channel in Webhook.objects.select_related("suite").order_by("id"):
        ended = channel.deliveries.ended().order_by("created_at", "id")
        failed = ended.filter(failure__isnull=False)
        rows.append(ChannelRow(channel, sending.get(channel.pk), ended.last(), failed.last()))
    return rows
