from datetime import timedelta

import pytest
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from cases.models import Suite
from convlab.accounts.models import AuditEvent
from review.models import Candidate, Decision
from review.services import claims, decisions
from review.services.duplicates import group_new
from review.services.queue import QueueFilters, waiting_count
from runs.models import Conversation
from tests.support import making
from tests.support.reviewing import escalation, escalations, simulate

EVERYTHING = QueueFilters()


def decide(client, conversation, query="", **fields):
    return client.post(reverse("candidate_decide", args=[conversation.pk]) + query, fields, follow=True)


def listed(client, query=""):
    page = client.get(reverse("review") + query)
    ids = [row.conversation.pk for row in page.context["rows"]]
    assert page.context["count"] == len(ids)
    return ids


def test_the_count_equals_the_list_whatever_happens(client, suite, reviewer):
    first, second, third = escalations(suite, 3)
    twin, _ = escalation(suite), escalation(suite)
    steps = [
        (lambda: None, 5),
        (group_new, 4),
        (lambda: claims.claim(first.pk, reviewer), 4),
        (lambda: decisions.decide(first.pk, reviewer, "assistant_right"), 3),
        (lambda: decisions.decide(twin.pk, reviewer, "confirmed", 2, "constraint"), 2),
        (lambda: decisions.undo(twin.pk, reviewer), 3),
        (lambda: decisions.assign(second.pk, reviewer, reviewer), 3),
        (lambda: Conversation.objects.filter(pk=third.pk).update(purged_at=timezone.now()), 2),
        (lambda: Suite.objects.update(archived_at=timezone.now()), 0),
    ]
    for step, count in steps:
        step()
        assert waiting_count() == len(listed(client)) == count


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL scans a table this small")
def test_the_count_reads_only_the_index_of_what_is_waiting(suite):
    assert "conversation_queued" in EVERYTHING.waiting().explain()


def test_the_lists_need_no_more_queries_as_they_grow(client, suite, reviewer):
    def queries():
        for conversation in escalations(suite, 6)[:3]:
            decisions.assign(conversation.pk + 3, reviewer, reviewer)
            decide(client, conversation, outcome="promoted", turn=1, fault="other")
        with CaptureQueriesContext(connection) as seen:
            for route in ("review", "review_decided", "review_drafts"):
                assert client.get(reverse(route)).status_code == 200
        return len(seen)

    assert queries() == queries()


def test_filters_narrow_the_list_and_nonsense_does_not_break_it(client, suite, reviewer):
    mine, free = escalations(suite, 2)
    elsewhere = escalation(making.suite("Other"))
    client.post(reverse("candidate_assign", args=[mine.pk]), {"assignee": reviewer.pk})

    assert listed(client, f"?suite={elsewhere.suite_id}") == [elsewhere.pk]
    assert listed(client, f"?assignee={reviewer.pk}") == [mine.pk]
    assert listed(client, f"?assignee=0&suite={suite.pk}") == [free.pk]
    assert listed(client, "?source=simulated") == listed(client, "?reason=%00x&campaign=7") == []
    assert len(listed(client, "?suite=x&page=-1&run=" + "9" * 30)) == 3


def test_a_decision_leads_to_the_next_candidate_within_the_filters(client, suite, reviewer):
    first, _, third = escalation(suite), escalation(making.suite("Other")), escalation(suite)

    page = decide(client, first, f"?suite={suite.pk}", outcome="unrealistic_user", turn=2, fault="other")

    assert page.redirect_chain == [(f"/review/{third.pk}/?suite={suite.pk}", 302)]
    assert (first.decision.by, first.decision.turn, first.decision.fault) == (reviewer, None, "")
    assert AuditEvent.objects.filter(action="review.dismissed", actor=reviewer, subject_id=first.pk).exists()


def test_a_skipped_candidate_is_free_at_once_and_comes_round_again(suite, reviewer):
    first, second = (escalation.pk for escalation in escalations(suite, 2))
    assert claims.claim_next(reviewer, EVERYTHING) == first
    assert claims.claim_next(reviewer, EVERYTHING, after=first) == second
    assert claims.holder(first) is None
    assert claims.claim_next(reviewer, EVERYTHING) == second
    assert claims.claim_next(reviewer, EVERYTHING, after=second) == first


def test_a_claim_keeps_others_away_until_it_expires(client, suite, reviewer, colleague):
    conversation = escalation(suite)
    claims.claim(conversation.pk, colleague)

    assert claims.claim_next(reviewer, EVERYTHING) is None
    assert "colleague is reviewing" in client.post(reverse("candidate_claim", args=[conversation.pk])).text
    assert "colleague is reviewing" in decide(client, conversation, outcome="assistant_right").text
    assert not Decision.objects.exists()

    Candidate.objects.update(claimed_until=timezone.now() - timedelta(seconds=5))
    assert claims.claim_next(reviewer, EVERYTHING) == conversation.pk
    assert not claims.claim(conversation.pk, colleague)


def test_what_is_assigned_to_someone_else_is_left_to_them(suite, reviewer, colleague):
    theirs, free = escalations(suite, 2)
    decisions.assign(theirs.pk, colleague, reviewer)

    assert claims.claim_next(reviewer, EVERYTHING) == free.pk
    assert claims.claim_next(reviewer, EVERYTHING, after=free.pk) is None
    assert claims.claim_next(colleague, EVERYTHING) == theirs.pk


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"outcome": "confirmed", "turn": 2}, "Pick the first wrong turn and the kind of fault"),
        ({"outcome": "promoted", "fault": "other"}, "Pick the first wrong turn and the kind of fault"),
        ({"outcome": "promoted", "turn": 4, "fault": "other"}, "has no turn 4"),
        ({"outcome": "confirmed", "turn": 2, "fault": "tone"}, "no kind of fault called “tone”"),
        ({"outcome": "maybe", "turn": 2}, "Choose what to do"),
    ],
)
def test_a_refused_decision_says_why_and_keeps_the_choices(client, suite, reviewer, fields, message):
    page = decide(client, escalation(suite), **fields)

    assert message in page.text
    assert page.context["wrong_turn"] == fields.get("turn")
    assert waiting_count() == 1


def test_the_database_refuses_a_confirmed_fault_without_its_turn(suite, reviewer):
    with pytest.raises(IntegrityError):
        Decision.objects.create(
            conversation=escalation(suite), outcome="confirmed", fault="other", by=reviewer
        )


def test_a_team_adds_a_kind_of_fault_and_old_decisions_keep_it(client, suite, reviewer):
    conversation, change = escalation(suite), reverse("review_faults_change")
    assert "already a kind of fault" in client.post(change, {"name": " REFERENCE "}).text
    added = client.post(change, {"name": "Rude tone"}, follow=True).context["added"][0]

    decide(client, conversation, outcome="confirmed", turn=2, fault="Rude tone")
    client.post(change, {"retire": added.pk})

    assert "Rude tone" not in decisions.faults()
    assert len(client.get(reverse("review_decided") + "?fault=Rude+tone&turn=2").context["rows"]) == 1


def test_notes_stay_text_and_name_their_author(client, suite, reviewer):
    conversation = escalation(suite)
    client.post(reverse("candidate_note", args=[conversation.pk]), {"text": "<b>Ask sales</b>"})

    assert "&lt;b&gt;Ask sales" in client.get(reverse("candidate", args=[conversation.pk])).text
    assert conversation.notes.get().author == reviewer


@pytest.mark.parametrize("role", [(), ("author",)])
def test_only_reviewers_decide_but_everyone_reads(client, suite, sign_in, role):
    conversation = escalation(suite)
    sign_in(*role)

    assert "S-520" in client.get(reverse("candidate", args=[conversation.pk])).text
    for action in ("claim", "decide", "undo", "assign", "separate"):
        assert client.post(reverse(f"candidate_{action}", args=[conversation.pk])).status_code == 403


def test_a_simulated_candidate_shows_why_its_goal_and_the_suspected_turn(
    transactional_db, client, suite, reviewer, chat_server
):
    [conversation] = simulate(suite, chat_server)

    page = client.get(reverse("candidate", args=[conversation.pk])).text

    for text in ("A standing constraint was broken", "Find the housing seal", "Suspected: turn 2"):
        assert text in page


def test_the_page_says_how_often_the_random_sample_was_wrong(
    transactional_db, client, suite, reviewer, chat_server
):
    drawn = simulate(suite, chat_server, 4, sample_rate=1, sets=[], reached_when=[{"mentions": "seal"}])
    outcomes = ["confirmed", "assistant_right", "assistant_right", "unrealistic_user", "confirmed"]
    for conversation, outcome in zip([*drawn, escalation(suite)], outcomes, strict=True):
        decisions.decide(conversation.pk, reviewer, outcome, 2, "knowledge")

    assert "1 of 3 turned out wrong" in client.get(reverse("review_sample")).text
