import asyncio
import re
import threading

from playwright.sync_api import expect

from runs.models import Target
from runs.targets.base import Secrets
from runs.targets.registry import parse_settings
from tests.support.asking import refuse, stream
from tests.support.company import CLIENT_SECRET
from tests.support.services import wait_for


def test_an_admin_adds_and_tests_a_target(page_as, chat_server):
    server = chat_server(
        lambda body: "Good day." if server.headers[-1].get("Authorization") == "Bearer right" else refuse(401)
    )
    page = page_as("admin")
    page.goto("/settings/targets/")
    page.get_by_role("link", name="Connect an assistant").click()
    expect(page.locator("#target-form label:visible")).to_have_text(
        ["Or paste a cURL command", "Name", "Address", "Model", "System prompt", "Key"]
    )
    page.locator("[name=url]").fill(server.url)
    page.get_by_label("Model", exact=True).fill("small")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("The server wants a valid key")).to_be_visible()

    page.get_by_label("Key", exact=True).fill("right")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("Good day.")).to_have_count(3)
    expect(page.get_by_text("Could not tell whether it remembers.")).to_be_visible()

    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    page.get_by_label("Name", exact=True).fill("Support")
    page.get_by_label("Name", exact=True).press("Enter")
    expect(page.get_by_text("Support is saved.")).to_be_visible()
    assert Target.objects.get().secrets().key == "right"  # It outlasted the refused form.


def paste(page, text):
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#curl").press("ControlOrMeta+V")


def offer(page, name):
    return page.get_by_role("button", name=re.compile(f"^{name.replace(':', ' ?:')}$"))


def test_a_company_assistant_is_set_up_from_its_curl_examples_without_a_path(page_as, company, worker):
    token, page = company.token(), page_as("admin")
    answers = []
    page.on("requestfinished", lambda request: request.resource_type == "xhr" and answers.append(request))
    page.goto("/settings/targets/new/")
    paste(page, "GET /sessions")
    expect(page.get_by_text("This is no cURL command")).to_be_visible()
    page.locator("#curl").clear()
    page.get_by_label("Name", exact=True).fill("Company")
    paste(
        page,
        f"""
        curl -u 'convlab:{CLIENT_SECRET}' {company.url}/token -d grant_type=client_credentials -d scope=chat
        curl {company.url}/sessions -H 'Authorization: Bearer {token}' --json '{{"customer": "C-17"}}'
        """,
    )
    expect(page.get_by_text("The call that sends a message was not among these.")).to_be_visible()
    paste(
        page,
        rf"""curl ^"{company.url}/sessions/81f3a9/messages^" ^
          -H ^"authorization: Bearer {token}^" ^
          -H ^"x-customer: C-17^" ^
          --data-raw ^"^{{^\^"text^\^":^\^"Which tariff do I have?^\^"^}}^" &
        curl ^"{company.url}/sessions/81f3a9^" -X ^"DELETE^" -H ^"authorization: Bearer {token}^"
        """,
    )
    expect(page.get_by_text("Closes the session")).to_be_visible()
    expect(page.get_by_label("Message to try")).to_have_value("Which tariff do I have?")
    expect(page.get_by_label("Client secret", exact=True)).to_have_attribute("placeholder", re.compile("•"))

    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_text("Click “Reply” beside")).to_be_visible()
    offer(page, "Reply: answer").click()
    expect(page.locator(".bubble.assistant")).to_contain_text("Your tariff is Basic")
    for name in ("Sources: sources", "Field: handover", "Field: trace_id", "Variable: order_number"):
        offer(page, name).click()
        expect(offer(page, name)).to_have_attribute("aria-pressed", "true")
    offer(page, "Field: trace_id").click()
    expect(offer(page, "Session id: id")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("It remembers within a conversation.")).to_be_visible()
    expect(page.get_by_text("A second conversation does not know the first.")).to_be_visible()
    seen = page.content() + "".join(request.response().text() for request in answers)
    assert not any(secret in seen for secret in (CLIENT_SECRET, *company.tokens))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Company is saved.")).to_be_visible()

    target = Target.objects.get()
    settings = target.settings_value()
    assert target.secrets() == Secrets(client_secret=CLIENT_SECRET)
    assert (settings.reply_path, settings.sources_path) == ("answer", "sources")
    assert (settings.fields, settings.variables_needed) == ({"handover": "meta.handover"}, {"customer"})
    assert (settings.before.session_path, settings.before.variables) == (
        "id",
        {"order_number": "order.number"},
    )
    assert (len(company.sessions), company.still_open) == (4, [])


def test_a_slow_test_is_sent_once_and_cancelling_it_closes_its_session(page_as, company, worker):
    held = threading.Event()
    company.on_message = lambda visit: asyncio.to_thread(held.wait, 120)
    target = Target(name="Company", settings=parse_settings(company.settings(timeout=120)).recorded())
    target.set_secrets(Secrets(client_secret=CLIENT_SECRET))
    target.save()
    page = page_as("admin")
    page.goto(f"/settings/targets/{target.pk}/")
    page.get_by_label("customer", exact=True).fill("C-17")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("Waiting for the answer…")).to_be_visible()
    page.get_by_role("button", name="Send", exact=True).click()
    wait_for(lambda: company.request_ids)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Waiting for the answer…")).to_be_hidden()
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_focused()
    wait_for(lambda: not company.still_open)
    held.set()
    assert [len(visit.said) for visit in company.sessions.values()] == [1]


def test_a_stream_is_set_up_from_its_events(page_as, chat_server):
    def answer(body):
        thread = body.get("thread_id") or f"t{len(server.requests)}"
        said = " ".join(request["ask"] for request in server.requests[int(thread[1:]) - 1 :])
        pieces = ["You gave ", "me <b>", "".join(re.findall(r"\d", said))]
        return stream(
            {"type": "thought", "text": "They want a number of theirs, I think."},
            *({"type": "token", "text": piece} for piece in pieces),
            {"type": "done", "thread_id": thread},
        )

    server, page = chat_server(answer), page_as("admin")
    page.goto("/settings/targets/new/")
    paste(page, f"""curl {server.url}/chat -d '{{"ask": "Hello there"}}'""")
    expect(page.get_by_text("Sends a message")).to_be_visible()
    page.get_by_label("Message to try").press("Enter")
    page.locator(".node", has_text="You gave me <b>").get_by_role("button", name="Reply").click()
    expect(page.get_by_text("Click “Session id” beside")).to_be_visible()
    offer(page, "Session id: thread_id").click()
    expect(page.locator(".bubble.assistant")).to_have_text("You gave me <b>")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("A second conversation does not know the first.")).to_be_visible()
    expect(page.get_by_label("Where the reply is")).to_have_value("type == 'token' && text")


def test_a_preset_needs_only_its_address_and_a_click_finds_an_unusual_reply(page_as, chat_server):
    place = "answer"

    def chain(body):
        return {
            "output": {
                place: "You said " + " and ".join(m["content"] for m in body["input"]["messages"][::2])
            }
        }

    page = page_as("admin")
    page.goto("/settings/targets/new/")
    page.get_by_role("link", name="LangServe").click()
    page.get_by_label("Name", exact=True).fill("Chain")
    page.locator("[name=url]").fill(chat_server(chain).url)
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("It remembers within a conversation.")).to_be_visible()

    place = "verdict"
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("Click “Reply” beside")).to_be_visible()
    offer(page, "Reply: verdict").click()
    expect(page.get_by_text("Click “Reply” beside")).to_be_hidden()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Chain is saved.")).to_be_visible()
    stored = Target.objects.get().settings
    assert (stored["preset"], stored["reply_path"], "body" in stored) == (
        "langserve",
        "output.verdict",
        False,
    )
