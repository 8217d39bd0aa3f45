from playwright.sync_api import expect

from cases.models import Suite
from cases.services.derived_cases import derived_in
from tests.support import making
from tests.support.chat import said
from tests.support.library import edit_draft

PLANS = {"Basic": 1, "Pro": 2, "Team": 3}
ASKED = (
    "How many users can I add on the {} plan?",
    "How much is the {} plan?",
    "How long are backups kept on the {} plan?",
    "How fast does support answer on the {} plan?",
)
ANSWERS = {
    asked.format(plan): f"{100 * row + number}"
    for row, asked in enumerate(ASKED, 1)
    for plan, number in PLANS.items()
}


def answers_single_questions(body):
    return f"That is {ANSWERS.get(said(body)[-1], 'hard to say')}."


def test_a_list_of_questions_becomes_twenty_frozen_conversations_and_a_figure(page_as, chat_server):
    target = making.target(chat_server(answers_single_questions).url)
    suite = Suite.objects.create(name="Plans")
    page = page_as("author")
    page.goto(f"/suites/{suite.pk}/questions/")
    page.get_by_label("Questions, one on each line").fill("\n".join(map("\t".join, ANSWERS.items())))
    page.get_by_role("button", name="Add the questions").click()
    page.get_by_role("link", name="See the proposals").click()
    page.get_by_role("button", name="Use these terms").click()

    def press(key):
        page.wait_for_load_state()
        with page.expect_navigation():
            page.keyboard.press(key)

    expect(page.locator("#proposal")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("t")
    expect(page.locator("#proposal-trial")).to_contain_text("hard to say")
    page.keyboard.press("e")
    page.keyboard.type(" Thanks a lot")
    press("Enter")
    assert derived_in(suite).get().draft["turns"][-1]["user"].endswith("? Thanks a lot")
    press("s")
    for _more in range(19):
        press("a")
    press("f")
    expect(page.get_by_text("Froze 20 cases.")).to_be_visible()

    making.play_waiting(run := making.gate(suite, target))
    page.goto(run.get_absolute_url())
    expect(page.locator("#only-in-conversation h2")).to_have_text(
        "Of 12 questions answered rightly alone, 12 go wrong in conversation"
    )

    case = derived_in(suite).first()
    edit_draft(suite.cases.get(key=case.draft["derived_from"][-1]), variables={"customer": "C-1"})
    page.goto(case.get_absolute_url())
    expect(page.get_by_text("Question changed")).to_be_visible()
    page.get_by_role("button", name="The case fits them").click()
    expect(page.get_by_text("Version 2")).to_be_visible()
    expect(page.get_by_text("Question changed")).to_have_count(0)
