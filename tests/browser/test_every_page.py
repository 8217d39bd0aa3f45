"""One page of each kind, on a laptop in the light theme and on a phone in the dark one.

The pages are in German, whose words are longer.
"""

from urllib.parse import urlsplit

import pytest
from django.urls import resolve, reverse

from tests.support.crawling import crawl
from tests.support.looks import PHONE, off_screen, overhang, violations
from tests.support.world import build

# Only these depend on the theme or the width, and running every rule twice would double the time.
_BY_LOOK = ("color-contrast", "link-in-text-block", "scrollable-region-focusable", "link-name", "button-name")
_LONG_WORD = "Gleitringdichtungsersatzteilnummernverzeichnisverwaltung"  # Wider than a phone in any font.


@pytest.mark.timeout(1200)
def test_every_page_is_accessible_in_both_themes_and_fits_a_phone(page_as, chat_server):
    world = build(chat_server, name=_LONG_WORD)
    urls = one_of_each_kind(crawl(world))
    assert len(urls) > 50
    page, found = page_as("admin", locale="de-DE"), []
    for url in [*urls, f"/?suite={world.demo.suite_id}", "/no-such-page/"]:
        found += faults(page, url)
    page.context.clear_cookies()
    found += faults(page, reverse("sign_in"))
    assert not found, "\n".join(found)


def one_of_each_kind(pages):
    kinds = {}
    for url, page in pages.items():
        is_whole = page.is_html and "<html" in page.body and "Content-Disposition" not in page
        if page.status_code == 200 and is_whole:
            kinds.setdefault(resolve(urlsplit(url).path).view_name, url)
    return list(kinds.values())


def faults(page, url):
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    page.set_viewport_size({"width": 1366, "height": 860})
    page.goto(url)
    page.locator(".htmx-request").first.wait_for(state="detached")
    found = [f"{url} (light, laptop) {violation}" for violation in violations(page)]
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    on_phone = violations(page, *_BY_LOOK) + overhang(page) + off_screen(page)
    return found + [f"{url} (dark, phone) {fault}" for fault in on_phone]
