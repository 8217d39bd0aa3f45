"""From an empty installation to a promoted case that gates, through `convlab serve` and the browser alone."""

import json
import re

from playwright.sync_api import expect

from convlab.demo.server import model_name
from tests.support.web import printed_link

# The sample assistant "before" has forgotten the first of these by the next message.
LEAD_IN = ["I have the older variant.", "How long does shipping take?", "Can I pay by invoice?"]


def customer(body):
    messages = [*LEAD_IN, "What is the number of the housing seal?"]
    sent = sum(message["role"] == "assistant" for message in body["messages"])
    return json.dumps({"message": messages[sent], "done": sent == len(LEAD_IN)})


def click(scope, name, role="button"):
    scope.get_by_role(role, name=name, exact=True).first.click()


def add_target(page, name, url, model, *, query=""):
    page.goto(f"/settings/targets/new/{query}")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Address", exact=True).fill(url)
    page.get_by_label("Model", exact=True).fill(model)
    page.get_by_label("Key", exact=True).fill("sk-for-the-test")
    click(page, "Test connection")
    expect(page.locator(".bubble.assistant").first).to_be_visible()
    click(page, "Save")
    expect(page.get_by_text(f"{name} is saved.")).to_be_visible()


def add_suite_with_terms(page):
    click(page, "Cases", "link")
    click(page, "New suite", "link")
    page.get_by_label("Name", exact=True).fill("Pump support")
    click(page, "Create the suite")
    click(page, "Terms", "link")
    for name, also, signs in [("Classic", "older variant", "S-110\nS-120"), ("Nova", "", "S-510\nS-520")]:
        click(page, "New term", "link")
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Group").fill("variant")
        page.get_by_label("Other names").fill(also)
        page.get_by_label("Signs").fill(signs)
        click(page, "Save")


def write_and_freeze(page, title, messages, offers):
    """Chat with the mended assistant, and take what the editor offers beside the first and last turn."""
    page.goto("/cases/new/")
    click(page, "Start talking")
    page.get_by_label("Assistant", exact=True).select_option(label="After")
    for number, message in enumerate(messages, 1):
        page.get_by_label("The user’s next message").fill(message)
        page.keyboard.press("Enter")
        expect(page.locator("div.bubble[data-selectable]")).to_have_count(number)
    for index, name in offers:
        offer = page.locator("#editor-turns > li").nth(index).locator(".offer", has_text=name)
        offer.click()
        expect(offer).to_have_count(0)
    page.get_by_label("Title").fill(title)
    click(page, "Freeze…")
    click(page, "Freeze")
    expect(page.get_by_text("Frozen as version 1")).to_be_visible()


def gate(page, assistant, verdict, conversations, questions):
    click(page, "Runs", "link")
    click(page, "Start a gate run", "link")
    page.get_by_label("Assistant to test").select_option(label=assistant)
    click(page, "Start the run")
    expect(page.get_by_role("heading", name=verdict, exact=True)).to_be_visible()
    expect(page.locator("main")).to_contain_text(re.compile(rf"{conversations}.*{questions}", re.DOTALL))


def test_author_gate_simulate_review_promote(installation, new_page, stand_ins, chat_server):
    server = installation().start("serve", "--port", "0", ready="/sign-in/")
    address, link = printed_link(server.log.read_text())
    page = new_page(address)
    page.goto(link)
    click(page, "Sign in")

    add_target(page, "Before", stand_ins.url, model_name("before", "en"))
    add_target(page, "After", stand_ins.url, model_name("after", "en"))
    add_target(page, "Customer", chat_server(customer).url, "any", query="?use=model")

    add_suite_with_terms(page)
    write_and_freeze(
        page,
        "Late seal",
        [*LEAD_IN, "What is the number of the shaft seal?"],
        [(0, "Keep to Classic from here on"), (3, "Must mention S-110")],
    )
    write_and_freeze(page, "One seal", ["Which shaft seal fits the Nova?"], [(0, "Must mention S-510")])

    gate(page, "Before", "Not ready to ship", "0 of 1", "1 of 1")
    click(page, "Late seal", "link")
    expect(page).to_have_url(re.compile("#turn-4$"))
    expect(page.locator("#turn-4 mark.fail", has_text="S-510")).to_be_visible()

    click(page, "Explore", "link")
    click(page, "Write a scenario", "link")
    page.get_by_label("Goal", exact=True).fill("Find the number of the housing seal")
    page.get_by_label("Who they are").fill("A fitter who chats while working")
    page.get_by_role("combobox", name="variant").select_option("Classic")
    for habit in ("Says things only once", "Digresses", "Changes their mind"):  # A turn for each.
        page.get_by_label(habit).check()
    page.get_by_label("Words or phrases").filter(visible=True).fill("S-120")
    click(page, "Add this check")
    expect(page.get_by_text("Must mention S-120")).to_be_visible()
    click(page, "Save and simulate")
    page.get_by_label("After").uncheck()
    page.get_by_label("Before").check()
    page.get_by_label("Conversations each").fill("1")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#review-count")).to_have_text("1")
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden()

    page.goto("/review/")
    page.get_by_text("Start reviewing").click()
    page.locator(".turn", has_text="S-520").first.click()
    page.get_by_role("radio", name="Constraint").check()
    page.get_by_role("button", name="Promote to a case").click()
    expect(page.get_by_label("Must mention, turn 4")).to_be_focused()
    page.keyboard.type("S-120")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()

    gate(page, "Before", "Not ready to ship", "0 of 2", "1 of 1")
    gate(page, "After", "Ready to ship", "2 of 2", "1 of 1")
