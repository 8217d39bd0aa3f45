from django.urls import reverse
from playwright.sync_api import expect

from tests.support import making

SEAL = {"user": "I have the Classic. Which seal?", "sets": ["Classic"], "expect": [{"mentions": "S-110"}]}


def test_an_author_sees_what_natural_reading_would_change_and_switches(page_as, chat_server):
    suite, replies = making.suite(), ["Your Classic takes S-110, not S-510."]
    making.case(suite, "seal", SEAL)
    target = making.target(chat_server(lambda body: replies[-1]).url)
    making.play_waiting(making.gate(suite, target))
    page = page_as("author")
    page.goto(reverse("suite", args=[suite.pk]))
    page.get_by_role("link", name="Try natural reading").click()
    expect(page.get_by_role("list", name="Verdicts that would change")).to_contain_text(replies[0])
    page.get_by_role("button", name="Read naturally").click()
    expect(page.get_by_role("heading", name="Replies are read naturally")).to_be_visible()

    replies.append("Your Classic takes S-110. The Nova is newer. The seal is S-510.")
    making.play_waiting(run := making.gate(suite, target))
    page.goto(run.conversations.get().get_absolute_url())
    expect(page.locator('[data-kind="constraint"]')).to_contain_text("No judge decided it")
