"""What every page shares: failed requests, swaps and forms that are sent twice."""

import re

import pytest
from playwright.sync_api import expect

from convlab.accounts.links import new_link
from convlab.accounts.models import SignInLink, Token
from runs.models import Run, RunCase
from tests.support import making


@pytest.fixture
def waiting(shop):
    """A run that no worker plays, so that its page polls."""
    shop.case("a"), shop.case("b"), shop.case("c")
    return making.gate(shop.suite, shop.target)


def await_swap(page):
    page.locator("#live").evaluate("(it) => it.classList.add('old')")
    page.locator("#live.old").wait_for(state="detached")


def press_twice(page, name):
    """Whether each press sent the form."""
    return page.get_by_role("button", name=name).evaluate("""(button) => {
      const sent = [];
      addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
      button.click();
      button.click();
      return sent;
    }""")


def test_a_failed_request_says_so_until_it_works_again(waiting, page_as):
    page = page_as()
    page.goto(waiting.get_absolute_url())
    page.context.set_offline(True)
    expect(page.get_by_text("convlab cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("convlab cannot be reached")).to_be_hidden()
    page.route(re.compile("/runs/"), lambda route: route.fulfill(status=500))
    expect(page.get_by_text("That did not work")).to_be_visible()
    page.unroute_all()
    page.context.clear_cookies()
    expect(page.get_by_text("You have been signed out")).to_be_visible()


def test_focus_stays_on_its_case_while_a_live_page_sorts_its_rows(waiting, page_as):
    page = page_as()
    page.goto(waiting.get_absolute_url())
    titles = page.locator(".turn-grid a.title")
    titles.nth(1).focus()
    focused, last = titles.nth(1).inner_text(), titles.last.inner_text()
    RunCase.objects.filter(case__key=last[0]).update(verdict="fail", first_failed_turn=2)
    expect(titles.first).to_have_text(last)
    expect(page.locator(":focus")).to_have_text(focused)


def test_the_numbers_under_a_live_chart_stay_open(waiting, page_as):
    RunCase.objects.update(verdict="fail", first_failed_turn=2)
    Run.objects.update(done=1)
    page = page_as()
    page.goto(f"/runs/{waiting.pk}/analysis/")
    page.get_by_text("Show the numbers").click()
    await_swap(page)
    expect(page.locator("#live details[open] > summary")).to_be_focused()


def test_a_button_works_from_the_moment_that_it_is_swapped_in(page_as, chat_server):
    server = chat_server(lambda body: {"say": "Good day."})
    page = page_as("admin")
    page.goto("/settings/targets/new/")
    page.locator("#curl").fill(f"""curl {server.url} -d '{{"text": "Hello"}}'""")
    page.locator("#test-connection").evaluate("""(old) => new MutationObserver((_, observer) => {
      if (old.isConnected) return;
      observer.disconnect();
      document.getElementById(old.id).click();
    }).observe(document.body, { childList: true, subtree: true })""")
    page.get_by_role("button", name="Fill in the form").click()
    expect(page.get_by_text("It answered.")).to_be_visible()


def test_a_form_is_sent_once_however_often_it_is_pressed_or_its_answer_reloaded(page_as):
    page = page_as("admin", permissions=["clipboard-read", "clipboard-write"])
    page.goto("/settings/tokens/")
    page.get_by_label("Name").fill("Pipeline")
    assert press_twice(page, "Create token") == [True, False]
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.get_by_label("The new token").input_value()
    page.reload()
    assert Token.objects.count() == 1


def test_reloading_leaves_a_new_sign_in_link_working(page_as):
    page = page_as("admin")
    page.goto(making.person("author").get_absolute_url())
    page.get_by_role("button", name="Make a new sign-in link").click()
    page.get_by_label("Sign-in link").wait_for()
    made = list(SignInLink.objects.values())
    page.reload()
    assert list(SignInLink.objects.values()) == made


def test_a_double_click_does_not_spend_a_sign_in_link_twice(transactional_db, live_server, new_page):
    page = new_page(live_server.url)
    page.goto(new_link(making.person("author")))
    assert press_twice(page, "Sign in") == [True, False]
    expect(page.get_by_role("heading", name="Choose a password")).to_be_visible()
