"""Marking a known failure, and starting a lenient gate, in pages and through the API."""

from datetime import date

from django.test import Client
from django.urls import reverse

from cases.models import Case
from convlab.accounts import tokens
from runs.models import Run
from runs.services.start_run import start_rerun
from tests.support import making
from tests.support.shop import table, words


def test_the_mark_begins_with_the_failure_at_hand_and_a_new_one_still_blocks(shop, client, sign_in):
    sign_in("author")
    case, _other = shop.case("a"), shop.case("b")
    failed = shop.gate("a 2").conversations.get(verdict="fail")
    ticked = client.get(failed.get_absolute_url()).context["known_form"]["excuses"].value()
    assert ticked == ["2: mentions"]
    url, sent = reverse("conversation_known", args=[failed.pk]), {"why": "Later", "excuses": ticked}
    assert "This day has passed" in words(client.post(url, sent | {"until": "2020-01-01"}, follow=True))
    client.post(url, sent | {"until": "2999-01-01", "seen": ""})
    assert "changed this mark meanwhile" in words(client.post(url, sent | {"seen": "Later"}, follow=True))
    assert shop.gate("a 2").verdict == "pass"

    red = shop.gate("a 2", "a 3")
    assert "Fails beyond its excuse" in words(client.get(red.get_absolute_url()))
    page = client.get(red.conversations.get(verdict="fail").get_absolute_url())
    assert "It has a failure that is not excused." in words(page)
    assert set(page.context["known_form"]["excuses"].value()) == {"2: mentions", "3: mentions"}

    shop.gate("a 2")
    Case.objects.filter(pk=case.pk).update(until=date(2020, 1, 1))
    assert "The excuse of a known failure has ended since." in words(client.get("/"))
    # The browser refuses a day that has passed, but for the one that the mark has.
    assert 'min="2020-01-01"' in client.get(failed.get_absolute_url()).text
    assert "Excuse has ended" in words(client.get(shop.gate("a 2").get_absolute_url()))


def test_the_form_starts_a_gate_against_the_pinned_baseline(shop, client, sign_in):
    sign_in("author")
    shop.case("a"), shop.case("b")
    pinned = shop.gate("a 2")
    client.post(reverse("run_pin", args=[pinned.pk]))
    url = f"{reverse('run_new')}?suite={shop.suite.pk}"
    sent = {"target": shop.target.pk, "repeats": 2, "need": 1, "baseline": pinned.pk}
    assert "cannot pass more often" in words(client.post(url, sent | {"need": 3}))
    shop.flaky = {"b 1"}
    client.post(url, sent)
    making.play_waiting(run := Run.objects.latest("id"))
    page = words(client.get(run.get_absolute_url()))
    assert all(text in page for text in ("No new failures", "1 Still failing", "1 failed try"))
    rerun = start_rerun(run, None)
    assert (rerun.need, rerun.baseline) == (1, pinned)


def test_the_api_takes_a_finished_gate_of_the_suite_as_a_baseline(shop):
    shop.case("a")
    red, foreign = shop.gate("a 2"), making.gate(making.suite("Other"), shop.target)
    token = tokens.create(making.person("admin"), "CI", "author")
    api = Client(headers={"Authorization": f"Bearer {token}", "Idempotency-Key": "1"})

    def start(**fields):
        body = {"suite": shop.suite.name, "target": shop.target.name, **fields}
        return api.post("/api/v1/runs", body, content_type="application/json")

    tried = ({"baseline": foreign.pk}, {"baseline": True}, {"need": 2}, {"baseline": red.pk}, {})
    assert [start(**fields).status_code for fields in tried] == [422, 422, 422, 201, 409]
    making.play_waiting()
    again = start(baseline=red.pk)
    assert (again.status_code, again.json()["verdict"]) == (200, "pass")


def test_the_grid_shows_warnings_and_the_checks_on_the_whole_conversation(shop, client, sign_in):
    sign_in()
    shop.case("whole", overall=[{"mentions": "goodbye"}])
    shop.case("warned", 1, always=[{"warn": {"mentions": "please"}}])
    shop.case("late", 2, overall=[{"warn": {"mentions": "thanks"}}])
    run = shop.gate()
    page = client.get(run.get_absolute_url())
    assert "2 cases have warnings" in words(page)
    assert 'title="The whole conversation: Failed"' in page.text
    head, *rows = table(client.get(run.get_absolute_url(), {"csv": "cases"}))
    shown = {row[0]: (row[head.index("The whole conversation")], row[head.index("Warning")]) for row in rows}
    assert shown == {"whole": ("fail", "0"), "late": ("pass", "1"), "warned": ("", "1")}
    for conversation in run.conversations.exclude(run_case__case__key="whole"):
        assert "Warning" in words(client.get(conversation.get_absolute_url()))
