from email import message_from_bytes, policy

import pytest
from aiohttp import web
from aiosmtpd.controller import Controller
from django.urls import reverse

from convlab import environment
from runs.models import Topic, Webhook
from tests.support.services import free_port


@pytest.fixture
def add_channel(client, sign_in, transactional_db):
    sign_in("admin")

    def add(kind, **fields):
        sent = {"kind": kind, "name": "Team", "topics": Topic.values, "language": "en", **fields}
        assert client.post(reverse("webhooks"), sent).status_code == 302
        return Webhook.objects.latest("id")

    return add


@pytest.fixture
def slack(add_channel, chat_server):
    server = chat_server(lambda body: web.Response(text="ok"))
    server.channel = add_channel("slack", address=f"{server.url}/T0/hush-hush")
    server.titles = lambda: [body["text"].partition(" ")[2] for body in server.requests]
    return server


class Mailbox:
    def __init__(self):
        self.envelopes, self.answers = [], []

    @property
    def mails(self):
        return [message_from_bytes(envelope.content, policy=policy.default) for envelope in self.envelopes]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answers:
            return self.answers.pop(0)
        self.envelopes.append(envelope)
        return "250 OK"


@pytest.fixture
def smtp(settings, monkeypatch):
    """`smtp()` starts a real mail server, and makes it the installation's."""
    servers = []

    def start(url="smtp://127.0.0.1", **options):
        servers.append(Controller(Mailbox(), hostname="127.0.0.1", port=free_port(), **options))
        servers[-1].start()
        monkeypatch.setenv("CONVLAB_SMTP_URL", f"{url}:{servers[-1].port}")
        monkeypatch.setenv("CONVLAB_MAIL_FROM", "Prüfstand <convlab@example.com>")
        settings.MAIL_SERVER = environment.mail_server()
        return servers[-1].handler

    yield start
    for server in servers:
        server.stop()
