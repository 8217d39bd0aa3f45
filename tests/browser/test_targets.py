from playwright.sync_api import expect

from runs.models import Target
from tests.support.asking import refuse, stream


def test_an_admin_adds_and_tests_a_target(page_as, chat_server):
    server = chat_server(
        lambda body: "Good day." if server.headers[-1].get("Authorization") == "Bearer right" else refuse(401)
    )
    page = page_as("admin")
    page.goto("/settings/targets/")
    page.get_by_role("link", name="Add target").click()
    expect(page.locator("#target-form label:visible")).to_have_text(
        ["Name", "Address", "Model", "System prompt", "Key"]
    )
    page.get_by_label("Address").fill(server.url)
    page.get_by_label("Model", exact=True).fill("small")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("The server wants a valid key")).to_be_visible()

    page.get_by_label("Key").fill("right")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("Good day.")).to_be_visible()

    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    expect(page.get_by_label("Name")).to_be_focused()
    page.get_by_label("Name").fill("Support")
    page.get_by_label("Name").press("Enter")
    expect(page.get_by_text("Support is saved.")).to_be_visible()
    assert Target.objects.get().secrets().key == "right"  # It outlasted the refused form.


def test_an_http_endpoint_is_set_up_from_what_the_test_shows(page_as, chat_server):
    server = chat_server(lambda body: stream({"say": "It was "}, {"say": "4711."}, {"thread_id": "t1"}))
    page = page_as("admin")
    page.goto("/settings/targets/new/")
    page.get_by_role("link", name="HTTP endpoint").click()
    page.get_by_label("from its first answer").check()
    page.get_by_label("Address").fill(server.url)
    page.get_by_label("Where the session id is").fill("thread_id")
    page.get_by_role("button", name="Test connection").click()
    page.get_by_role("button", name="say", exact=True).click()

    expect(page.get_by_text("It was 4711.")).to_have_count(2)
    expect(page.get_by_text('"session_id": "t1"')).to_be_visible()
    expect(page.get_by_text('data: {"thread_id": "t1"}').last).to_be_visible()
    expect(page.get_by_label("Where the reply is")).to_have_value("say")
