"""Secrets and hostile text, planted in a whole installation and looked for everywhere."""

import logging

from django.urls import resolve, reverse

from tests.support.columns import columns_holding
from tests.support.crawling import crawl, elements
from tests.support.world import HEADER, HOOK, KEY, build, signed_in

HOSTILE = "\"'><hostile x=1></textarea></script> [a](javascript:hostile) ![b](//hostile.invalid/c)"


def test_secrets_that_servers_repeat_are_nowhere(transactional_db, chat_server, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    world = build(chat_server)
    for target in (world.target, world.broken, world.judge_target, world.simulator):
        sent = target.server.headers[0]
        assert (sent["Authorization"], sent["X-Team"]) == (f"Bearer {KEY}", HEADER)

    texts = {url: page.body + str(page.headers) for url, page in crawl(world).items()}
    client, edit = signed_in(world.admin), reverse("target_edit", args=[world.broken.pk])
    form = {**world.broken.settings, "name": "Broken", "use": "assistant", "concurrency": 1, "timeout": 30}
    asked = len(world.broken.server.requests)
    texts["the connection test"] = client.post(edit, {**form, "test": "1"}).text
    assert len(world.broken.server.requests) > asked
    texts["the test message"] = client.post(
        reverse("webhook_test", args=[world.webhook.pk]), follow=True
    ).text
    assert [request["type"] for request in world.receiver.requests][-2:] == ["gate.red", "test"]
    texts["the notifications"] = str(world.receiver.requests)
    texts["the log"] = caplog.text + "".join(capfd.readouterr())

    assert "Bearer" in texts[reverse("run_report", args=[world.outage.pk, "json"])]  # The echo did arrive.
    for secret in (KEY, HEADER, HOOK, world.signing_secret, world.secret):
        assert [place for place, text in texts.items() if secret in text] == []
        assert columns_holding(secret) == set()


def test_html_script_links_and_remote_images_stay_text_on_every_page(transactional_db, chat_server):
    world = build(chat_server, words=HOSTILE, name=HOSTILE)
    pages = {url: page for url, page in crawl(world).items() if page.is_html}

    assert {url: alive for url, page in pages.items() if (alive := list(live_parts(page.body)))} == {}
    assert [url for url, page in pages.items() if page.linked and page.status_code >= 400] == []
    showing = {
        resolve(url.partition("?")[0]).view_name for url, page in pages.items() if "hostile" in page.body
    }
    assert showing >= {"case", "candidate", "diagnosis", "run_report", "campaign", "audit", "purge"}
    for page in pages.values():
        policy = page["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe-eval" not in policy


def live_parts(html):
    for tag, attributes in elements(html):
        addresses = [
            attributes.get(attribute) or "" for attribute in ("href", "src", "srcset", "action", "hx-get")
        ]
        if (
            tag == "hostile"
            or any(name.startswith("on") or "hostile" in name for name in attributes)
            or any(address.startswith("javascript:") for address in addresses)
            or (tag != "a" and any(address.startswith(("//", "http")) for address in addresses))
        ):
            yield tag, attributes


def test_the_search_for_live_parts_finds_them():
    html = f'{HOSTILE}<a href="javascript:x"></a><img src="//hostile.invalid/c"><b onclick="x">'
    assert [tag for tag, _ in live_parts(html)] == ["hostile", "a", "img", "b"]
