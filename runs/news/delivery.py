"""Deciding which channel hears of a gate, and sending any piece of news in its channel's format."""

import json
from uuid import uuid4

from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from cases.reasons import Reason
from convlab.jobs.queue import enqueue
from convlab.jobs.task import TryAgain
from runs import webhooks
from runs.analytics.gate_history import gates_like
from runs.models import Delivery, Run, Topic, Webhook
from runs.news.gates import GateChange, gate_message
from runs.news.mail import send_mail
from runs.news.message import Link, Message, plain
from runs.news.reminders import candidates_message, excuses_message
from runs.news.schedules import skip_message, skips_told
from runs.news.slack import as_slack
from runs.news.teams import as_teams
from runs.webhooks import Outcome


def announce_gate(run: Run) -> None:
    """Once for a run, in the transaction that wraps it up."""
    channels = Webhook.objects.of_suite(run.suite_id).hearing(Topic.GATES)
    if not (change := channels and GateChange.of(run)):
        return
    for channel in channels:
        last = channel.deliveries.filter(run__in=gates_like(run)).order_by("run").last()
        skip = skips_told(channel, run.schedule_id).last() if run.schedule_id else None
        resumed = skip and not (last and last.pk > skip.pk)
        if change.is_news or (last and last.lost) or resumed:
            enqueue("runs.send_news", channel.deliveries.create(topic=Topic.GATES, run=run).pk)


def deliver(delivery: Delivery) -> None:
    channel, row = delivery.webhook, Delivery.objects.filter(pk=delivery.pk)
    if delivery.arrived:
        return  # Its worker died just after it.
    with translation.override(channel.language):
        if not (message := _message(delivery, _site(channel))):
            row.delete()
            return
        outcome = _send(channel, message, f"{delivery.pk} {delivery.created_at}")
    if outcome.failure and outcome.passing:
        raise TryAgain(outcome.failure)
    failure = outcome.failure and outcome.failure.dump()
    row.update(arrived=outcome.partly or not failure, failure=failure, created_at=timezone.now())


def give_up(failure: Reason, delivery_id: int) -> None:
    unsent = Delivery.objects.filter(pk=delivery_id, arrived=False)
    unsent.update(failure=failure.dump(), created_at=timezone.now())


def send_test(channel: Webhook) -> None:
    with translation.override(channel.language):
        suite = plain(channel.suite.name) if channel.suite else _("All suites")
        message = Message(
            "neutral",
            _("This is a test from convlab."),
            [_("You will hear here of changes in: %(suite)s") % {"suite": suite}, *channel.topic_labels],
            [],
            Link(_("Open convlab"), _site(channel) + reverse("overview")),
        )
        webhooks.note_delivery(_send(channel, message, uuid4().hex).failure, None, channel.pk)


def _message(delivery: Delivery, site: str) -> Message | None:
    """None if it is no longer true."""
    if run := delivery.run:
        # A late "red" must not follow the "green" of a newer gate.
        newer = delivery.webhook.deliveries.filter(run__in=gates_like(run).filter(pk__gt=run.pk))
        change = None if newer.filter(arrived=True).exists() else GateChange.of(run)
        return gate_message(change, site) if change else None
    if delivery.topic == Topic.GATES:
        return skip_message(delivery, site)
    assert delivery.suite
    compose = excuses_message if delivery.topic == Topic.EXCUSES else candidates_message
    return compose(delivery, delivery.suite, site)


def _site(channel: Webhook) -> str:
    return settings.PUBLIC_URL or channel.site


def _send(channel: Webhook, message: Message, key: str) -> Outcome:
    if channel.kind == Webhook.Kind.MAIL:
        return send_mail(message, channel.recipients.splitlines(), key)
    payload = as_slack(message) if channel.kind == Webhook.Kind.SLACK else as_teams(message)
    return webhooks.post(channel, json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode())
