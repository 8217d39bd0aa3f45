from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cases.services.metadata import set_known_failure
from cases.transcript import Exchange, Reply, Transcript
from convlab.overview import finds
from review.models import Decision
from review.services.decisions import decide
from review.services.duplicates import group_new
from runs import reasons
from runs.models import Conversation, Run
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.services.finish_run import stop_run
from tests.support import making
from tests.support.making import add_transcripts
from tests.support.shop import table, words


def escalate(suite, by, count, turn=None, fault="", *, greeting=False):
    """Real conversations; with a turn, someone has confirmed that they went wrong there."""
    start = Conversation.objects.count()
    for number in range(start, start + count):
        said = ["" if greeting else "Hello", f"Pump {number}", "And the other one?"]
        exchanges = tuple(Exchange(user=text, reply=Reply(text="S-510")) for text in said)
        add_transcripts(suite, [Transcript(exchanges=exchanges)], by)
        if turn:
            decide(Conversation.objects.latest("id").pk, by, "confirmed", turn, fault)


def simulate(shop, chat_server, count):
    """Conversations with no checks, which are all queued."""
    written = {"id": "seal", "goal": "Find a seal", "max_turns": 1}
    scenario = shop.suite.scenarios.get_or_create(key="seal", written=written)[0]
    user = chat_server(lambda body: '{"message": "Which seal do I need?", "done": false}')
    simulator = making.target(user.url, user.url)
    campaign = start_campaign(
        CampaignPlan(shop.suite, [scenario], [shop.target], [simulator], count=count), None
    )
    making.play_waiting()
    return campaign


def test_an_empty_installation_says_what_to_do(db, client, sign_in):
    sign_in("admin")
    assert "Start with a suite" in words(client.get("/"))
    assert "No gate has run yet" in words(client.get(reverse("runs")))
    for name in ("run_new", "compare", "insights"):
        assert client.get(reverse(name)).url == "/"


def test_the_overview_says_what_newly_broke_and_ignores_partial_runs(shop, client, sign_in):
    person = sign_in("reviewer")
    for id in ("old", "fresh"):
        shop.case(id, title=f"The {id} fault")
    shop.gate("old 1")
    shop.case("added", title="The added fault")
    shop.gate("old 1", "fresh 2", "added 1")
    shop.gate(only=["old"])
    escalate(shop.suite, person, 2)
    page = words(client.get("/"))
    assert "Not ready to ship 3 cases failed." in page
    assert "Newly broken 1See all The fresh fault Turn 2 Flaky" in page
    assert "2 The oldest has waited" in page


def test_trends_are_apart_for_each_kind_and_target_and_mark_changes(shop, client, sign_in):
    sign_in()
    shop.case("a"), shop.case("q", 1)
    shop.gate("a 2"), shop.gate()
    shop.case("b")
    shop.gate("b 1")
    shop.target.settings["system_prompt"] = "Be brief."
    shop.target.save()
    assert "settings have changed since this run" in words(client.get("/"))
    shop.gate("q 1")
    shop.gate("a 1", target=making.target(shop.server.url, "Another"))

    def trend(kind):
        rows = table(client.get("/", {"target": shop.target.pk, "csv": f"trend-{kind}"}))[:0:-1]
        return [float(row[2]) for row in rows], [row[-1] for row in rows]

    marks = ["", "", "The suite changed.", "The target’s settings changed."]
    assert trend("conversation") == ([0, 100, 50, 100], marks)
    assert trend("question") == ([100, 100, 100, 0], marks)


def test_a_gate_that_ended_early_is_no_point_of_the_trend(shop, client, sign_in):
    sign_in()
    shop.case("a"), shop.case("b")
    shop.gate("a 2")
    cancelled = making.gate(shop.suite, shop.target)
    first = cancelled.conversations.order_by("id").first()
    cancelled.conversations.filter(pk=first.pk).update(state="done", verdict="pass")
    cancelled.cases.filter(pk=first.run_case_id).update(verdict="pass")
    Run.objects.filter(pk=cancelled.pk).update(done=1)
    stop_run(cancelled.pk, reasons.CANCELLED())
    chart = client.get("/").context["halves"][0][1]
    assert [point.value for point in chart.series[0].cells] == [50, None]
    newest = table(client.get("/", {"csv": "trend-conversation"}))[1]
    assert (float(newest[2]), newest[-1]) == (100, "The run was cancelled.")


def test_a_run_without_a_verdict_does_not_hide_the_red_one_before_it(shop, client, sign_in):
    sign_in()
    shop.case("a")
    red, cancelled = shop.gate("a 2"), making.gate(shop.suite, shop.target)
    stop_run(cancelled.pk, reasons.CANCELLED())
    page = words(client.get("/"))
    assert "Not ready to ship 1 case failed." in page
    assert f"{cancelled} came later, but was cancelled" in page
    shop.down = {"a 1"}
    shop.gate()
    page = words(client.get("/"))
    assert "No verdict" in page
    assert f"The last verdict, of {red}, was red." in page


def test_renaming_a_target_is_no_change_of_its_settings(shop, client, sign_in):
    sign_in()
    shop.case("a")
    shop.gate()
    shop.target.name = "Renamed"
    shop.target.save()
    shop.gate()
    assert [row[-1] for row in table(client.get("/", {"csv": "trend-conversation"}))[1:]] == ["", ""]


def test_each_list_of_known_failures_is_as_long_as_its_count(shop, client, sign_in):
    sign_in()
    for id in "abc":
        shop.case(id, 1, known_failure="Later")
    shop.gate("a 1", "b 1")
    page = client.get("/")
    assert "Known failures 2See all" in words(page)
    assert "Known failures that now pass 1See all" in words(page)
    assert [len(page.context["lists"][name]) for name in ("known", "mended")] == [2, 1]


def test_a_repeated_simulation_says_how_its_finds_stand_in_the_queue(shop, chat_server, client, sign_in):
    person = sign_in("reviewer")
    simulate(shop, chat_server, 3)
    again = {"campaign": simulate(shop, chat_server, 3).pk}
    group_new()
    assert "1 waiting" in words(client.get(reverse("review"), again))
    assert "1 waiting: 3 are undecided" in words(client.get(reverse("review_finds"), again))
    decide(Conversation.objects.earliest("id").pk, person, "confirmed", 1, "other")
    assert "None of them is waiting" in words(client.get(reverse("review_finds"), again))


def test_a_green_verdict_is_questioned_once_its_known_failure_is_no_longer_one(shop, client, sign_in):
    person, case = sign_in(), shop.case("a", known_failure="Later")
    shop.case("b")
    assert shop.gate("a 2").verdict == "pass"
    assert "Run the gate again" not in words(client.get("/"))
    set_known_failure(case, "", person)
    assert "no longer marked as a known failure. Run the gate again" in words(client.get("/"))


def test_sixty_escalations_with_41_good_first_answers_and_19_references(db, client, sign_in):
    suite, person = making.suite(), sign_in("reviewer")
    for group in ((12, 2, "reference"), (7, 3, "reference"), (22, 3, "constraint")):
        escalate(suite, person, *group)
    for group in ((17, 1, "knowledge"), (2, 1, "reference"), (3,)):
        escalate(suite, person, *group)
    page = client.get(reverse("insights"))
    assert (
        "Of 60 reviewed escalations, 41 had a good first answer and went wrong later. "
        "In 19 of those the fault was a reference."
    ) in words(page)
    assert "Blind spot: “Reference” is 35% of real faults" in words(page)
    by_turn = table(client.get(reverse("insights"), {"csv": "by-turn"}))
    assert [row[1] for row in by_turn[1:]] == ["19", "12", "29", "0"]
    by_week = table(client.get(reverse("insights"), {"csv": "by-week"}))
    assert sum(int(row[1]) for row in by_week[1:]) == 60
    behind = client.get(page.context["sources"][0]["reference"].url)
    assert behind.text.count('href="/conversations/') == 19


def test_a_greeting_is_no_first_answer(db, client, sign_in):
    escalate(making.suite(), sign_in("reviewer"), 1, 2, "knowledge", greeting=True)
    assert "Of 1 reviewed escalation, 0 had a good first answer" in words(client.get(reverse("insights")))


def test_the_page_says_when_it_counts_only_the_latest_decisions(db, client, sign_in, monkeypatch):
    monkeypatch.setattr(finds, "LATEST", 2)
    escalate(making.suite(), sign_in("reviewer"), 3, 2, "reference")
    page = words(client.get(reverse("insights")))
    assert "Of 2 reviewed" in page
    assert "Count everything" in page
    assert "Of 3 reviewed" in words(client.get(reverse("insights"), {"all": 1}))


def test_the_funnel_and_the_gates_cases_stand_beside_the_finds(shop, chat_server, client, sign_in):
    person = sign_in("reviewer")
    shop.case("a"), shop.case("q", 1)
    campaign = simulate(shop, chat_server, 4)
    run = campaign.runs.get()
    for conversation, outcome in zip(run.conversations.all(), ("promoted", "confirmed"), strict=False):
        Decision.objects.create(conversation=conversation, outcome=outcome, turn=1, fault="other", by=person)
    url = reverse("insights")
    assert table(client.get(url, {"csv": "funnel-scenario"}))[1] == ["Find a seal", "4", "4", "2", "1"]
    assert table(client.get(url, {"csv": "by-turn"}))[1:4] == [list("1021"), list("2000"), list("3001")]
    promoted = client.get(url).context["funnels"][1].rows[0][-1]
    assert "Promoted to a case" in words(client.get(promoted.url))
    assert "Seed" in words(client.get(run.conversations.first().get_absolute_url()))
    assert client.get(run.get_absolute_url()).url == reverse("campaign", args=[campaign.pk])


def test_no_page_needs_more_queries_for_more_data(shop, chat_server, client, sign_in):
    person = sign_in("admin")

    def grow(ids):
        for id in ids:
            shop.case(id, tags=[id]), shop.case(f"{id}-known", 1, known_failure="Later")
        target = making.target(shop.server.url, ids)
        a, b = shop.gate(target=target), shop.gate(*(f"{id} 2" for id in ids), target=target, repeats=2)
        campaign = simulate(shop, chat_server, len(ids))
        escalate(shop.suite, person, len(ids), 2, "reference"), escalate(shop.suite, person, len(ids))
        lists = ("overview", "runs", "run_new", "insights", "cases", "explore", "review", "review_decided")
        return {
            **{name: reverse(name) for name in lists},
            "run": b.get_absolute_url(),
            "analysis": reverse("run_analysis", args=[b.pk]),
            "compare": f"{reverse('compare')}?a={a.pk}&b={b.pk}",
            "conversation": b.conversations.filter(verdict="fail").first().get_absolute_url(),
            "campaign": reverse("campaign", args=[campaign.pk]),
        }

    def queries(url):
        client.get(url)  # Whatever a first visit stores is not counted.
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    client.get("/", {"suite": shop.suite.pk})
    few = {name: queries(url) for name, url in grow("a").items()}
    assert {name: queries(url) for name, url in grow("bcdefg").items()} == few
    assert max(few.values()) <= 25
