import json

from aiohttp import web
from django.urls import reverse

from cases.services.bulk import duplicate
from cases.services.drafts import save_draft
from cases.services.metadata import set_known_failure
from review.services.promotion import promote
from runs import reasons
from runs.models import Run
from runs.news.case_names import names_of
from runs.services.after_run import after_run
from runs.services.check_again import check_again
from runs.services.finish_run import stop_run
from runs.worker.in_process import play_in_process
from runs.worker.run_context import Keys
from tests.support import making, reviewing
from tests.support.shop import words


def listed(body):
    """The names under each heading."""
    lists = (block["elements"] for block in body["blocks"][1:-1])
    return {
        heading["elements"][0]["text"]: [item["elements"][0]["text"] for item in items["elements"]]
        for heading, items in lists
    }


def test_only_what_has_changed_is_told(shop, slack):
    shop.case("a", 2, title="Seals"), shop.case("b", 1)
    for wrong in ((), ("a 2",), ("a 2",), ("a 2", "b 1"), ("b 1",), (), ()):
        run = shop.gate(*wrong)
        after_run(run)
    assert [title.removeprefix(shop.suite.name) for title in slack.titles()] == [
        " turned red on Assistant.",
        " has new failures on Assistant.",
        " is green again on Assistant.",
    ]
    assert [listed(body) for body in slack.requests] == [
        {"Newly failing": ["Seals"]},
        {"Newly failing": ["b"], "Failing as before": ["Seals"]},
        {"Passing again": ["b"]},
    ]
    shown = Run.objects.order_by("id")[1].conversations.get(verdict="fail")
    assert f'"http://testserver/conversations/{shown.pk}/"' in json.dumps(slack.requests[0])


def test_an_outage_is_told_once_and_makes_no_old_failure_new_and_an_excuse_mends_nothing(shop, slack):
    case = shop.case("a", 1)
    shop.case("b", 1)
    shop.gate("a 1")
    shop.down = {"a 1"}
    shop.gate(), shop.gate()
    shop.down = set()
    shop.gate("a 1")
    set_known_failure(case, "Later", None)
    shop.gate("a 1")
    assert [listed(body) for body in slack.requests[1:]] == [
        {"Could not be tested": ["a"]},
        {"Failing as before": ["a"]},
        {"Still failing, but excused": ["a"]},
    ]
    assert "could not be tested" in slack.titles()[1]
    assert "is still red" in slack.titles()[2]


def test_a_target_that_is_down_is_named_and_its_complaint_is_not_repeated(shop, slack):
    shop.case("a", 1)
    run = making.gate(shop.suite, shop.target)
    stop_run(run.pk, reasons.TARGET_DOWN(target="Assistant", cause=reasons.CRASHED(error="Erna")))
    making.run_jobs()
    assert "Assistant did not answer." in str(slack.requests)
    assert "Erna" not in str(slack.requests)


def test_replayed_partial_cancelled_and_overtaken_runs_have_no_say(shop, slack):
    shop.case("a", 1), shop.case("b", 1)
    green = shop.gate()
    shop.gate("a 1")
    making.play_waiting(replay := check_again(green, None))
    assert replay.verdict == shop.gate(only=["b"]).verdict == "pass"
    stop_run(making.gate(shop.suite, shop.target).pk, reasons.CANCELLED())
    older, newer = making.gate(shop.suite, shop.target), shop.gate("a 1")
    Run.objects.filter(pk=older.pk).update(verdict="pass", wrapped_up=False, finished_at=newer.finished_at)
    after_run(Run.objects.get(pk=older.pk))
    making.run_jobs()
    assert len(slack.requests) == 1


def test_news_that_was_lost_shows_its_error_and_comes_with_the_next_gate(shop, slack, client):
    shop.case("a", 1)
    slack.answer = lambda body: web.Response(status=410, text="channel_is_archived")
    shop.gate("a 1")
    assert "Not delivered" in words(client.get(reverse("webhooks")))
    slack.answer = lambda body: web.Response(text="ok")
    shop.gate("a 1"), shop.gate("a 1")
    assert len(slack.requests) == 2
    assert "is still red" in slack.titles()[1]
    page = words(client.get(reverse("webhooks")))
    assert "Last error" in page
    assert "HTTP 410 (channel_is_archived)" in page


def test_a_command_sends_its_own_news(shop, slack):
    shop.case("a", 1)
    shop.wrong = {"a 1"}
    play_in_process(making.gate(shop.suite, shop.target, here=True), Keys(), concurrency=1)
    assert len(slack.requests) == 1


def test_no_case_is_named_by_a_customers_words(db):
    suite, by, said = making.suite(), making.person("reviewer"), "Erna Beispiel here, my pump leaks again"
    promoted = promote(reviewing.escalation(suite, [(said, "Sorry.")]).pk, by, 1, "other").case
    copy, reworded = duplicate(suite, [promoted.pk], by) + duplicate(suite, [promoted.pk], by)
    draft = reworded.draft_value()
    turns = (draft.turns[0].model_copy(update={"user": "It leaks"}),)
    save_draft(reworded, draft.model_copy(update={"turns": turns}), by, revision=reworded.revision)
    pasted = making.case(suite, "im-erna", {"user": "I'm Erna"}, frozen=False)
    by_goal = making.case(
        suite, "erna-wants-her-money-back", {"user": "Hi"}, frozen=False, goal="Erna wants her money back"
    )
    own = making.case(suite, "x", {"user": "I'm Erna"}, frozen=False, title="Greets by name")
    cases = [promoted, copy, reworded, pasted, by_goal, own]
    assert names_of([case.pk for case in cases]) == {
        promoted.pk: f"Question {promoted.pk} · From a real conversation",
        **{case.pk: f"Question {case.pk}" for case in (copy, reworded, pasted, by_goal)},
        own.pk: "Greets by name",
    }
