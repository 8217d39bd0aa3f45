import re

from django.urls import reverse
from playwright.sync_api import expect

from runs.models import Conversation
from tests.support import making
from tests.support.looks import assert_accessible
from tests.support.reviewing import escalation
from tests.support.simulator import asks_twice, simulator


def test_a_person_writes_a_scenario_and_watches_it_find_a_broken_constraint(page_as, worker, chat_server):
    making.suite()
    making.target(chat_server(lambda body: "Take S-520.").url, "Before")
    making.target(chat_server(lambda body: "Take S-120.").url, "After")
    simulator(chat_server(asks_twice).url)
    page = page_as("author")

    page.goto("/explore/")
    page.get_by_role("link", name="Write a scenario").click()
    page.get_by_label("Goal", exact=True).fill("Find the housing seal for your pump")
    page.get_by_role("combobox", name="variant").select_option("Classic")
    page.get_by_label("Says things only once").check()
    page.get_by_label("Words or phrases").filter(visible=True).fill("S-120")
    page.get_by_role("button", name="Add this check").click()
    expect(page.get_by_text("Must mention S-120")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save and simulate").click()

    page.get_by_label("After").check()
    page.get_by_label("Conversations each").fill("2")
    page.get_by_label("Random sample").fill("0")
    expect(page.locator("output")).to_have_text("4")
    page.get_by_role("button", name="Start").click()

    expect(page.locator(".crossed .figure")).to_have_text(["0 of 2", "2 of 2"])
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden()
    expect(page.locator("#review-count")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="0 of 2").click()
    expect(page.locator("#conversations tbody tr")).to_contain_text(["A standing constraint was broken"] * 2)
    assert all("says_once" in conversation.simulator_prompt for conversation in Conversation.objects.all())


def test_a_real_conversation_becomes_a_scenario_with_one_click(page_as):
    real = escalation(making.suite())
    page = page_as("reviewer")

    page.goto(reverse("candidate", args=[real.pk]))
    assert_accessible(page)
    page.get_by_role("button", name="Make a scenario").click()

    expect(page.get_by_label("What they know")).to_have_value(re.compile("number of the housing seal"))
    expect(page.get_by_role("combobox", name="variant")).to_have_value("Classic")
