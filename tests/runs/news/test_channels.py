import json
import ssl

import pytest
import trustme
from aiohttp import web
from aiosmtpd.smtp import AuthResult
from django.db.models.functions import Now
from django.urls import reverse
from microsoft_teams import cards
from slack_sdk.models.blocks import Block, RichTextBlock

from convlab.accounts.models import AuditEvent
from convlab.jobs.models import Job
from runs.encryption import decrypt
from runs.models import Webhook
from tests.support import making
from tests.support.shop import words

AWKWARD = "<!channel> *a* [b](c) <b>{{DATE(1)}} =?utf-8?q?=0A?=\r\nBcc: x@example.com"


@pytest.fixture
def red_gate(shop):
    """More failures than a message lists, under the longest and most awkward names."""
    shop.suite.name = AWKWARD
    shop.suite.save()
    for number in range(12):
        shop.case(f"c{number}", 1, title=AWKWARD + "😀" * 120)
    return lambda: shop.gate(*(f"c{number} 1" for number in range(12)))


def nodes(data):
    if isinstance(data, dict):
        yield data
    for child in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from nodes(child)


def test_slack_gets_rich_text_that_its_sdk_accepts(slack, red_gate):
    red_gate()
    (body,) = slack.requests
    for block in Block.parse_all(body["blocks"]):
        assert isinstance(block, RichTextBlock)
        block.validate_json()
    assert "<" not in body["text"]
    kinds = {node["type"] for node in nodes(body["blocks"]) if "type" in node}
    assert kinds == {"rich_text", "rich_text_section", "rich_text_list", "text", "link"}
    links = [node["text"] for node in nodes(body) if node.get("type") == "link"]
    assert links[0].startswith("<!channel> *a*")
    assert links[10:] == ["and 2 more", "Open the run"]


def test_teams_gets_a_card_that_its_sdk_accepts(add_channel, chat_server, red_gate, settings):
    settings.PUBLIC_URL = "https://convlab.example"
    teams = chat_server(lambda body: web.Response(status=202))
    add_channel("teams", address=f"{teams.url}/invoke?api-version=1&sig=hush", language="de")
    run = red_gate()
    (body,) = teams.requests
    (attached,) = body["attachments"]
    assert (body["type"], attached["contentType"]) == ("message", "application/vnd.microsoft.card.adaptive")
    card = cards.AdaptiveCard.model_validate(attached["content"])
    literal = {
        "RichTextBlock": cards.RichTextBlock,
        "TextRun": cards.TextRun,
        "Action.OpenUrl": cards.OpenUrlAction,
    }
    for node in nodes(attached["content"]["body"]):  # The card itself takes any element.
        assert not literal[node["type"]].model_validate(node).model_extra
    assert (card.actions[0].title, card.actions[0].url) == (
        "Lauf öffnen",
        f"{settings.PUBLIC_URL}/runs/{run.pk}/",
    )
    assert "{{" not in json.dumps(body)
    assert 3 * int(teams.headers[0]["Content-Length"]) < 28_000  # A message has up to three lists.
    assert teams.paths == ["/v1/invoke?api-version=1&sig=hush"]


def test_mail_is_tried_again_and_names_reach_no_header_or_markup(add_channel, smtp, red_gate):
    mailbox = smtp()
    mailbox.answers = ["451 Try later"]
    add_channel("mail", recipients="a@example.com, b@prüfung.example")
    run = red_gate()
    assert Job.objects.filter(finished_at=None).update(due_at=Now()) == 1
    making.run_jobs()
    (envelope,), (mail,) = mailbox.envelopes, mailbox.mails
    assert envelope.rcpt_tos == ["a@example.com", "b@xn--prfung-4ya.example"]
    assert envelope.content.isascii()
    assert (mail["From"], mail["Bcc"]) == ("Prüfstand <convlab@example.com>", None)
    assert mail["Subject"].endswith("Bcc: x@example.com turned red on Assistant")
    assert "\n" not in mail["Subject"]
    assert f"http://testserver/runs/{run.pk}/" in mail.get_body(["plain"]).get_content()
    assert "<b>" not in mail.get_body(["html"]).get_content()


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_the_test_button_names_what_is_wrong_with_mail(
    add_channel, smtp, client, monkeypatch, tmp_path, scheme
):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    channel, password = add_channel("mail", recipients="a@example.com\ngone@example.com"), b"another"

    def test():
        page = words(client.post(reverse("webhook_test", args=[channel.pk]), follow=True))
        assert "hunter" not in page
        return page

    assert "Not delivered" in test()
    mailbox = smtp(
        f"{scheme}://me:hunter%2F2@127.0.0.1",
        authenticator=lambda *given: AuthResult(success=given[-1].password == password, handled=False),
        **({"tls_context": tls} if scheme == "smtp+tls" else {"ssl_context": tls, "auth_require_tls": False}),
    )
    assert "No secure connection" in test()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert "did not take the login" in test()
    password = b"hunter/2"
    assert "refused gone@example.com: 550 No such user" in test()
    assert [envelope.rcpt_tos for envelope in mailbox.envelopes] == [["a@example.com"]]


def test_a_channel_is_changed_without_showing_or_losing_its_address(slack, client):
    url = reverse("webhook_edit", args=[slack.channel.pk])
    shown = client.get(url).text
    client.post(url, {"name": "Team", "topics": ["gates"], "language": "de"})
    shown += client.post(reverse("webhook_test", args=[slack.channel.pk]), follow=True).text
    assert slack.titles() == ["Dies ist ein Test von convlab."]
    assert "hush-hush" not in shown + str([*Webhook.objects.values(), *AuditEvent.objects.values()])
    client.post(url, {"name": "Team", "topics": ["gates"], "address": f"{slack.url}/new"})
    assert decrypt(Webhook.objects.get().sealed_address).endswith("/new")


def test_bad_input_is_refused_with_its_cause(db, client, sign_in):
    sign_in("admin")
    for fields, complaint in (
        ({"kind": "mail", "recipients": "a@example.com\nBcc: b@example.com"}, "is no e-mail address"),
        ({"kind": "mail"}, "Give between 1 and 50"),
        ({"kind": "slack"}, "Give a whole address"),
        ({"kind": "slack", "address": "http://127.0.0.1/", "topics": []}, "Choose at least one"),
        ({"kind": "teams", "address": "https://hooks.slack.com/services/x"}, "an address of Slack"),
    ):
        assert complaint in words(
            client.post(reverse("webhooks"), {"name": "T", "topics": ["gates"], **fields})
        )
    assert not Webhook.objects.exists()
