from datetime import timedelta

import pytest
from aiohttp import web
from django.urls import reverse

from cases.services.metadata import set_known_failure
from runs.analytics import summaries
from runs.analytics.summaries import summary_of
from runs.models import Run, RunSlice, RunSummary, SuiteSettings
from runs.worker import presence
from tests.support import making
from tests.support.shop import table, words

POLL = {"HX-Request": "true", "HX-Trigger": "live"}


@pytest.fixture
def mixed(shop):
    """Two of five conversations fail late, one at once, one errs; one of two questions fails."""
    for id in "abcde":
        shop.case(id, tags=["seals"] if id in "ade" else [])
    shop.case("q", 1), shop.case("r", 1)
    shop.down, shop.naming = {"d 2"}, {"e 1", "e 2", "e 3"}
    return shop.gate("a 3", "b 2", "b 3", "c 1", "q 1")


def shown(client, run, key):
    return [row[0] for row in table(client.get(run.get_absolute_url(), {"show": key, "csv": "cases"}))[1:]]


def test_the_two_kinds_have_their_own_rates_with_errors_beside_them(mixed, client, sign_in):
    sign_in()
    page = words(client.get(mixed.get_absolute_url()))
    assert "Not ready to ship 4 cases failed. 1 case could not be tested." in page
    assert "Conversations 25% 1 of 4 passed" in page
    assert "Single questions 50% 1 of 2 passed" in page


def test_the_analysis_counts_turns_tags_terms_and_named_constraints(mixed, client, sign_in):
    sign_in()
    url = reverse("run_analysis", args=[mixed.pk])
    page = words(client.get(url))
    assert "50% 2 of 4 tested conversations" in page
    assert "3 of 13 replies under a constraint" in page
    assert table(client.get(url, {"csv": "first-failed-turn"}))[1:] == [["1", "1"], ["2", "1"], ["3", "1"]]
    assert table(client.get(url, {"csv": "tags"}))[1:] == [["seals", "1", "2", "50.0", "1"]]
    assert table(client.get(url, {"csv": "terms"}))[1][:3] == ["Classic", "4", "7"]
    assert table(client.get(url, {"csv": "spending"}))[1][1:3] == ["150", "75"]
    assert len(table(client.get(url, {"csv": "latency"}))) == 4
    assert client.get(url, {"csv": "nothing"}).status_code == 404


def test_a_run_that_is_still_played_has_the_same_slices_in_the_same_order(mixed):
    finished = summary_of(mixed)
    mixed.finished_at = None
    live = summary_of(mixed)
    keys = live.analysis.sizes
    assert {"all", "late", "turn:3", "conversation:error", "question:pass"} <= set(keys)
    assert {key: list(ids) for key, ids in live.slices(*keys).items()} == finished.slices(*keys)
    assert (live.standings, keys) == (finished.standings, {key: finished.size(key) for key in keys})


def test_each_number_leads_to_its_cases_and_each_cell_to_its_turn(mixed, client, sign_in):
    sign_in()
    assert shown(client, mixed, "all") == list("abcqder")
    assert shown(client, mixed, "late") == ["a", "b"]
    assert shown(client, mixed, "tag-failed:seals") == ["a"]
    assert shown(client, mixed, "named") == ["e"]
    assert shown(client, mixed, "no such\0thing") == []
    link = mixed.conversations.get(run_case__case__key="a").get_absolute_url()
    assert link.endswith("#turn-3")
    assert f'class="cell fail" href="{link}"' in client.get(mixed.get_absolute_url()).text


def test_pages_are_right_before_the_worker_has_summarised_the_run(mixed, client, sign_in):
    sign_in()
    urls = [reverse("runs") + "?csv=runs", mixed.get_absolute_url() + "?csv=terms", "/?csv=trend-question"]
    summarised = [table(client.get(url)) for url in urls]
    for url, expected in zip(urls, summarised, strict=True):
        RunSummary.objects.all().delete(), RunSlice.objects.all().delete()
        assert table(client.get(url)) == expected


@pytest.mark.parametrize("reader", ["the worker", "a late page", "a download"])
def test_a_large_run_shows_its_verdict_before_its_replies_are_read(
    mixed, client, sign_in, monkeypatch, reader
):
    sign_in()
    monkeypatch.setattr(summaries, "LARGE", 3)
    RunSummary.objects.all().delete(), RunSlice.objects.all().delete()
    url, poll = reverse("run_analysis", args=[mixed.pk]), POLL | {"HX-Trigger": "unread"}
    page = words(client.get(url))
    assert "Not ready to ship 4 cases failed." in page
    assert "follow in a moment" in page
    assert "No check about a term has failed" not in page
    assert "Not ready to ship" in words(client.get("/"))
    assert client.get(url, headers=poll).status_code == 204
    assert not RunSummary.objects.exists()

    if reader == "the worker":
        summary_of(mixed)
    elif reader == "a download":
        assert table(client.get(url, {"csv": "terms"}))[1][:3] == ["Classic", "4", "7"]
    else:
        Run.objects.update(finished_at=mixed.finished_at - timedelta(minutes=3))
    assert client.get(url, headers=poll).headers["HX-Refresh"] == "true"
    page = words(client.get(url))
    assert "3 of 13 replies under a constraint" in page
    assert "follow in a moment" not in page


def test_repeats_give_pass_hat_k_and_a_flaky_case_does_not_pass(shop, client, sign_in):
    sign_in()
    shop.case("a"), shop.case("b")
    shop.flaky = {"a 2"}
    run = shop.gate(repeats=4)
    assert summary_of(run).analysis.pass_hat["conversation"] == pytest.approx([0.75, 7 / 12, 0.5, 0.5])
    assert "1 of 2 passed" in words(client.get(run.get_absolute_url()))
    assert "Repeat 4" in words(client.get(run.conversations.earliest("id").get_absolute_url()))


def test_a_known_failure_is_always_shown_and_pointed_out_once_it_passes(shop, client, sign_in):
    sign_in("author")
    shop.case("a"), shop.case("b")
    failed = shop.gate("a 2").conversations.get(verdict="fail")
    mark = reverse("conversation_known", args=[failed.pk])
    assert "Say why" in words(client.post(mark, {"why": " "}, follow=True))
    client.post(mark, {"why": "Waits for the new catalogue"})
    page = words(client.get(shop.gate("a 2").get_absolute_url()))
    assert "Ready to ship" in page
    assert "Waits for the new catalogue" in page
    assert "1 known failure now passes" in words(client.get(shop.gate().get_absolute_url()))
    client.post(mark, {"remove": ""})
    assert shop.gate("a 2").verdict == "fail"


def test_a_waiting_run_polls_and_misses_its_worker_until_it_is_cancelled(shop, client, sign_in):
    sign_in("reviewer")
    shop.case("a")
    run = making.gate(shop.suite, shop.target)
    url = run.get_absolute_url()
    assert "No worker is running" in words(client.get(url))
    presence.report("someone", 0)
    live = client.get(url, headers=POLL).text
    assert 'hx-trigger="every' in live
    assert "No worker" not in live
    assert not RunSummary.objects.exists()
    page = client.post(reverse("run_cancel", args=[run.pk]), follow=True)
    assert "The run ended early: The run was cancelled." in words(page)
    assert 'hx-trigger="every' not in page.text
    assert client.get(url, headers=POLL)["HX-Refresh"] == "true"


def test_a_dropped_parameter_is_shown_on_the_run(shop, chat_server, client, sign_in):
    sign_in()
    shop.case("q", 1)
    refusal = {"error": {"message": "Unsupported parameter: 'temperature'", "param": "temperature"}}
    picky = chat_server(lambda body: web.json_response(refusal, status=400) if "temperature" in body else "x")
    run = shop.gate(target=making.target(picky.url, "Picky", params={"temperature": 0}))
    assert "temperature" in words(client.get(run.get_absolute_url())).partition("On 1 turn:")[2]


def test_starting_twice_makes_one_run_and_tags_make_it_partial(shop, client, sign_in):
    sign_in("author")
    shop.case("a", tags=["seals"]), shop.case("b")
    form = {"target": shop.target.pk, "repeats": 2, "label": "v2", "request_key": "k"}
    for changed in ({}, {}, {"tags": "seals"}):
        client.post(reverse("run_new"), form | changed)
    assert list(Run.objects.order_by("id").values_list("total", "partial")) == [(4, False), (2, True)]


def test_a_gate_can_play_one_kind_of_case(shop, client, sign_in):
    sign_in("author")
    shop.case("talk", tags=["seals"]), shop.case("other"), shop.case("question", 1, tags=["seals"])
    for chosen in ({"kind": "conversation"}, {"kind": "question"}, {"kind": "conversation", "tags": "seals"}):
        client.post(reverse("run_new"), {"target": shop.target.pk, "repeats": 1} | chosen)
    runs = Run.objects.filter(partial=True).order_by("id")
    played = [set(run.cases.values_list("case__key", flat=True)) for run in runs]
    assert played == [{"talk", "other"}, {"question"}, {"talk"}]


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"repeats": 0}, "greater than or equal to 1"),
        ({"cost_cap": 1}, "has no prices"),
        ({}, "has no judge"),
    ],
)
def test_a_refused_start_names_the_cause_and_keeps_the_label(shop, client, sign_in, field, message):
    sign_in("author")
    making.case(shop.suite, "a", {"user": "Hi", "expect": [{"judge": "Is polite"}]})
    page = client.post(reverse("run_new"), {"target": shop.target.pk, "repeats": 1, "label": "v2"} | field)
    assert message in words(page)
    assert 'value="v2"' in page.text
    assert not Run.objects.exists()


def test_the_start_form_leads_to_the_choice_of_a_judge_where_one_is_needed(shop, client, sign_in):
    sign_in("author")
    shop.case("plain")
    assert "Choose a judge" not in words(client.get(reverse("run_new")))
    making.case(shop.suite, "a", {"user": "Hi", "expect": [{"judge": "Is polite"}]})
    assert "Choose a judge" in words(client.get(reverse("run_new")))


def test_a_rerun_is_partial_and_cannot_be_the_baseline(mixed, client, sign_in):
    sign_in("author")
    client.post(reverse("run_rerun", args=[mixed.pk]))
    rerun = mixed.reruns.get()
    making.play_waiting(rerun)
    assert shown(client, rerun, "all") == list("abcqd")
    assert "This is a partial run" in words(client.post(reverse("run_pin", args=[rerun.pk]), follow=True))
    assert SuiteSettings.of(mixed.suite).baseline is None
    client.post(reverse("run_pin", args=[mixed.pk]))
    assert SuiteSettings.of(mixed.suite).baseline == mixed
    client.post(reverse("run_unpin", args=[mixed.pk]))
    assert SuiteSettings.of(mixed.suite).baseline is None


def test_a_viewer_changes_nothing(db, client, sign_in):
    sign_in()
    names = ("run_cancel", "run_rerun", "run_pin", "run_unpin", "conversation_known")
    urls = [reverse("run_new"), *(reverse(name, args=[1]) for name in names)]
    assert {client.post(url).status_code for url in urls} == {403}


def test_a_conversation_shows_the_branch_that_it_took(shop, client, sign_in):
    sign_in()
    branches = [
        {"when": [{"mentions": word}], "turns": [{"user": word, "expect": [{"min_words": 1}]}]}
        for word in ("Nova", "S-110")
    ]
    making.case(shop.suite, "a", {"user": "Hi", "branches": branches})
    assert "Branch 2 after turn 1" in words(client.get(shop.gate().conversations.get().get_absolute_url()))


def test_names_stay_text_in_pages_and_spreadsheets(shop, client, sign_in):
    sign_in()
    set_known_failure(shop.case("a", title="=1+1 <b>", tags=["<i>&"]), "<u>", None)
    run = shop.gate("a 1")
    for url in (run.get_absolute_url(), reverse("run_analysis", args=[run.pk]), "/"):
        assert not any(tag in client.get(url).text for tag in ("<b>", "<i>", "<u>"))
    assert table(client.get(run.get_absolute_url(), {"csv": "cases"}))[1][1] == "'=1+1 <b>"
