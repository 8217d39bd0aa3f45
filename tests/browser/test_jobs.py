"""Waiting for a job, with a real worker."""

import json

from playwright.sync_api import expect

from cases.models import Case, Suite
from convlab.imports import job as importing
from convlab.jobs.announce import listeners
from runs.models import SuiteSettings
from tests.support import making
from tests.support.looks import assert_accessible
from tests.support.services import wait_for


def test_an_import_waits_is_cancelled_fails_and_at_last_arrives(page_as, request, monkeypatch):
    listeners.clear()
    page = page_as("author")
    page.goto("/import/")
    page.get_by_label("Or paste").fill("Question\tmentions\nWhich seal?\tS-110")
    confirm = page.get_by_role("button", name="Import")
    confirm.click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    expect(confirm).to_be_enabled()

    request.getfixturevalue("worker")
    with monkeypatch.context() as patch:
        patch.setattr(importing, "write_plan", None)
        confirm.click()
        expect(page.get_by_text("It is being tried again.")).to_be_visible()
        expect(page.get_by_text("This did not work, and nothing was changed.")).to_be_visible()
    confirm.click()
    expect(page.get_by_text("Imported into")).to_be_visible()
    assert Suite.objects.get().cases.count() == 1


def test_the_models_suggestion_arrives_in_the_editor_and_can_be_taken(page_as, request, chat_server):
    listeners.clear()
    case = making.case(making.suite(), "a", {"user": "Which seal?"}, frozen=False)
    judge = making.target(chat_server(lambda body: json.dumps({"must_mention": ["Viton"]})).url, "Judge")
    SuiteSettings.objects.create(suite=case.suite, judge=judge)
    page = page_as("author", viewport={"width": 390, "height": 800})
    page.goto(case.get_absolute_url())
    page.get_by_role("button", name="Ask the model").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    request.getfixturevalue("worker")
    page.get_by_role("button", name="Must mention Viton").click()
    wait_for(lambda: "Viton" in str(Case.objects.get().draft))
