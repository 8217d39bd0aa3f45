"""Chromium against the live app. A script error or a breach of the content security policy fails the test."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import program
from tests.support import making
from tests.support.world import signed_in

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The shell has no window of its own to draw, and needs less than half the CPU.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_PATIENCE = 30_000

expect.set_options(timeout=_PATIENCE)


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright runs an event loop in this thread, where async tests want theirs."""
    path = os.environ.get("CONVLAB_CHROMIUM") or program(*_BROWSERS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        launched = playwright.chromium.launch(executable_path=path, args=[*_QUIET, "--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """`new_page(base_url, color_scheme="dark")` opens a page in a browser profile of its own."""
    contexts, complaints = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    def open_page(base_url, **options):
        options = {"viewport": {"width": 1366, "height": 860}, "locale": "en-GB", **options}
        contexts.append(browser.new_context(base_url=base_url, **options))
        contexts[-1].set_default_timeout(_PATIENCE)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: complaints.append(error.stack or str(error)))
        page.on("console", on_console)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not complaints


@pytest.fixture
def page_as(live_server, transactional_db, new_page, settings):
    """`page_as("author")` is a page signed in with these roles; `page.person` is who."""

    def open_page(*roles, **options):
        client = signed_in(person := making.person(*roles))
        page = new_page(live_server.url, **options)
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies(
            [{"name": name, "value": client.cookies[name].value, "url": live_server.url}]
        )
        page.person = person
        return page

    return open_page
