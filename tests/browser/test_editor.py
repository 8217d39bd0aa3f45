"""Writing cases in Chromium, against the sample assistant."""

import asyncio
import threading

import pytest
from playwright.sync_api import expect

from cases.models import Case
from convlab.demo.server import model_name
from runs.models import SuiteSettings
from tests.support import making
from tests.support.chat import said
from tests.support.looks import assert_accessible

MESSAGES = [
    "I have the older variant. Which seals does it have?",
    "What is the number of the shaft seal?",
    "And the other one?",
    "How much is it?",
]
OFFERS = [
    ["Keep to Classic from here on", "Must mention shaft seal"],
    ["Must mention S-110"],
    ["Must refer to housing seal"],
    ["Must mention housing seal"],
]


@pytest.fixture
def suite(transactional_db):
    return making.suite()


@pytest.fixture
def assistant(stand_ins, suite, worker):
    return making.target(stand_ins.url, model=model_name("after", "en"))


def turn(page, number):
    return page.locator("#editor-turns > li").nth(number - 1)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def offered(page, number, name):
    return button(turn(page, number), name).and_(page.locator(".offer"))


def say(page, number):
    page.keyboard.type(MESSAGES[number - 1])
    page.keyboard.press("Enter")
    expect(turn(page, number).locator("div.bubble[data-selectable]")).to_be_visible()


def tab_to(page, element, key="Tab"):
    expect(element).to_be_visible()
    for _ in range(60):
        if element.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not reach {element}")


def assert_frozen_as_written(page):
    expect(page.get_by_text("Frozen as version 1")).to_be_visible()
    script = Case.objects.get(key="both-seals").current.script
    assert script["turns"] == [
        {"user": MESSAGES[0], "sets": ["Classic"], "expect": [{"mentions": "shaft seal"}]},
        {"user": MESSAGES[1], "expect": [{"mentions": "S-110"}]},
        {"user": MESSAGES[2], "expect": [{"refers_to": "housing seal"}]},
        {"user": MESSAGES[3], "expect": [{"mentions": "housing seal"}]},
    ]


def test_a_four_turn_case_is_written_and_frozen_in_at_most_twelve_clicks(page_as, assistant):
    page, clicks = page_as("author"), []
    page.expose_function("clicked", lambda: clicks.append(1))
    page.add_init_script("addEventListener('pointerdown', () => clicked(), true)")
    page.goto("/cases/")

    page.get_by_role("link", name="New case").first.click()
    button(page, "Start talking").click()
    expect(page.get_by_label("The user’s next message")).to_be_focused()
    for number, offers in enumerate(OFFERS, 1):
        say(page, number)
        for offer in offers:
            offered(page, number, offer).click()
            expect(offered(page, number, offer)).to_have_count(0)
    page.get_by_label("Title").click()
    page.keyboard.type("Both seals")
    button(page, "Freeze…").click()
    button(page, "Freeze").click()

    assert_frozen_as_written(page)
    assert 0 < len(clicks) <= 12
    assert_accessible(page)


def test_the_same_case_is_written_and_frozen_by_keyboard_alone(page_as, assistant):
    page = page_as("author")
    page.goto("/cases/new/")
    expect(button(page, "Start talking")).to_be_focused()
    page.keyboard.press("Enter")
    composer = page.get_by_label("The user’s next message")
    expect(composer).to_be_focused()

    for number, offers in enumerate(OFFERS, 1):
        say(page, number)
        for index, offer in enumerate(offers):
            tab_to(page, offered(page, number, offer), "Tab" if index else "Shift+Tab")
            page.keyboard.press("Enter")
            expect(offered(page, number, offer)).to_have_count(0)
        tab_to(page, composer)
    tab_to(page, page.get_by_label("Title"), "Shift+Tab")
    page.keyboard.type("Both seals")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Note")).to_be_focused()
    page.keyboard.press("Enter")

    assert_frozen_as_written(page)


def test_messages_sent_before_the_last_reply_wait_for_it(page_as, suite, worker, chat_server):
    answering = threading.Event()

    async def answer(body):
        await asyncio.to_thread(answering.wait)
        return f"Reply to {said(body)[-1]}"

    server = chat_server(answer)
    making.target(server.url)
    page = page_as("author")
    page.goto(making.case(suite, "counting", frozen=False).get_absolute_url())
    try:
        expect(button(page, "Send")).to_be_visible()
        page.keyboard.type("one\n")
        expect(page.get_by_text("The assistant is answering")).to_be_visible()
        page.keyboard.type("two\nthree\n")
        expect(turn(page, 3)).to_be_visible()
    finally:
        answering.set()

    expect(turn(page, 3)).to_contain_text("Reply to three")
    assert [said(body)[-1] for body in server.requests] == ["one", "two", "three"]


def test_checks_come_from_selected_words_a_new_term_a_form_and_a_model(
    page_as, suite, assistant, chat_server
):
    judge = making.target(chat_server(lambda body: '{"must_avoid": ["sold out"]}').url, "Judge")
    SuiteSettings.objects.create(suite=suite, judge=judge)
    case = making.case(suite, "seal", {"user": "What is the Classic shaft seal’s number?"}, frozen=False)
    page = page_as("author")
    page.goto(case.get_absolute_url())
    button(page, "Try it").click()

    reply = page.locator("div.bubble[data-selectable]")
    reply.locator("strong").first.click(click_count=2, position={"x": 30, "y": 8})
    button(page.get_by_role("toolbar"), "Must mention").click()
    expect(page.locator(".checks .sentence")).to_have_text("Must mention S-110")  # Not only its "110".
    reply.click(click_count=2, position={"x": 20, "y": 18})
    button(page.get_by_role("toolbar"), "Is about").click()
    page.get_by_label("Name", exact=True).fill("spare part")
    button(page, "Add the term").click()
    button(page, "Other check…").click()
    page.get_by_label("The reply", exact=True).select_option("max_words")
    page.get_by_label("Number", exact=True).fill("few")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Give a whole number")).to_be_visible()
    page.get_by_label("Number", exact=True).fill("40")
    page.keyboard.press("Enter")
    button(page, "Ask the model").click()
    button(page, "Must avoid sold out").click()

    expect(page.locator(".checks .sentence")).to_have_count(4)
    case.refresh_from_db()
    checks = [{"mentions": "S-110"}, {"about": "spare part"}, {"max_words": 40}, {"avoids": "sold out"}]
    assert case.draft["turns"][0]["expect"] == checks
