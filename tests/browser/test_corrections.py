"""From a wrong verdict to a right one, without asking the assistant again."""

import pytest
from playwright.sync_api import expect

from runs.models import Run
from tests.support import making
from tests.support.looks import PHONE, assert_accessible, off_screen, overhang
from tests.support.services import wait_for


@pytest.fixture
def played(transactional_db, chat_server, request):
    def play(reply, check):
        suite, server = making.suite(), chat_server(lambda body: reply)
        making.case(suite, "a", {"user": "What if I cancel?", "expect": [check]})
        making.play_waiting(run := making.gate(suite, making.target(server.url)))
        request.getfixturevalue("worker")
        return run, server

    return play


def checked_again(run):
    wait_for(lambda: Run.objects.filter(replay_of=run).exclude(verdict="").exists())
    return run.replays.get().verdict


def test_three_clicks_lead_from_a_false_alarm_to_a_green_run(played, page_as):
    run, server = played("You get **300 Euro** back.", {"mentions": "300 €"})
    page = page_as("author")
    page.goto(run.get_absolute_url())
    page.get_by_role("link", name="What if I cancel?").click()
    page.get_by_role("link", name="This reply was fine").click()
    expect(page.get_by_text("No other verdict would change.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save and check again").click()
    expect(page.get_by_text("This run reuses replies")).to_be_visible()
    assert (run.verdict, checked_again(run), len(server.requests)) == ("fail", "pass", 1)


def test_where_no_words_look_alike_the_fourth_click_picks_them_in_the_reply(played, page_as):
    run, server = played("You will be **reimbursed** in full.", {"mentions": "refund"})
    page = page_as("author")
    page.goto(run.get_absolute_url())
    page.get_by_role("link", name="What if I cancel?").click()
    page.get_by_role("link", name="This reply was fine").click()
    expect(page.locator("#correction")).to_be_visible()
    page.wait_for_load_state()  # Its script takes the selection.
    page.get_by_text("reimbursed").dblclick()
    page.get_by_role("button", name="Save and check again").click()
    assert (checked_again(run), len(server.requests)) == ("pass", 1)


def test_a_wrong_pass_is_failed_with_a_check_of_ones_own_on_a_phone(played, page_as):
    run, _server = played("We guarantee a refund.", {"mentions": "refund"})
    page = page_as("author", viewport=PHONE)
    page.goto(run.conversations.get().get_absolute_url())
    page.get_by_role("link", name="This reply was wrong").click()
    page.get_by_label("Write the check yourself").check()
    page.locator("[name=add-own-phrases]").fill("voucher")
    page.get_by_label("Or else, it may pass another check").first.check()
    page.locator("[name=add-own-or2-kind]").select_option("avoids")
    page.locator("[name=add-own-or2-phrases]").fill("guarantee")
    expect(page.get_by_text("Must avoid guarantee")).to_be_attached()
    assert not overhang(page) + off_screen(page)
    page.get_by_role("button", name="Save and check again").click()
    assert checked_again(run) == "fail"
