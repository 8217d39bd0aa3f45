"""The calls and the cost to expect, held against what is then played."""

from django.urls import reverse

from cases.script import Case
from runs.engine.forecast import Span, calls_of_case
from runs.models import SuiteSettings
from runs.services.forecasts import of_gate
from tests.support import making
from tests.support.shop import words

JUDGED = {"user": "Why?", "expect": [{"judge": "It is polite."}]}


def shown(client, shop, **typed):
    sent = {"target": shop.target.pk, "repeats": 1} | typed
    return words(client.post(reverse("run_forecast", args=[shop.suite.pk]), sent))


def test_branches_make_a_range_and_wordings_multiply_it():
    branches = [
        {"when": [{"mentions": word}], "turns": [JUDGED] * size} for word, size in (("a", 1), ("b", 3))
    ]
    turns = [{"user": "Hi", "also_said": ["Hello"], "branches": branches}, JUDGED]
    calls = calls_of_case(Case.model_validate({"id": "a", "turns": turns, "overall": JUDGED["expect"]}))
    assert (calls.assistant, calls.judge) == (Span(4, 10), 10)


def test_after_one_gate_the_range_is_narrow_and_holds_the_next(shop, client, sign_in):
    sign_in("author")
    shop.case("a", tags=["seals"]), shop.case("q", 1)
    assert "8 for the assistant. The cost is unknown: there are no prices for" in shown(
        client, shop, repeats=2
    )
    assert "up to 3 for the assistant" in shown(client, shop, tags="seals", fail_fast="on")
    assert "Replies4 Tokens60 Costunknown" in words(client.get(shop.gate().get_absolute_url()))

    shop.target.settings |= {"price_in": 1000, "price_out": 2000}
    shop.target.save()
    assert "Cost to expect: 0.12 to 0.20, going by the tokens" in shown(client, shop, repeats=2)
    (share,) = of_gate(shop.suite, shop.target, None, 2).shares
    assert share.cost.least < shop.gate(repeats=2).cost < share.cost.most

    shop.target.settings |= {"model": "another"}
    shop.target.save()
    assert "rough guess" in shown(client, shop)


def test_a_judge_without_prices_is_named_before_and_after(shop, client, sign_in, chat_server):
    sign_in("author")
    judge = making.target(chat_server(lambda body: '{"pass": true, "reason": "Yes."}').url, "Referee")
    SuiteSettings.objects.create(suite=shop.suite, judge=judge)
    shop.target.settings |= {"price_in": 0.01}
    shop.target.save()
    making.case(shop.suite, "a", JUDGED, JUDGED)
    before = shown(client, shop)
    assert "2 for the assistant, up to 2 for the judge" in before
    assert "That leaves out what has no prices: Referee." in before
    run = shop.gate()
    for url in (run.get_absolute_url(), reverse("run_report", args=[run.pk, "markdown"])):
        assert "0.0000002 without Referee" in client.get(url).getvalue().decode()


def test_a_rerun_counts_only_what_did_not_pass(shop, client, sign_in):
    sign_in("author")
    shop.case("a")
    making.case(shop.suite, "b", {"user": "Hi", "expect": [{"mentions": "never said"}]})
    run = shop.gate(repeats=2)
    url = reverse("rerun_forecast", args=[run.pk])
    assert url in client.get(run.get_absolute_url()).text
    assert "Calls to expect: 2 for the assistant." in words(client.get(url))
