"""The Back button shows a page as it was, or fetches it anew. Neither may mislead."""

from playwright.sync_api import expect

from cases.transcript import Exchange, Reply, Transcript
from runs.models import Run
from tests.support import making


def test_back_and_start_joins_the_run_and_a_new_form_starts_another(shop, page_as):
    shop.case("a")
    page = page_as("author")
    page.route("**/*", lambda route: route.continue_())  # Turns the browser's cache off.
    start = page.get_by_role("button", name="Start the run")
    page.goto("/runs/new/")
    start.click()
    expect(page.get_by_role("button", name="Cancel the run")).to_be_visible()
    page.go_back()
    start.click()
    expect(page.get_by_text("has already started this run")).to_be_visible()
    assert Run.objects.count() == 1
    page.goto("/runs/new/")
    start.click()
    expect(page.get_by_role("button", name="Cancel the run")).to_be_visible()
    assert Run.objects.count() == 2


def test_the_sidebars_count_follows_a_decision(shop, page_as):
    page = page_as("reviewer")
    said = (Exchange(user=text, reply=Reply(text="No.")) for text in ("Which seal?", "Where is my order?"))
    making.add_transcripts(shop.suite, [Transcript(exchanges=(exchange,)) for exchange in said], page.person)
    count = page.locator("#review-count")
    page.goto("/review/")
    page.get_by_role("button", name="Start reviewing").click()
    expect(count).to_have_text("2")
    page.get_by_role("button", name="Dismiss").click()
    page.get_by_role("button", name="The assistant was right").click()
    expect(count).to_have_text("1")
    page.go_back()
    expect(count).to_have_text("1")
