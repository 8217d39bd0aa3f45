"""Nothing that is typed into the case editor is lost."""

import pytest
from playwright.sync_api import expect

from tests.support import making


@pytest.fixture
def case(transactional_db):
    return making.case(making.suite(), "counting", {"user": "one"}, {"user": "two"}, frozen=False)


@pytest.fixture
def opened(page_as, case):
    def open_editor(**options):
        page = page_as("author", **options)
        page.goto(case.get_absolute_url())
        expect(page.get_by_text("No assistant is connected")).to_be_visible()
        page.evaluate("document.querySelector('case-editor').settled()")
        return page

    return open_editor


def box(page, number):
    return page.get_by_label(f"The user says, turn {number}")


def saved(page, case):
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    case.refresh_from_db()
    return [turn["user"] for turn in case.draft["turns"]]


def send(page, text):
    page.get_by_label("The user’s next message").fill(text)
    page.keyboard.press("Enter")


def test_typing_goes_on_undisturbed_while_a_slow_answer_moves_its_turn(opened, case):
    page, held = opened(), []
    page.route("**/edit/", lambda route: held.append(route), times=1)
    box(page, 2).press("End")
    with page.expect_request("**/edit/"):
        page.keyboard.press("Alt+ArrowUp")
    page.keyboard.type(" and")
    held[0].continue_()
    expect(box(page, 1)).to_have_value("two and")
    page.keyboard.type(" more")
    assert saved(page, case) == ["two and more", "one"]


def test_a_menu_opens_within_a_narrow_screen_and_a_save_does_not_move_it(opened, case):
    page, held = opened(viewport={"width": 280, "height": 800}), []
    page.route("**/edit/", lambda route: held.append(route), times=1)
    with page.expect_request("**/edit/"):
        box(page, 1).fill("first")
    page.get_by_label("More for this case").click()
    items = page.locator("#editor-menu .menu-items")
    expect(items).to_be_in_viewport(ratio=1)
    place = items.bounding_box()
    held[0].continue_()
    assert saved(page, case) == ["first", "two"]
    assert items.bounding_box() == pytest.approx(place, abs=1)


def test_a_dropped_connection_keeps_the_text_and_saves_it_when_it_is_back(opened, case):
    page = opened()
    page.context.set_offline(True)
    box(page, 1).fill("typed offline")
    send(page, "three")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    expect(page.locator("#editor-waiting")).to_contain_text("three")
    page.context.set_offline(False)
    assert saved(page, case) == ["typed offline", "two", "three"]


def test_text_outlasts_a_lapsed_sign_in_and_the_closing_of_its_tab(opened, case, settings):
    page = opened()
    cookies = page.context.cookies()
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    box(page, 2).fill("typed signed out")
    send(page, "three")
    page.get_by_label("The user’s next message").fill("half a thought")
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    page.close()

    page.context.add_cookies(cookies)
    page = page.context.new_page()
    page.goto(case.get_absolute_url())
    expect(box(page, 3)).to_have_value("three")
    assert saved(page, case) == ["one", "typed signed out", "three"]
    expect(page.get_by_label("The user’s next message")).to_have_value("half a thought")


def test_two_people_on_one_draft_keep_each_others_changes(opened, case):
    first, second = opened(), opened()
    box(first, 1).fill("the first’s")
    assert saved(first, case) == ["the first’s", "two"]
    box(second, 2).fill("the second’s")
    expect(second.get_by_text(f"{first.person} has changed this draft")).to_be_visible()
    expect(box(second, 1)).to_have_value("the first’s")
    assert saved(second, case) == ["the first’s", "the second’s"]


def test_typing_during_a_save_that_merges_does_not_overwrite_what_it_brings(opened, case):
    first, second, held = opened(), opened(), []
    box(first, 1).fill("the first’s")
    saved(first, case)
    second.route("**/edit/", lambda route: held.append(route), times=1)
    with second.expect_request("**/edit/"):
        box(second, 2).fill("the second’s")
    box(second, 1).fill("typed meanwhile")
    held[0].continue_()
    second.get_by_role("button", name="Take theirs").click()
    expect(box(second, 1)).to_have_value("the first’s")
    assert saved(second, case) == ["the first’s", "the second’s"]


def test_a_second_tab_leaves_alone_what_a_closed_one_could_not_save(opened, case):
    first = opened()
    second = first.context.new_page()
    second.goto(case.get_absolute_url())
    first.route("**/edit/", lambda route: route.abort())
    box(first, 1).fill("never sent")
    expect(first.get_by_text("Not saved yet")).to_be_visible()
    first.close()

    box(second, 2).fill("from the second tab")
    assert saved(second, case) == ["one", "from the second tab"]
    second.reload()
    expect(box(second, 1)).to_have_value("never sent")
    expect(box(second, 2)).to_have_value("from the second tab")
    assert saved(second, case) == ["never sent", "from the second tab"]


def test_a_double_click_does_not_also_remove_the_check_that_moves_up(opened, case):
    page = opened()
    for words in ("oil", "grease"):
        page.get_by_label("Must mention, turn 1").fill(words)
        page.keyboard.press("Enter")
    page.get_by_label("Remove: Must mention oil").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.get_by_label("Remove: Must mention grease").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    saved(page, case)
    assert case.draft["turns"][0]["expect"] == [{"mentions": "grease"}]
