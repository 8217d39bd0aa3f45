from playwright.sync_api import expect

from cases.models import Suite
from runs.models import Conversation
from tests.support import making
from tests.support.looks import assert_accessible


def test_a_sheet_with_unknown_headings_is_remapped_imported_and_exported(page_as):
    page = page_as("author")
    page.goto("/import/")
    sheet = {
        "name": "fragen.csv",
        "mimeType": "text/csv",
        "buffer": "Was;Soll\nWie groß?;1,5 mm\n".encode("cp1252"),
    }
    page.get_by_label("Choose files").set_input_files(sheet)
    expect(page.get_by_text("No column holds what the user says")).to_be_visible()
    page.get_by_label("Was", exact=True).select_option(label="What the user says")
    expect(page.get_by_text("The column “Soll” is not used.")).to_be_visible()
    page.get_by_label("Soll", exact=True).select_option(label="Must mention")
    expect(page.get_by_text("Not carried over")).to_be_hidden()
    page.get_by_label("Name of the new suite").fill("Pumps")
    expect(page.get_by_text("Into the new suite “Pumps”")).to_be_visible()
    page.get_by_label("Freeze the cases").check()
    expect(page.get_by_text("1 case gets a frozen version.")).to_be_visible()
    assert_accessible(page)
    assert not Suite.objects.exists()

    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported into “Pumps”")).to_be_visible()
    expect(page.get_by_label("Into the suite")).to_have_value(str(Suite.objects.get().pk))
    page.goto("/export/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert (
        "user: Wie groß?\n        expect:\n          - mentions:\n              - 1,5 mm"
        in download.value.path().read_text()
    )


def test_a_pasted_escalation_is_masked_but_for_what_the_reviewer_keeps(page_as):
    making.suite()
    page = page_as("reviewer")
    page.goto("/review/add/")
    page.get_by_label("Or paste").fill("Kunde: Ich bin a@example.org, 0451 103316 passt nicht\nBot: S-510")
    page.get_by_label("Keep 0451 103316").check()
    expect(page.locator("mark")).to_have_text("0451 103316")
    assert_accessible(page)
    page.get_by_role("button", name="Add to the queue").click()
    expect(page.get_by_role("link", name="Review the conversations")).to_be_visible()
    expect(page.locator("#review-count")).to_have_text("1")
    assert Conversation.objects.get().played_turns()[0].user == "Ich bin [e-mail 1], 0451 103316 passt nicht"
