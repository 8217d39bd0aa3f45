import re

from playwright.sync_api import expect

from cases.models import Suite, Tag
from cases.script import Case
from cases.services.bulk_storage import add_drafts
from tests.support import making
from tests.support.library import asking, edit_draft, fresh


def test_an_author_makes_a_suite_with_rival_terms_and_tries_a_sentence(page_as):
    page = page_as("author")
    page.goto("/cases/")
    page.get_by_role("link", name="New suite").click()
    page.get_by_label("Name").fill("Pump support")
    page.get_by_role("button", name="Create the suite").click()

    page.get_by_role("link", name="Terms").click()
    page.get_by_role("link", name="New term").click()
    page.get_by_label("Name", exact=True).fill("Classic")
    page.get_by_label("Group").fill("variant")
    page.get_by_label("Other names").fill("older variant")
    page.get_by_role("button", name="Save and add another").click()
    expect(page.get_by_text("Saved “Classic”.")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("Nova")
    page.get_by_label("Signs").fill("S-510\nS-520")
    page.get_by_role("button", name="Save", exact=True).click()

    expect(page.get_by_text("A group of 2 rivals")).to_be_visible()
    page.get_by_label("Try a sentence").fill("Older variants take the s510.")
    expect(page.locator("#tried mark")).to_have_text(["Older variants", "s510"])
    expect(page.locator("#tried")).to_contain_text("“Must be about Classic” would fail")
    assert Suite.objects.get().terms.get(name="Nova").signs == ["S-510", "S-520"]


def test_a_renamed_term_leaves_cases_behind_until_all_are_refrozen(page_as):
    suite = making.suite()
    case, unfinished = asking(suite, "a"), asking(suite, "b")
    asking(suite, "c", {"about": "shaft seal"})
    edit_draft(unfinished, goal="Half done")
    page = page_as("author")
    page.goto(f"/suites/{suite.pk}/terms/")
    page.get_by_role("link", name="Classic").click()
    page.get_by_label("Name", exact=True).fill("Heritage")
    page.get_by_role("button", name="Continue").click()
    touched = page.locator("section", has_text="This touches 2 frozen cases")
    expect(touched.get_by_role("link")).to_have_text(["Question a", "Question b"])
    page.get_by_role("button", name="refreeze later").click()

    page.get_by_role("link", name="Show them").click()
    expect(page.locator("tbody tr", has_text="Behind")).to_have_count(2)
    assert fresh(case).current.script["turns"][0]["expect"] == [{"about": "Classic"}]
    page.get_by_role("button", name="Refreeze all").click()
    expect(page.get_by_text("Refroze 2 cases.")).to_be_visible()
    expect(page.locator("tbody tr", has_text="Question b")).to_contain_text("Changed")

    page.locator("tbody tr", has_text="Question a").get_by_role("link", name="Version 2").click()
    expect(page.locator("#version-2")).to_contain_text("Must be about ClassicHeritage")
    assert "goal" not in fresh(unfinished).current.script


def test_searching_changes_the_address_and_a_selection_reaches_past_the_page(page_as):
    suite = making.suite()
    texts = [*(f"Seal {number}" for number in range(55)), "Valve"]
    add_drafts(suite, (Case(id=text, turns=[{"user": text}]) for text in texts), None, "written")
    page = page_as("author")
    page.goto("/cases/")
    page.get_by_role("searchbox").fill("seal")
    expect(page).to_have_url(re.compile(rf"/cases/\?suite={suite.pk}&q=seal$"))
    expect(page.locator("#library-count")).to_contain_text("55 cases")

    page.get_by_role("checkbox", name="Seal 54").check()
    page.get_by_label("All 55 that match").check()
    page.get_by_role("button", name="Tag…").click()
    page.get_by_label("Name of the tag").fill("seals")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Tagged 55 cases.")).to_be_visible()
    assert not Tag.objects.filter(case__title="Valve").exists()

    page.get_by_role("checkbox", name="Seal 54").check()
    page.get_by_role("checkbox", name="Seal 52").click(modifiers=["Shift"])
    page.get_by_role("button", name="Archive").click()
    expect(page.get_by_text("Archived 3 cases.")).to_be_visible()


def test_quick_entry_previews_and_keeps_its_text_through_a_lapsed_sign_in(page_as, settings):
    suite = making.suite()
    page = page_as("author")
    page.goto(f"/suites/{suite.pk}/questions/")
    box, add = page.get_by_label("Questions, one on each line"), page.get_by_role("button", name="Add the")
    box.fill("| S-110")
    add.click()
    expect(page.get_by_text("Line 1: The question is missing.")).to_be_visible()
    box.fill("Which seals? | S-110, S-120")
    expect(page.locator("#quick-preview")).to_contain_text("counts only as one whole phrase")
    assert not suite.cases.exists()

    cookies = page.context.cookies()
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    add.click()
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    page.context.add_cookies(cookies)
    add.click()
    expect(page.get_by_text("Added 1 question.")).to_be_visible()
