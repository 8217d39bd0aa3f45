import pytest

from cases.models import Persona
from runs.analytics.simulations import grid_of, simulator_faults, tally_of
from runs.models import Campaign, Conversation
from runs.services.campaigns import CampaignPlan, cancel_campaign, start_campaign
from runs.services.start_run import CannotStart
from tests.support import making
from tests.support.simulator import asks_twice, flips, simulator, stored_scenario

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def suite():
    return making.suite()


@pytest.fixture
def plan(suite, chat_server):
    def make(scenario=(), priced=False, **fields):
        told_first = {"sets": ["Classic"], "habits": ["says_once"]}  # Else the seed decides the course.
        scenario = {**told_first, "reached_when": [{"mentions": "S-120"}], **dict(scenario)}
        prices = {"price_in": 1e5} if priced else {}  # One for each reply.
        usual = {
            "scenarios": [stored_scenario(suite, **scenario)],
            "assistants": [making.target(chat_server(lambda body: "S-120").url, "Right", concurrency=1)],
            "simulators": [simulator(chat_server(asks_twice).url, **prices)],
        }
        return CampaignPlan(suite, **usual | fields)

    return make


def test_the_grid_counts_each_assistant_with_each_simulator_and_faults_apart(plan, chat_server):
    given = plan(count=2)
    given.assistants.append(making.target(chat_server(lambda body: "S-520").url, "Wrong"))
    given.simulators.append(simulator(chat_server(flips).url, "Poor"))
    campaign = start_campaign(given, None)
    making.play_waiting()

    grid = grid_of(campaign, campaign.runs.order_by("id"))
    assert [simulator.name for simulator in grid.simulators] == ["Simulator", "Poor"]
    assert {name.name: [dict(cell.outcomes) for _, cell in cells] for name, cells in grid.rows} == {
        "Right": [{"confirmed": 2}, {"simulator_fault": 2}],
        "Wrong": [{"doubtful": 2}, {"simulator_fault": 2}],
    }
    assert (tally_of(campaign).complete, tally_of(campaign).reasons) == (4, {"constraint_broken": 2})
    assert simulator_faults(campaign) == [("Played the assistant", 4)]
    seeds = {
        tuple(run.conversations.order_by("id").values_list("seed", flat=True)) for run in campaign.runs.all()
    }
    assert seeds == {(given.seed, given.seed + 1)}


def test_a_persona_replaces_the_scenarios_own_and_each_conversation_keeps_its_prompt(plan, suite):
    persona = Persona.objects.create(suite=suite, name="Buyer", description="A buyer", habits=["digresses"])
    start_campaign(plan({"persona": "A fitter", "habits": ["terse"]}, personas=[None, persona]), None)
    making.play_waiting()

    words = ("A fitter", "terse", "A buyer", "digresses")
    rows = Conversation.objects.order_by("id")
    assert [(row.persona, [word for word in words if word in row.simulator_prompt]) for row in rows] == [
        (None, ["A fitter", "terse"]),
        (persona, ["A buyer", "digresses"]),
    ]
    assert rows[0].run.simulator.settings["model"] == "test"


def test_a_sampled_conversation_is_queued_and_still_counts_as_confirmed(plan):
    campaign = start_campaign(plan(sample_rate=1), None)
    making.play_waiting()
    assert (tally_of(campaign).outcomes, tally_of(campaign).reasons) == ({"confirmed": 1}, {"sample": 1})


def test_what_the_simulator_spends_counts_towards_the_cap(plan):
    campaign = start_campaign(plan(priced=True, count=30, cost_cap=4), None)
    making.play_waiting()
    assert "cost cap" in str(campaign.runs.get().stop_reason)
    assert tally_of(campaign).outcomes["stopped"] >= 28


def test_cancelling_ends_every_run_and_queues_nothing(plan, chat_server):
    given = plan()
    given.simulators.append(simulator(chat_server(flips).url, "Poor"))
    campaign = start_campaign(given, None)
    cancel_campaign(campaign, making.person("author"))
    assert not campaign.runs.filter(finished_at=None)
    assert (tally_of(campaign).outcomes, tally_of(campaign).queued) == ({"stopped": 2}, 0)


def test_the_same_start_twice_makes_one_campaign(plan):
    given = plan(request_key="once")
    assert start_campaign(given, None) == start_campaign(given, None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scenario": {"sets": ["Clasic"]}}, "seal cannot be played.*Classic"),
        ({"scenario": {"reached_when": [{"judge": "Is kind"}]}}, "no judge"),
        ({"cost_cap": 1}, "has prices"),
        ({"scenarios": []}, "no scenario"),
        ({"count": 20_001}, "would be 20001"),
    ],
)
def test_a_campaign_that_cannot_work_is_refused_and_nothing_is_stored(plan, fields, cause):
    with pytest.raises(CannotStart, match=cause):
        start_campaign(plan(**fields), None)
    assert not Campaign.objects.exists()
