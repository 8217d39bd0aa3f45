import base64
import hashlib
import hmac
import json

import pytest
from aiohttp import web
from django.urls import reverse

from convlab.accounts.models import AuditEvent
from runs import reasons
from runs.models import Webhook
from runs.services.after_run import after_run
from runs.services.finish_run import stop_run
from tests.support import making
from tests.support.shop import words


@pytest.fixture
def receiver(shop, chat_server, client, sign_in):
    sign_in("admin")
    shop.case("a"), shop.case("q", 1)
    server = chat_server(lambda body: web.Response(text="ok"))
    added = client.post(
        reverse("webhooks"), {"name": "Team", "address": f"{server.url}/T0/hush-hush?token=hush-hush"}
    )
    server.secret = added.context["secret"]
    return server


def received(receiver):
    return [(body["type"], body["data"]["verdict"]) for body in receiver.requests]


def test_only_a_change_of_colour_is_announced(shop, receiver):
    for wrong in ((), ("a 2",), ("a 3",), (), ()):
        shop.gate(*wrong)
    assert received(receiver) == [("gate.red", "fail"), ("gate.green", "pass")]
    assert "Conversations: 0 of 1 passed\nSingle questions: 1 of 1 passed" in receiver.requests[0]["text"]


def test_a_gate_that_could_not_test_is_not_green(shop, receiver):
    shop.down = {"a 1"}
    shop.gate(), shop.gate("q 1"), shop.gate()
    assert received(receiver) == [("gate.red", "incomplete"), ("gate.red", "fail")]


def test_partial_and_cancelled_runs_and_other_suites_say_nothing(shop, receiver):
    shop.gate("a 1", only=["a"])
    stop_run(making.gate(shop.suite, shop.target).pk, reasons.CANCELLED())
    shop.gate()
    Webhook.objects.update(suite=making.suite("Another"))
    shop.gate("a 1")
    assert received(receiver) == []


def test_a_message_is_signed_escaped_for_slack_and_sent_once(shop, receiver, settings):
    settings.PUBLIC_URL = "https://convlab.example"
    shop.suite.name = "<!channel> & co"
    shop.suite.save()
    run = shop.gate("a 1")
    after_run(run)
    (body,), (headers,) = receiver.requests, receiver.headers
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{json.dumps(body)}".encode()
    key = base64.b64decode(receiver.secret.removeprefix("whsec_"))
    expected = base64.b64encode(hmac.new(key, signed, hashlib.sha256).digest()).decode()
    assert headers["webhook-signature"] == f"v1,{expected}"
    assert "&lt;!channel&gt; &amp; co turned red" in body["text"]
    assert f"<https://convlab.example/runs/{run.pk}/|" in body["text"]


def test_a_busy_receiver_is_tried_again(shop, receiver):
    receiver.answer = lambda body: web.Response(status=503 if len(receiver.requests) == 1 else 200)
    shop.gate("a 1")
    assert len(receiver.requests) == 2
    assert Webhook.objects.get().deliveries.get().failure is None


def test_the_last_result_is_shown_and_the_secrets_are_not(receiver, client):
    try_out = reverse("webhook_test", args=[Webhook.objects.get().pk])
    assert "Delivered" in words(client.post(try_out, follow=True))
    receiver.answer = lambda body: web.Response(status=404, text="no /T0/hush-hush here")
    page = client.post(try_out, follow=True)
    assert "Not delivered" in words(page)
    assert "HTTP 404" in words(page)
    kept = page.text + str([*Webhook.objects.values(), *AuditEvent.objects.values()])
    assert "hush-hush" not in kept
    assert receiver.secret not in kept


def test_a_changed_secret_key_is_named_as_the_cause(receiver, client):
    Webhook.objects.update(sealed_address="sealed under another key")
    page = client.post(reverse("webhook_test", args=[Webhook.objects.get().pk]), follow=True)
    assert "stored under another secret key" in words(page)


def test_only_admins_manage_notifications_and_a_bad_address_is_refused(db, client, sign_in):
    sign_in("author", "reviewer")
    urls = [reverse("webhooks"), reverse("webhook_test", args=[1]), reverse("webhook_remove", args=[1])]
    assert {client.post(url).status_code for url in urls} == {403}
    sign_in("admin")
    assert "Give a whole address" in words(client.post(urls[0], {"name": "Team", "address": "slack"}))
    assert not Webhook.objects.exists()
