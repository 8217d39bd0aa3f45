"""A signed message when a gate turns red or green again.

The body is what Slack's incoming webhooks take; the headers follow the Standard Webhooks specification.
"""

import asyncio
import base64
import hmac
import html
import json
import secrets
import time
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from django.conf import settings
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.values import Verdict
from convlab.jobs.queue import enqueue
from convlab.jobs.task import TryAgain
from runs.analytics.figures import conclusion
from runs.analytics.gate_history import gates_like, was_cancelled
from runs.analytics.summaries import Summary, summary_of
from runs.encryption import Unreadable, decrypt
from runs.models import Delivery, Run, Webhook
from runs.targets.base import Secrets
from runs.targets.failures import Failure
from runs.targets.retries import persist

_PREFIX = "whsec_"
_TIMEOUT = 8
_RETRIES = 2

_UNREADABLE = define(
    "webhook.unreadable",
    gettext_noop("The address was stored under another secret key. Remove this and add it again."),
)
_REFUSED = define(
    "webhook.refused", gettext_noop("The receiver answered with HTTP %(status)s. Check the address.")
)


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def has_turned(run: Run) -> bool:
    """Only a pass is green. A gate that stays red is news again only if it goes from untested to failing."""
    gates = gates_like(run).exclude(was_cancelled())
    latest = list(gates.filter(finished_at__lte=run.finished_at).values_list("id", "verdict")[:2])
    if not latest or latest[0][0] != run.pk:
        return False  # Partial, cancelled, or overtaken by a newer gate.
    was = latest[1][1] if len(latest) > 1 else Verdict.PASS
    return was != run.verdict and (was, run.verdict) != (Verdict.FAIL, Verdict.INCOMPLETE)


def notify(run: Run) -> None:
    webhooks = Webhook.objects.filter(Q(suite=None) | Q(suite=run.suite_id)).exclude(deliveries__run=run)
    if webhooks and has_turned(run):
        for webhook in webhooks:
            enqueue("runs.send_webhook", run.pk, webhook.pk)


def send_webhook(run: Run, webhook: Webhook) -> None:
    """A message may come twice if a worker dies at it, and then has the same id."""
    delivered = webhook.deliveries.filter(failure__isnull=True)
    if delivered.filter(Q(run=run) | Q(run__in=gates_like(run).filter(pk__gt=run.pk))).exists():
        return  # A late "red" must not follow the "green" of a newer gate.
    with translation.override(webhook.language):
        message = _message(summary_of(run))
    failure, passing = _send(webhook, f"run-{run.pk}-{webhook.pk}", message, _RETRIES)
    note_delivery(failure, run.pk, webhook.pk)
    if failure and passing:
        raise TryAgain(failure)


def send_test(webhook: Webhook) -> None:
    with translation.override(webhook.language):
        text = _("This is a test from convlab. You will hear here when a gate turns red or green again.")
    failure, _passing = _send(webhook, f"test-{uuid4().hex}", {"text": text, "type": "test"}, retries=0)
    note_delivery(failure, None, webhook.pk)


def note_delivery(failure: Reason | None, run_id: int | None, webhook_id: int) -> None:
    if Webhook.objects.filter(pk=webhook_id).exists():
        noted = {"failure": failure.dump() if failure else None, "created_at": timezone.now()}
        if not (run_id and Delivery.objects.filter(webhook=webhook_id, run=run_id).update(**noted)):
            Delivery.objects.create(webhook_id=webhook_id, run_id=run_id, **noted)


def _message(summary: Summary) -> dict[str, Any]:
    run, green = summary.run, summary.run.verdict == Verdict.PASS
    names = {"suite": run.suite.name, "target": run.assistant.name}
    opening = (
        _("%(suite)s is green again on %(target)s.") if green else _("%(suite)s turned red on %(target)s.")
    )
    lines = [f"{'✅' if green else '❌'} {opening % names}", conclusion(run, summary.figures)]
    lines += [f"{figure.label}: {figure}" for figure in summary.figures if figure.total]
    text = html.escape("\n".join(lines), quote=False)  # Slack reads <…> as a link or a call to everyone.
    url = settings.PUBLIC_URL + run.get_absolute_url() if settings.PUBLIC_URL else None
    figures: dict[str, Any] = {figure.kind: figure.data() for figure in summary.figures}
    lenient = {"need": run.need, "baseline_from": run.baseline_from and run.baseline_from.isoformat()}
    figures |= {name: value for name, value in lenient.items() if value}
    return {
        "text": f"{text}\n<{url}|{_('Open the run')}>" if url else text,
        "type": "gate.green" if green else "gate.red",
        "data": {"run": run.pk, "url": url, "verdict": run.verdict, "label": run.label, **names, **figures},
    }


def _send(
    webhook: Webhook, message_id: str, message: dict[str, Any], retries: int
) -> tuple[Reason | None, bool]:
    """Why it failed, if it did, and whether that may pass."""
    try:
        address, secret = decrypt(webhook.sealed_address), decrypt(webhook.sealed_secret)
        body = json.dumps(message).encode()
        asyncio.run(_post(address, body, _signed(secret, message_id, body), retries))
    except Unreadable:
        return _UNREADABLE(), False
    except Failure as failure:
        # Its own reason would speak of models and keys, and might quote the address.
        return _REFUSED(status=failure.answer.status) if failure.answer else failure.reason, failure.passing
    return None, False


def _signed(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    now = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}


async def _post(address: str, body: bytes, headers: dict[str, str], retries: int) -> None:
    from runs.targets.outgoing import Outgoing  # aiohttp is slow to import, and most runs tell nobody.

    async with Outgoing(Secrets(key=urlsplit(address).path)) as out:
        await persist(lambda: out.post(address, body, headers=headers, timeout=_TIMEOUT), retries=retries)
