import pytest
from playwright.sync_api import expect

from review.models import Decision, Promotion
from tests.support import making
from tests.support.reviewing import escalation, escalations, judge_target, judged_gate, simulate


@pytest.fixture
def suite(transactional_db):
    return making.suite()


@pytest.fixture
def page(page_as):
    return page_as("reviewer")


def press(page, *keys):
    """The last key leads to another page."""
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def heading(page):
    return expect(page.get_by_role("heading", level=1))


def test_two_keys_dismiss_and_one_takes_it_back(page, suite):
    first, second = escalations(suite, 2)
    page.goto("/review/")
    press(page, "r")

    press(page, "d", "2")

    heading(page).to_have_text(str(second))
    expect(page.locator("#review-count")).to_have_text("1")
    assert Decision.objects.values_list("conversation", "outcome").get() == (first.pk, "unrealistic_user")

    press(page, "u")
    heading(page).to_have_text(str(first))
    expect(page.locator("#review-count")).to_have_text("2")
    press(page, "s")
    heading(page).to_have_text(str(second))


def test_six_keys_and_the_expectation_promote_a_real_conversation(page, suite):
    escalation(suite)
    page.goto("/review/")

    press(page, "r")
    press(page, "j", "j", "2", "p")
    page.keyboard.type("S-120")
    press(page, "Control+Enter")

    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    promotion = Promotion.objects.get()
    assert (promotion.by, promotion.turn, promotion.conversation.decision.fault) == (
        page.person,
        2,
        "constraint",
    )
    assert promotion.case.current.script["turns"][1]["expect"] == [{"mentions": "S-120"}]


def test_the_replay_starts_by_itself_once_the_checks_reject_the_reply(page, suite, chat_server, request):
    [conversation] = simulate(suite, chat_server, sets=[])
    request.getfixturevalue("worker")
    page.goto(f"/review/{conversation.pk}/")
    press(page, "3", "p")

    page.keyboard.type("housing seal")
    press(page, "Control+Enter")
    expect(page.get_by_role("alert").filter(has_text="Not frozen yet")).to_be_visible()
    page.keyboard.type("S-120")
    page.keyboard.press("Enter")

    expect(page.get_by_text("Failed again 3 of 3 times")).to_be_visible()
    page.reload()  # It must not send the refused form again.
    expect(page.get_by_role("alert").filter(has_text="Not frozen yet")).to_have_count(0)
    assert page.url.endswith("/promotion/")
    assert Promotion.objects.get().case.current is None


def test_keys_rest_while_typing_and_can_be_switched_off(page, suite):
    conversation = escalation(suite)
    page.goto(f"/review/{conversation.pk}/")

    page.keyboard.type("nsaid 2 pumps\n")
    page.wait_for_function("() => document.querySelector('.note')")
    page.keyboard.press("Escape")
    expect(page.locator(".note")).to_contain_text("said 2 pumps")
    expect(page.locator("#note")).not_to_be_focused()
    page.keyboard.press("?")
    page.get_by_label("Use single keys").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.type("j2")

    expect(page.locator("#decide :is([name=turn], [name=fault]):checked")).to_have_count(0)


def test_a_second_reviewer_sees_who_has_the_conversation(page, page_as, suite):
    first, second = escalations(suite, 2)
    with page.expect_response("**/claim/"):
        page.goto(f"/review/{first.pk}/")

    other = page_as("reviewer")
    other.goto(f"/review/{first.pk}/")

    expect(other.get_by_text(f"{page.person} is reviewing this conversation")).to_be_visible()
    press(other, "s")
    heading(other).to_have_text(str(second))


def test_a_sample_is_labelled_blind_by_keyboard(page, suite, chat_server):
    run = judged_gate(suite, chat_server, judge_target(chat_server, lambda reply: True), ["Go away"])
    page.goto(f"/review/judges/{run.judge_id}/blind/")

    press(page, "1")
    press(page, "u")
    press(page, "2")

    page.get_by_role("link", name="See the result").click()
    expect(page.get_by_text("Judge: yes, people: no")).to_be_visible()


def test_a_name_is_masked_by_selecting_it(page_as):
    real = escalation(making.suite(), [("I am Jo Quill", "Hello **Jo Quill**, how can I help?")])
    page = page_as("reviewer")
    page.goto(f"/review/{real.pk}/")
    page.locator(".reading strong").select_text()
    page.get_by_role("button", name="Mask these words").click()
    expect(page.get_by_label("Words to mask")).to_have_value("Jo Quill")
    page.keyboard.press("Enter")
    expect(page.get_by_text("I am [masked 1]")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("Quill")
