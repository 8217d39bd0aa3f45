from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cases.models import Persona, Scenario
from runs.models import Campaign
from runs.reports.simulation import conversation_reports
from runs.services.campaigns import CampaignPlan, start_campaign
from tests.support import making
from tests.support.simulator import asks_twice, simulator, stored_scenario

pytestmark = pytest.mark.django_db

TYPED = {"goal": "Find <b>the</b> seal", "max_turns": 5, "habits": ["terse"], "sets": ["Classic", ""]}


@pytest.fixture
def suite():
    return making.suite()


@pytest.fixture
def plan(suite, chat_server):
    scenario = stored_scenario(suite, goal="Find <b>it</b>", reached_when=[{"mentions": "S-120"}])
    assistant = making.target(chat_server(lambda body: "No idea.").url)
    return CampaignPlan(suite, [scenario], [assistant], [simulator(chat_server(asks_twice).url)], count=2)


def test_the_empty_page_says_what_is_missing(client, sign_in):
    sign_in("admin")
    assert "Exploring starts with a suite" in client.get(reverse("explore")).text
    stored_scenario(making.suite())
    page = client.get(reverse("explore")).text
    assert "Connect a model" in page
    assert "Write a scenario" not in page


def test_saving_keeps_a_check_that_was_typed_but_not_added(client, sign_in, suite):
    sign_in("reviewer")
    client.post(reverse("scenario_new"), TYPED | {"check-kind": "mentions", "check-phrases": "S-120"})
    assert Scenario.objects.get().written == {
        **TYPED,
        "id": "find-btheb-seal",
        "sets": ["Classic"],
        "reached_when": [{"mentions": "S-120"}],
    }


def test_adding_and_removing_checks_saves_nothing_and_keeps_the_rest(client, sign_in, suite):
    sign_in("author")
    carried = ['{"mentions": "S-110"}', '{"avoids": "Nova"}']
    page = client.post(reverse("scenario_new"), TYPED | {"checks": carried, "remove_check": 0}).text
    assert ("Must avoid Nova" in page, "Must mention S-110" in page) == (True, False)
    assert "Find &lt;b&gt;the&lt;/b&gt; seal" in page
    assert 'value="Classic" selected' in page
    assert not Scenario.objects.exists()


def test_a_check_is_changed_in_its_place(client, sign_in, suite):
    sign_in("author")
    typed = TYPED | {"checks": ['{"mentions": "S-110"}', '{"matches": "S-1.0"}', '{"avoids": "Nova"}']}
    opened = client.post(reverse("scenario_new"), typed | {"edit_check": 1})
    assert 'name="editing" value="1"' in opened.text
    assert opened.context["form"].new_check["text"].value() == "S-1.0"

    typed |= {"editing": 1, "check-kind": "matches"}
    refused = client.post(reverse("scenario_new"), typed | {"check-text": "(S-", "remove_check": 0})
    assert 'name="editing" value="0"' in refused.text
    assert not Scenario.objects.exists()

    client.post(reverse("scenario_new"), typed | {"check-text": "S-12."})
    saved = [{"mentions": "S-110"}, {"matches": "S-12."}, {"avoids": "Nova"}]
    assert Scenario.objects.get().written["reached_when"] == saved


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"max_turns": 0}, "greater than or equal to 1"),
        ({"sets": ["Clasic"]}, "There is no term “Clasic”"),
        ({"check-kind": "matches", "check-text": "(S-"}, "the new check is not complete"),
    ],
)
def test_a_refused_scenario_names_the_cause_and_keeps_what_was_typed(client, sign_in, suite, wrong, cause):
    sign_in("author")
    page = client.post(reverse("scenario_new"), TYPED | wrong).text
    assert cause in page
    assert "Find &lt;b&gt;" in page
    assert not Scenario.objects.exists()


def test_an_edit_keeps_what_only_a_file_can_say(client, sign_in, suite):
    sign_in("author")
    scenario = stored_scenario(suite, tool_results={"stock": "3"})
    url = reverse("scenario", args=[scenario.pk])
    client.post(url, TYPED)
    saved = Scenario.objects.get().value()
    assert (saved.id, saved.goal, saved.tool_results) == ("seal", TYPED["goal"], {"stock": "3"})


def test_one_click_makes_a_scenario_from_a_case(client, sign_in, suite):
    sign_in("author")
    case = making.case(suite, "seal", {"user": "Which seal?", "expect": [{"mentions": "S-120"}]})
    for _ in range(2):
        page = client.post(reverse("scenario_from_case", args=[case.pk]), follow=True).text
    assert "Must mention S-120" in page
    assert {scenario.key for scenario in Scenario.objects.all()} == {"seal", "seal-2"}


def test_a_persona_is_saved_once_and_leaves_the_list_when_archived(client, sign_in, suite):
    sign_in("author")
    typed = {"name": "Buyer", "description": "Counts every cent", "habits": ["digresses"]}
    assert "Digresses" in client.post(reverse("persona_new"), typed, follow=True).text
    assert "already has a persona" in client.post(reverse("persona_new"), typed).text
    client.post(reverse("persona_archive", args=[Persona.objects.get().pk]), {"archived": ""})
    assert "Buyer" not in client.get(reverse("personas")).text
    assert "Buyer" in client.get(reverse("personas"), {"archived": ""}).text


def test_a_refused_start_names_the_cause_and_keeps_the_choices(client, sign_in, plan):
    sign_in("reviewer")
    chosen = {name: getattr(plan, name)[0].pk for name in ("scenarios", "assistants", "simulators")}
    typed = chosen | {"personas": "written", "count": 4, "sample": 10, "label": "Friday"}
    page = client.post(reverse("campaign_new"), typed | {"cost_cap": 2}).text
    assert "has prices" in page
    assert "Friday" in page
    client.post(reverse("campaign_new"), typed)
    run = Campaign.objects.get().runs.get()
    assert (run.total, run.sample_rate) == (4, 0.1)


def test_a_simulation_asks_before_side_effects(client, sign_in, plan):
    sign_in("reviewer")
    assert "side effects" not in client.get(reverse("campaign_new")).text
    live = making.target(plan.assistants[0].settings["url"], "Live shop", side_effects=True)
    chosen = {"scenarios": plan.scenarios[0].pk, "assistants": live.pk, "simulators": plan.simulators[0].pk}
    typed = chosen | {"personas": "written", "count": 1, "sample": 0}
    assert "Allow side effects to start" in client.post(reverse("campaign_new"), typed).text
    assert not Campaign.objects.exists()
    client.post(reverse("campaign_new"), typed | {"allow_side_effects": "on"})
    assert Campaign.objects.count() == 1


def test_a_viewer_reads_everything_and_changes_nothing(client, sign_in, plan):
    sign_in()
    campaign, scenario = start_campaign(plan, None), plan.scenarios[0]
    persona = Persona.objects.create(suite=plan.suite, name="Buyer", description="A buyer")
    one = {"campaign": campaign, "scenario": scenario, "persona": persona}
    for url in [
        *map(reverse, ["explore", "scenarios", "personas"]),
        *(reverse(name, args=[one[name].pk]) for name in one),
    ]:
        page = client.get(url)
        assert (page.status_code, "<b>it" in page.text) == (200, False)
    changing = [reverse(f"{name}_new") for name in one] + [
        reverse(name, args=[one[name.split("_")[0]].pk])
        for name in (
            "campaign_cancel",
            "scenario",
            "scenario_archive",
            "scenario_from_case",
            "persona",
            "persona_archive",
        )
    ]
    assert {client.post(url).status_code for url in changing} == {403}


def test_the_live_page_polls_until_the_end_and_filters_by_outcome(client, sign_in, plan, transactional_db):
    sign_in("author")
    url = reverse("campaign", args=[start_campaign(plan, None).pk])
    waiting = client.get(url, headers={"HX-Request": "true"}).text
    assert 'hx-trigger="every' in waiting
    assert "No worker is running" in waiting
    making.play_waiting()
    assert 'hx-trigger="every' not in client.get(url, headers={"HX-Request": "true"}).text
    filters = [{"outcome": "doubtful"}, {"outcome": "confirmed"}, {"outcome": "\0", "run": "x"}]
    assert [len(client.get(url, query).context["page"]) for query in filters] == [2, 0, 2]


@pytest.mark.parametrize(
    ("count", "params", "warned"),
    [(2, {"temperature": 0}, True), (1, {"temperature": 0}, False), (2, {}, False)],
)
def test_a_simulated_user_that_would_repeat_itself_is_pointed_out(
    client, sign_in, plan, count, params, warned
):
    sign_in("author")
    [scenario], [assistant], [model] = plan.scenarios, plan.assistants, plan.simulators
    model.settings |= {"params": params}
    model.save()
    sent = {"scenarios": scenario.pk, "personas": "written", "assistants": assistant.pk, "sample": 5}
    url = reverse("campaign_forecast", args=[plan.suite.pk])
    page = client.post(url, sent | {"simulators": model.pk, "count": count}).text
    assert "Calls to expect" in page
    assert ("has a temperature of 0" in page) == warned


def test_a_conversation_calls_its_simulation_by_the_same_name(client, sign_in, plan):
    sign_in("author")
    campaign = start_campaign(replace(plan, label="Hurried"), None)
    page = client.get(campaign.runs.get().conversations.first().get_absolute_url()).text
    assert f'<a href="{reverse("campaign", args=[campaign.pk])}">Hurried</a>' in page


def test_the_list_of_simulations_needs_a_fixed_number_of_queries(client, sign_in, plan):
    person = sign_in("author")
    counts = []
    for _ in range(2):
        start_campaign(plan, person)
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse("explore"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_check_held_to_the_whole_conversation_stays_so_when_it_is_changed(client, sign_in, suite):
    sign_in("author")
    carried = ['{"contains": "a"}', '{"contains": "b"}']
    edit = {"editing": 1, "check-kind": "contains", "check-text": "c"}
    client.post(reverse("scenario_new"), TYPED | {"checks": carried, "overall": carried[1:]} | edit)
    scenario = Scenario.objects.get()
    assert (scenario.written["reached_when"], scenario.written["overall"]) == (
        [{"contains": "a"}],
        [{"contains": "c"}],
    )
    assert 'c&quot;}" checked>' in client.get(reverse("scenario", args=[scenario.pk])).text


@pytest.mark.django_db(transaction=True)
def test_a_failed_check_on_the_whole_conversation_is_stored_and_queues_it(suite, plan):
    scenario = stored_scenario(suite, id="whole", overall=[{"avoids": "idea"}])
    campaign = start_campaign(replace(plan, scenarios=[scenario], count=1), None)
    making.play_waiting()
    [report] = conversation_reports(campaign.runs.get())
    assert (report["queued_because"], report["reached_when"]) == ("goal_unconfirmed", [])
    assert [(check["kind"], check["verdict"]) for check in report["overall"]] == [("avoids", "fail")]
