"""A scenario that is made from a real conversation, and what masking and purging do to it."""

import pytest
from django.urls import reverse

from cases.models import Scenario
from convlab.imports.bases import exported
from convlab.privacy import copies, purge
from convlab.privacy.further_masks import mask_words
from review.services.promotion import promote
from runs.models import Conversation
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.services.scenarios import explore_around
from tests.support import making
from tests.support.columns import columns_holding
from tests.support.reviewing import escalation
from tests.support.simulator import says, simulator

MARKER = "Quillfeather"
REAL = [
    ("Hello!", "Hello."),
    (f"I am Mr {MARKER}, ed@example.com.\nI have a Classic. Which shaft seal?", "S-110."),
    ("And the other one?", "S-520."),
    ("Thanks, bye.", "Bye."),
]


@pytest.fixture
def explored(transactional_db, sign_in, chat_server):
    """The real conversation, an admin, and a simulation of its scenario, which was also exported."""
    admin, real = sign_in("admin"), escalation(making.suite(), REAL)
    made = explore_around(real.pk, admin)
    assistant = making.target(chat_server(lambda body: f"Dear Mr {MARKER}, S-520.").url)
    user = simulator(chat_server(lambda body: says("", done=True)).url)
    run = start_campaign(CampaignPlan(real.suite, [made], [assistant], [user]), admin).runs.get()
    making.play_waiting(run)
    exported(real.suite, admin, "yaml", drafts=True)
    assert {"cases_scenario.written", "cases_snapshot.data"} <= columns_holding(MARKER)
    return real, admin, run.conversations.get()


def test_one_click_makes_one_scenario_of_the_masked_requests_and_no_answer(db, client, sign_in):
    sign_in("reviewer")
    real = escalation(making.suite(), REAL)
    address = reverse("scenario_from_conversation", args=[real.pk])
    assert all(
        address in client.get(reverse(page, args=[real.pk])).text for page in ("conversation", "candidate")
    )

    first, second = client.post(address), client.post(address)

    made = Scenario.objects.get()
    assert first.url == second.url == reverse("scenario", args=[made.pk])
    value = made.value()
    assert (value.id, value.sets) == (f"conversation-{real.pk}", ("Classic",))
    assert value.habits == ("says_once", "refers_back")
    assert value.facts.splitlines()[1:] == [
        f"- I am Mr {MARKER}, [e-mail 1]. I have a Classic. Which shaft seal?",
        "- And the other one?",
    ]
    assert "S-" not in str(made.written)


def test_the_goal_is_the_question_that_went_wrong_if_that_stands_alone(db, sign_in):
    turns = [("How much is the shipping?", "Free."), ("Which seal does the Classic take?", "S-510."), REAL[2]]
    goals, admin, suite = [], sign_in("admin"), making.suite()
    for suspected in (2, 3):
        real = escalation(suite, [*turns, (f"Bye {suspected}", "Bye.")])
        Conversation.objects.filter(pk=real.pk).update(suspected_turn=suspected)
        goals.append(explore_around(real.pk, admin).value().goal)
    assert goals == ["Which seal does the Classic take?", "How much is the shipping?"]


def test_a_conversation_without_a_request_makes_no_scenario(db, client, sign_in):
    sign_in("author")
    real = escalation(making.suite(), REAL[:1])
    page = client.post(reverse("scenario_from_conversation", args=[real.pk]), follow=True)
    assert "asks for nothing" in page.text
    assert not Scenario.objects.exists()


def test_a_purge_takes_the_scenario_its_simulations_and_their_ticked_finds(explored, client):
    real, admin, simulated = explored
    case = promote(simulated.pk, admin, 1, "constraint").case
    assert [(offer.case, offer.link) for offer in copies.cases_quoting(real)] == [(case, "simulated")]

    purge.purge(real, [case], admin)

    assert columns_holding(MARKER) == set()
    made = Scenario.objects.get()
    assert made.archived_at
    pages = {"scenario": made.pk, "conversation": simulated.pk, "campaign": simulated.run.campaign_id}
    assert {client.get(reverse(page, args=[pk])).status_code for page, pk in pages.items()} == {200}


def test_words_that_are_masked_later_leave_the_scenario_too(explored):
    real, admin, _simulated = explored
    mask_words(real.pk, MARKER, admin)
    assert columns_holding(MARKER) == set()
    assert "Mr [masked 1]" in Scenario.objects.get().value().facts
    assert not Conversation.objects.get(pk=real.pk).purged_at
