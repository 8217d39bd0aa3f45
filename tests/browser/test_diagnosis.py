from django.urls import reverse
from playwright.sync_api import expect

from cases.services.drafts import save_draft
from cases.transcript import Reply
from convlab.demo.server import model_name
from review.services.promotion import promote
from runs.engine.played import PlayedTurn
from runs.models import Conversation, Turn
from tests.support import making
from tests.support.looks import assert_accessible
from tests.support.planted import make_case, stored_shop
from tests.support.reviewing import SEALS, escalation


def test_a_failed_run_is_diagnosed_and_its_wrong_fact_saved_as_a_question(page_as, worker, chat_server):
    suite, _, target, _ = stored_shop(chat_server, make_case(), wrong_fact=True)
    page = page_as("author")
    run = making.gate(suite, target)
    page.goto(run.get_absolute_url())
    expect(page.get_by_text("Takes at most 57 calls.")).to_be_visible()
    page.get_by_role("button", name="Find the causes").click()
    page.get_by_role("link", name="Wrong on its own").click()
    page.locator("tbody").get_by_role("link").click()
    expect(page.locator(".exhibit")).to_have_count(5)
    page.get_by_role("button", name="Save as a single question").click()
    expect(page.get_by_text("Saved as a draft.")).to_be_visible()
    assert suite.cases.get(origin="diagnosis").kind == "question"


def test_a_constraint_is_stretched_until_it_breaks_and_the_break_is_diagnosed(page_as, worker, chat_server):
    _, case, _, _ = stored_shop(chat_server, make_case(), window=3)
    page = page_as("author", "reviewer")
    page.goto(reverse("distance", args=[case.pk]))
    page.get_by_label("Try as far as").select_option("8")
    expect(page.get_by_text("Takes at most 147 calls.")).to_be_visible()
    page.get_by_role("button", name="Measure").click()
    expect(page.get_by_text("Holds for 3 turns, lost at 4.")).to_be_visible()
    expect(page.locator(".chart tbody th")).to_have_text(["1", "2", "3", "4"])
    assert_accessible(page)

    page.get_by_role("link", name="Review conversation").click()
    page.get_by_role("button", name="Find the cause").click()
    expect(page.get_by_text("turn 5 passes once the user says Classic again")).to_be_visible()
    expect(page.locator(".exhibit .tally")).to_have_text(["9 of 9 tries failed", "3 of 3 tries passed"])
    expect(page.locator(".exhibit .last").last).to_contain_text("As I said, this is for Classic.")
    assert_accessible(page)
    page.get_by_role("link", name="Back to the review").click()
    expect(page.get_by_role("button", name="Promote to a case")).to_be_visible()


def test_a_rambling_conversation_is_shortened_while_it_is_promoted(page_as, worker, chat_server):
    script = make_case(chat=3).model_copy(update={"terms": None, "language": None})
    suite, *_ = stored_shop(chat_server, make_case(), guesses=True)
    real = Conversation.objects.create(
        suite=suite, source="imported", state="done", review_reason="escalation"
    )
    said = [
        PlayedTurn(number=n, user=turn.user, reply=Reply(text="Hm."))
        for n, turn in enumerate(script.turns, 1)
    ]
    Turn.objects.bulk_create(Turn.of(real, turn) for turn in said)
    real.save()
    page = page_as("reviewer")
    draft = promote(real.pk, page.person, len(said), "reference").case
    save_draft(draft, script, page.person, revision=draft.revision)

    page.goto(reverse("promotion", args=[real.pk]))
    page.get_by_role("button", name="Find the shortest version").click()
    page.get_by_role("button", name="Start the experiments").click()
    page.get_by_role("button", name="Shorten the draft to this").click()
    expect(page.get_by_role("status").filter(has_text="now holds the shortest version")).to_be_visible()
    draft.refresh_from_db()
    assert [turn.user for turn in draft.draft_value().turns] == [turn.user for turn in make_case().turns]


def test_what_the_reviewer_typed_is_what_the_shortest_version_is_found_with_and_keeps(
    page_as, worker, stand_ins
):
    suite = making.suite()
    making.target(stand_ins.url, "Before", model=model_name("before", "en"))
    chat = ["Hello, this is Jo.", "I have the older variant.", *["How long does shipping take?"] * 3]
    real = escalation(suite, [*((text, "Yes.") for text in chat), SEALS[1]])
    page = page_as("reviewer")
    draft = promote(real.pk, page.person, 6, "constraint").case

    page.goto(reverse("promotion", args=[real.pk]))
    page.get_by_label("Must mention, turn 6").fill("S-120")  # With no Enter.
    page.get_by_role("button", name="Find the shortest version").click()
    expect(page.get_by_text("Nothing says yet what the last turn depends on")).to_be_visible()
    page.locator(".offer", has_text="Keep to Classic").click()
    expect(page.get_by_text("Nothing says yet")).to_be_hidden()
    page.get_by_role("button", name="Start the experiments").click()
    expect(page.locator(".offered li").last).to_contain_text("Must mention S-120")
    assert_accessible(page)
    page.get_by_role("button", name="Shorten the draft to this").click()
    expect(page.get_by_role("status").filter(has_text="now holds the shortest version")).to_be_visible()
    page.get_by_label("The user’s next message").press("Control+Enter")
    expect(page.get_by_text("is frozen, and gates")).to_be_visible()

    draft.refresh_from_db()
    first, *_, last = draft.current.written["turns"]
    assert (draft.title, first["sets"]) == ("I have the older variant.", ["Classic"])
    assert (last["expect"], last["examples"]) == ([{"mentions": "S-120"}], {"wrong": [SEALS[1][1]]})
