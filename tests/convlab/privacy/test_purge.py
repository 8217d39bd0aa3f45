from datetime import timedelta
from pathlib import Path

import pytest
from aiohttp import web
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from cases import script
from cases.models import Case, Version
from cases.services.drafts import save_draft
from cases.transcript import Exchange, Transcript
from convlab.accounts.models import AuditEvent
from convlab.jobs.runner import known_tasks
from convlab.privacy import copies, purge, retention
from convlab.privacy.models import Retention
from review.models import Decision, Label, Opinion
from review.services import promotion
from review.services.decisions import undo
from review.services.promotion import promote
from runs.models import Conversation, Diagnosis, Run, RunCase, Turn
from runs.services.trials import chat_on
from tests.support import making, reviewing
from tests.support.columns import columns_holding
from tests.support.crawling import crawl
from tests.support.making import add_transcripts
from tests.support.world import build, signed_in

MARKER = "Quillfeather"
TURN = {"user": "Which seal?", "expect": [{"mentions": "S-110"}]}


def verdicts():
    return [
        list(Run.objects.order_by("id").values_list("id", "verdict")),
        list(RunCase.objects.order_by("id").values_list("id", "verdict", "marks")),
        list(Conversation.objects.order_by("id").values_list("id", "verdict", "ended", "outside_id")),
        [
            [(result.kind, result.verdict) for result in turn.value().results]
            for turn in Turn.objects.order_by("id")
        ],
        list(Diagnosis.objects.order_by("id").values_list("id", "cause")),
        list(Opinion.objects.order_by("id").values_list("id", "verdict")),
        list(Label.objects.order_by("id").values_list("id", "holds")),
        list(Decision.objects.order_by("id").values_list("id", "outcome")),
    ]


def test_a_purge_with_its_cases_leaves_no_copy_in_any_column(transactional_db, chat_server, monkeypatch):
    monkeypatch.setattr(promotion, "key_for", lambda pk: MARKER.lower())  # As 0.1.0 made a case's id.
    world = build(chat_server, words=MARKER)
    assert columns_holding(MARKER) >= {
        *("runs_turn.data", "runs_conversation.script", "runs_conversation.system"),
        *("runs_conversation.end_reason", "runs_judgeverdict.outcome", "runs_diagnosis.subject"),
        *("review_note.text", "review_opinion.reason", "review_judgedreply.sentence", "cases_comment.text"),
        *("cases_case.key", "cases_case.search_text", "cases_version.script", "accounts_auditevent.details"),
    }
    client, url, before = signed_in(world.admin), reverse("purge", args=[world.real.pk]), verdicts()
    offers = client.get(url).context["offers"]
    assert [(offer.case, offer.link) for offer in offers] == [
        (world.promoted, "promoted"),
        (world.derived, "derived"),
    ]

    client.post(url, {"case": [offer.case.pk for offer in offers]})

    assert columns_holding(MARKER) == set()
    assert verdicts() == before
    assert list(world.suite.cases.active()) == [world.case]
    assert world.conversation.played_turns()[0].reply.text.startswith("It is S-520")
    assert client.get(url).context["offers"] == []
    pages = crawl(world)  # A page that fails raises here.
    assert [url for url, page in pages.items() if MARKER.lower() in page.body.lower()] == []
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        assert not any(MARKER.encode() in part.read_bytes() for part in file.parent.glob(f"{file.name}*"))


def test_a_case_that_is_left_keeps_gating_and_can_be_purged_later(transactional_db, chat_server):
    world = build(chat_server, words=MARKER)
    client, url = signed_in(world.admin), reverse("purge", args=[world.real.pk])
    bad_reply = f"It is S-520, {MARKER}"
    assert columns_holding(bad_reply) >= {"cases_case.draft", "cases_version.written"}

    client.post(url, {"case": world.case.pk})  # That one was not on offer.
    client.post(reverse("purge", args=[world.simulated.pk]))

    assert columns_holding(bad_reply) == set()
    assert not any(column.startswith("review_note") for column in columns_holding(MARKER))
    replays = Conversation.objects.filter(run_case__case=world.promoted, run_case__version=None)
    assert {replay.purged_at is None for replay in replays} == {False}
    world.simulated.refresh_from_db()
    assert world.simulated.simulator_prompt == ""
    assert "S-120" not in str(world.simulated.goal_results)
    assert world.suite.cases.active().count() == 3
    assert not Case.objects.get(pk=world.promoted.pk).changed
    crawl(world)
    again = making.gate(world.suite, world.target)
    making.play_waiting(again)
    assert again.cases.get(case=world.promoted).verdict == "fail"

    client.post(url, {"case": [offer.case.pk for offer in client.get(url).context["offers"]]})
    assert columns_holding(MARKER) == set()


def test_copies_without_a_link_are_found_by_their_words(db):
    suite, admin = making.suite(), making.person("admin")
    said, answer = f"My name is {MARKER}, and I need a seal", f"Hello\n{MARKER}"
    real = reviewing.escalation(suite, [(said, answer), ("Yes", "Good")])
    copy = making.case(making.suite("Other"), "copy", {**TURN, "user": said})
    examples = {"right": [answer.replace("\n", "\r\n"), "S-110"]}
    keeper = making.case(suite, "keeper", {**TURN, "user": "Yes", "examples": examples})
    assert [link.case for link in copies.cases_quoting(real)] == [copy]
    purge.purge(real, [copy], admin)
    assert columns_holding(MARKER) == set()
    assert Version.objects.get(case=keeper).value().turns[0].examples.right == ("S-110",)


def test_earlier_attempts_and_chats_that_went_on_are_purged_too(transactional_db, chat_server):
    suite, admin = making.suite(), making.person("admin")
    case, target = making.case(suite, "one", TURN), making.target(chat_server(lambda body: MARKER).url)
    run = making.gate(suite, target)
    making.play_waiting()
    played = run.conversations.get()
    Turn.objects.create(conversation=played, attempt=0, number=1, data=played.turns.get().data)
    chat = chat_on(case, target, admin, played)
    assert MARKER in str(chat.conversations.get().played_turns())
    purge.purge(played, [], admin)
    assert columns_holding(MARKER) == set()


def test_an_error_that_repeats_the_user_is_purged_from_the_run_that_it_stopped(transactional_db, chat_server):
    suite = making.suite()
    case = making.case(suite, "one", {**TURN, "user": MARKER}, TURN)
    making.case(suite, "never-played", TURN)
    server = chat_server(lambda body: web.Response(status=401, text=f"Not for {MARKER}"))
    run = making.gate(suite, making.target(server.url, concurrency=1), repeats=5)
    making.play_waiting()
    assert "runs_run.stopped" in columns_holding(MARKER)
    purge.purge(run.conversations.first(), [case], making.person("admin"))
    assert columns_holding(MARKER) == set()


def test_a_conversation_that_is_still_to_play_is_ended_and_the_others_go_on(db):
    suite = making.suite()
    making.case(suite, "one", TURN)
    run = making.gate(suite, making.target("http://127.0.0.1:1/v1"), repeats=2)
    purge.purge(run.conversations.earliest("id"), [], making.person("admin"))
    assert list(run.conversations.order_by("id").values_list("state", flat=True)) == ["done", "waiting"]


def test_a_purged_conversation_is_not_imported_again_and_loses_an_id_that_is_personal(db):
    suite = making.suite()
    transcript = Transcript(
        exchanges=[Exchange(user=MARKER)], outside_id=f"{MARKER}@example.org", goal=MARKER
    )
    add_transcripts(suite, [transcript], None)
    purge.purge(suite.conversations.get(), [], making.person("admin"))
    add_transcripts(suite, [transcript], None)
    assert columns_holding(MARKER) == set()


@pytest.mark.parametrize("sought", ["Jörg quill", "ticket-0", "#{pk}"])
def test_the_privacy_page_finds_a_conversation(client, db, sign_in, sought):
    sign_in("admin")
    suite = making.suite()
    real = reviewing.escalation(suite, [(f"I am Jörg {MARKER}", "Hello")])
    reviewing.escalation(suite)
    assert client.get(reverse("privacy"), {"q": sought.format(pk=real.pk)}).context["found"] == [real]


@pytest.mark.parametrize("sought", ["özil", "ÖZIL", "müller", "MÜLLER"])
def test_a_name_is_found_whatever_the_case_of_its_umlauts(db, sought):
    said = Transcript(exchanges=(Exchange(user="This is Özil, for Müller."),))
    add_transcripts(making.suite(), [said], None)
    assert copies.holding(sought).count() == 1


def test_an_undone_promotion_leaves_no_words_behind_a_purge(db):
    real, reviewer = (
        reviewing.escalation(making.suite(), [(f"I am {MARKER}", "Hello")]),
        making.person("admin"),
    )
    promote(real.pk, reviewer, 1, "other")
    undo(real.pk, reviewer)
    purge.purge(real, [], reviewer)
    assert columns_holding(MARKER) == set()


def test_a_case_is_offered_while_a_frozen_version_has_the_words(db):
    suite, words = making.suite(), f'I am Jörg "{MARKER}", which seal?'
    case = making.case(suite, "a", TURN | {"user": words})
    making.case(suite, "other", TURN)
    reworded = script.Case.model_validate({"id": "a", "turns": [TURN]})
    save_draft(case, reworded, None, revision=case.revision)
    offers = copies.cases_quoting(reviewing.escalation(suite, [(words, "Hello")]))
    assert [(offer.case, offer.link) for offer in offers] == [(case, "repeats")]


def aged(conversation, days):
    Conversation.objects.filter(pk=conversation.pk).update(created_at=timezone.now() - timedelta(days=days))
    return conversation


def purged():
    return set(Conversation.objects.exclude(purged_at=None))


def test_retention_purges_only_what_is_past_its_own_period(transactional_db, chat_server, monkeypatch):
    monkeypatch.setattr(purge, "BATCH", 1)
    suite = making.suite()
    old, older, young = (aged(reviewing.escalation(suite), days) for days in (31, 50, 29))
    case = promote(old.pk, making.person("reviewer"), 2, "constraint").case
    own = making.case(suite, "own", {**TURN, "examples": {"right": ["S-110"]}})
    run = making.gate(suite, making.target(chat_server(lambda body: "S-110").url))
    making.play_waiting()
    played = aged(run.conversations.get(), 100)

    retention.enforce()
    assert purged() == set()
    Retention(pk=1, real_days=30).save()
    retention.enforce()
    assert purged() == {old, older}
    Retention(pk=1, real_days=30, played_days=90).save()
    retention.enforce()
    assert purged() == {old, older, played}

    last = Case.objects.get(pk=case.pk).draft_value().turns[-1]
    assert (last.user, last.examples.wrong) == (young.played_turns()[1].user, ())
    assert Case.objects.get(pk=own.pk).draft_value().turns[0].examples.right == ("S-110",)
    assert AuditEvent.objects.filter(action="privacy.expired").count() == 3
    assert known_tasks()["privacy.enforce_retention"].policy.every == timedelta(hours=1)


def test_a_period_that_would_purge_something_must_be_confirmed(client, db, sign_in):
    sign_in("admin")
    aged(reviewing.escalation(making.suite()), 10)
    assert "greater than or equal to 1" in client.post(reverse("privacy"), {"real_days": 0}).text
    assert "1 conversation is older" in client.post(reverse("privacy"), {"real_days": 3}).text
    assert Retention.current().real_days is None
    client.post(reverse("privacy"), {"real_days": 3, "confirmed": 1})
    assert Retention.current().real_days == 3
