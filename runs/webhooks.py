"""Posting to a channel's address, and the signed message when a gate turns red or green again.

Its body is what Slack's incoming webhooks take; the headers follow the Standard Webhooks specification.
"""

import asyncio
import base64
import hmac
import html
import json
import re
import secrets
import time
from typing import Any, NamedTuple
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
from runs.analytics.gate_history import gates_like, gates_until
from runs.analytics.summaries import Summary, summary_of
from runs.encryption import Unreadable, decrypt
from runs.models import Delivery, Run, Webhook
from runs.targets.base import Secrets
from runs.targets.failures import Answer, Failure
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
_REFUSED_AS = define(
    "webhook.refused_as",
    gettext_noop("The receiver answered with HTTP %(status)s (%(code)s). Check the address."),
)
_ERROR_CODE = re.compile(r'\A([a-z_]{5,40})\Z|"code":\s*"([A-Za-z]{5,60})"')  # Slack's, and a workflow's.


class Outcome(NamedTuple):
    failure: Reason | None = None
    passing: bool = False  # Another try may succeed.
    partly: bool = False  # Some recipients have it.


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def has_turned(run: Run) -> bool:
    """Only a pass is green. A gate that stays red is news again only if it goes from untested to failing."""
    latest = list(gates_until(run).values_list("id", "verdict")[:2])
    if not latest or latest[0][0] != run.pk:
        return False  # Partial, cancelled, or overtaken by a newer gate.
    was = latest[1][1] if len(latest) > 1 else Verdict.PASS
    return was != run.verdict and (was, run.verdict) != (Verdict.FAIL, Verdict.INCOMPLETE)


def notify(run: Run) -> None:
    webhooks = (
        Webhook.objects.of_suite(run.suite_id).filter(kind=Webhook.Kind.SIGNED).exclude(deliveries__run=run)
    )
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
    outcome = _send(webhook, f"run-{run.pk}-{webhook.pk}", message, _RETRIES)
    note_delivery(outcome.failure, run.pk, webhook.pk)
    if outcome.failure and outcome.passing:
        raise TryAgain(outcome.failure)


def send_test(webhook: Webhook) -> None:
    with translation.override(webhook.language):
        text = _("This is a test from convlab. You will hear here when a gate turns red or green again.")
    outcome = _send(webhook, f"test-{uuid4().hex}", {"text": text, "type": "test"}, retries=0)
    note_delivery(outcome.failure, None, webhook.pk)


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


def _send(webhook: Webhook, message_id: str, message: dict[str, Any], retries: int) -> Outcome:
    body = json.dumps(message).encode()
    try:
        return post(webhook, body, _signed(decrypt(webhook.sealed_secret), message_id, body), retries)
    except Unreadable:
        return Outcome(_UNREADABLE())


def post(webhook: Webhook, body: bytes, headers: dict[str, str] | None = None, retries: int = 0) -> Outcome:
    try:
        address = decrypt(webhook.sealed_address)
        asyncio.run(_post(address, body, headers or {}, retries))
    except Unreadable:
        return Outcome(_UNREADABLE())
    except Failure as failure:
        reason = _refusal(failure.answer, address) if failure.answer else failure.reason
        return Outcome(reason, failure.passing)
    return Outcome()


def _refusal(answer: Answer, address: str) -> Reason:
    """A failure's own reason would speak of models and keys, and might quote the address."""
    found = _ERROR_CODE.search(answer.text[:2000])
    if found and (code := found[1] or found[2]) not in address:
        return _REFUSED_AS(status=answer.status, code=code)
    return _REFUSED(status=answer.status)


def _signed(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    now = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}


async def _post(address: str, body: bytes, headers: dict[str, str], retries: int) -> None:
    from runs.targets.outgoing import Outgoing  # aiohttp is slow to import, and most runs tell nobody.

    async with Outgoing(Secrets(key=urlsplit(address).path)) as out:
        await persist(lambda: out.post(address, body, headers=headers, timeout=_TIMEOUT), retries=retries)
