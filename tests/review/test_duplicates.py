import pytest
from django.urls import reverse

from convlab.privacy.purge import purge
from review.models import Decision, Note
from review.services import claims, decisions
from review.services.duplicates import group_new
from review.services.promotion import promote
from review.services.queue import QueueFilters, waiting
from tests.support import making
from tests.support.reviewing import SEALS, escalation, simulate
from tests.support.services import wait_for


@pytest.fixture
def group(suite):
    made = [escalation(suite) for _ in range(3)]
    group_new()
    return made


def test_only_what_shows_the_same_thing_in_the_same_suite_is_grouped(suite):
    leader = escalation(suite)
    escalation(suite, [SEALS[0], ("What is the number of that housing seal?", SEALS[1][1]), SEALS[2]])
    other_number = escalation(suite, [SEALS[0], (SEALS[1][0], "The housing seal is S-510."), SEALS[2]])
    other_suite = escalation(making.suite("Other"))

    group_new()

    assert set(waiting()) == {leader, other_number, other_suite}


def test_one_decision_covers_the_group_and_one_undo_frees_it(group, reviewer):
    promote(group[0].pk, reviewer, 2, "constraint")

    rows = Decision.objects.order_by("conversation").values_list("outcome", "turn", "fault", "inherited")
    covered = ("already_covered", 2, "constraint", True)
    assert list(rows) == [("promoted", 2, "constraint", False), covered, covered]

    decisions.undo(group[0].pk, reviewer)
    assert not Decision.objects.exists()
    assert list(waiting()) == group[:1]


def test_a_near_duplicate_can_be_reviewed_on_its_own(client, group, reviewer):
    with pytest.raises(decisions.DecisionRefused, match="near-duplicate"):
        decisions.decide(group[1].pk, reviewer, "assistant_right")
    decisions.decide(group[0].pk, reviewer, "assistant_right")

    client.post(reverse("candidate_separate", args=[group[1].pk]))
    group_new()

    assert list(waiting()) == [group[1]]
    assert decisions.decide(group[1].pk, reviewer, "confirmed", 2, "other")


def test_an_old_decision_does_not_cover_what_arrives_later(suite, group, reviewer):
    decisions.decide(group[0].pk, reviewer, "assistant_right")
    later = escalation(suite)
    group_new()
    assert list(waiting()) == [later]


def test_what_someone_is_reading_is_not_folded_away(suite, reviewer):
    first, second = escalation(suite), escalation(suite)
    claims.claim(second.pk, reviewer)
    group_new()
    assert set(waiting()) == {first, second}


def test_purging_a_leader_loses_none_of_its_group(group, reviewer):
    Note.objects.create(conversation=group[0], author=reviewer, text="She wrote from home")

    purge(group[0], [], reviewer)
    group_new()

    assert list(waiting()) == [group[1]]
    assert group[1].duplicates.get().conversation == group[2]
    assert not Note.objects.exists()


def test_the_worker_groups_and_a_run_finds_its_conversations_under_an_older_leader(
    worker, suite, chat_server
):
    def played():
        run = simulate(suite, chat_server, 2)[0].run
        wait_for(lambda: not run.conversations.exclude(state="done").exists())
        return run

    first, second = played(), played()

    wait_for(lambda: waiting().count() == 1)
    assert QueueFilters(run=second.pk).waiting().get().run == first
