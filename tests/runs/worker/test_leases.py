import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.utils import timezone

from cases.services.versions import in_suite
from cases.transcript import Reply, Usage
from runs.engine.played import PlayedTurn
from runs.models import Conversation, Run, Turn
from runs.services.start_run import new_run, start_trial
from runs.worker import leases, presence
from runs.worker.loading import load
from runs.worker.pace import book_request
from runs.worker.recording import UnstoredProgress, record
from runs.worker.reserves import Reserves
from runs.worker.worker import Worker
from tests.support import making

pytestmark = pytest.mark.django_db(transaction=True)

NOWHERE = "http://127.0.0.1:1/v1"
PASSED = {"state": "done", "verdict": "pass", "ended": "script_end"}
FIRST_TURN = PlayedTurn(number=1, user="One", reply=Reply(text="S-110", usage=Usage(tokens_in=7)))


def suite_of(count):
    suite = making.suite()
    for number in range(count):
        making.case(suite, f"c{number}", {"user": "One"}, {"user": "Two", "expect": [{"mentions": "S-110"}]})
    return suite


def take(room=100, reserves=None):
    claim = leases.claim(room, reserves=reserves)
    return load(claim, {}) if claim else []


def lapse():
    Conversation.objects.exclude(lease=None).update(lease_expires_at=timezone.now() - timedelta(seconds=5))
    leases.sweep()


def test_runs_take_turns_within_the_targets_limit():
    suite, target = suite_of(6), making.target(NOWHERE, concurrency=4)
    first, second = making.gate(suite, target), making.gate(suite, target)
    assert Counter(job.run for job in take(3) + take()) == {first: 2, second: 2}
    assert take() == []


def test_a_trial_goes_first_and_gets_one_slot_above_the_limit():
    suite, target = suite_of(3), making.target(NOWHERE, concurrency=2)
    making.gate(suite, target)
    take()
    case = suite.cases.first()
    trials = [
        start_trial(new_run(suite, Run.Kind.TRIAL, target, None), case, in_suite(suite, case.draft_value()))
        for _ in range(2)
    ]
    assert [job.run for job in take()] == trials[:1]


def test_a_reserve_takes_no_slot_until_it_inherits_one():
    run = making.gate(suite_of(6), making.target(NOWHERE, concurrency=2))
    first, _second, heir = jobs = take(reserves={run.pk: 1})
    assert [job.row.reserved for job in jobs] == [False, False, True]

    record([UnstoredProgress(first.row, ending=PASSED), UnstoredProgress(heir.row)])
    assert take() == []
    record([UnstoredProgress(heir.row, ending=PASSED)])
    assert len(take()) == 1


def test_a_worker_reserves_no_more_than_it_has_lately_played(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("runs.worker.reserves.time", clock)
    reserves, going = Reserves(), Counter({7: 16})
    assert reserves.wanted(going) == {7: 16}
    for _ in range(3):
        reserves.vacate(7)
    assert reserves.wanted(going) == {7: 3}
    clock.monotonic = lambda: 1
    assert reserves.wanted(going) == {}


@pytest.mark.parametrize("obstacle", ["free slots", "another run", "a command's run", "a cap"])
def test_nothing_is_reserved_where_it_would_hold_something_up(obstacle):
    suite, target = suite_of(6), making.target(NOWHERE, concurrency=3 if obstacle == "free slots" else 2)
    run = making.gate(suite, target, token_cap=100 if obstacle == "a cap" else None)
    if obstacle.endswith("run"):
        making.gate(suite, target, here=obstacle == "a command's run")
    assert [job.row.reserved for job in take(2, {run.pk: 2})] == [False, False]


def test_slots_that_are_handed_on_keep_the_limit_and_play_everything_once(chat_server):
    at_once, most, full = 0, 0, asyncio.Event()

    async def slow(body):
        nonlocal at_once, most
        at_once += 1
        most = max(most, at_once)
        if at_once == 4:
            full.set()
        await full.wait()  # The first four wait for each other, however slowly they arrive.
        await asyncio.sleep(0.05)
        at_once -= 1
        return "S-110"

    server = chat_server(slow)
    run = making.gate(suite_of(40), making.target(server.url, concurrency=4))
    workers = [Worker(), Worker()]
    with ThreadPoolExecutor() as pool:
        list(pool.map(Worker.play, workers))
    run.refresh_from_db()
    assert (run.verdict, len(server.requests), Turn.objects.count(), most) == ("pass", 80, 80, 4)


def test_a_batch_that_is_stored_twice_counts_once():
    run = making.gate(suite_of(1), making.target(NOWHERE))
    [job] = take()
    for _ in range(2):
        record([UnstoredProgress(job.row, [FIRST_TURN])])
    run.refresh_from_db()
    assert (Turn.objects.count(), run.tokens_in) == (1, 7)


def test_a_worker_whose_lease_was_taken_over_stores_nothing():
    making.gate(suite_of(1), making.target(NOWHERE))
    [old] = take()
    lapse()
    [new] = take()
    record([UnstoredProgress(old.row, [FIRST_TURN])])
    assert not Turn.objects.exists()
    assert (leases.renew([old.row]), leases.renew([new.row])) == ({old.row.pk}, set())


def test_a_stateless_target_resumes_from_the_stored_turns():
    making.gate(suite_of(1), making.target(NOWHERE))
    record([UnstoredProgress(take()[0].row, [FIRST_TURN])])
    lapse()
    assert take()[0].history == [FIRST_TURN]


def test_a_target_with_its_own_session_starts_again_in_a_new_one(chat_server):
    server = chat_server(lambda body: {"text": "S-110"})
    target = making.target(NOWHERE)
    body = '{"say": "{{message}}", "session": "{{session}}"}'
    target.settings = {
        "protocol": "http",
        "url": server.url,
        "body": body,
        "reply_path": "text",
        "memory": "our_id",
    }
    target.save()
    run = making.gate(suite_of(1), target)
    record([UnstoredProgress(take()[0].row, [FIRST_TURN])])
    lapse()
    making.play_waiting(run)
    assert [request["say"] for request in server.requests] == ["One", "Two"]
    conversation = run.conversations.get()
    assert (run.verdict, conversation.attempt, conversation.marks) == ("pass", 2, "-p")
    assert len(conversation.played_turns()) == Turn.objects.current().count() == 2


def test_a_conversation_that_lapses_three_times_is_an_error():
    run = making.gate(suite_of(1), making.target(NOWHERE))
    for _ in range(3):
        assert len(take()) == 1
        lapse()
    run.refresh_from_db()
    assert (run.verdict, run.conversations.get().ending.reason.code) == ("incomplete", "conversation.lapsed")


def test_a_run_whose_command_has_died_ends_incomplete():
    run = making.gate(suite_of(1), making.target(NOWHERE), here=True)
    leases.sweep()
    assert Run.objects.get().finished_at is None
    Run.objects.update(held_until=timezone.now() - timedelta(seconds=5))
    leases.sweep()
    run.refresh_from_db()
    assert (run.verdict, run.stop_reason.code) == ("incomplete", "run.process_died")


def test_a_script_that_cannot_be_played_spoils_no_other(chat_server):
    run = making.gate(suite_of(2), making.target(chat_server(lambda body: "S-110").url))
    run.conversations.filter(run_case__case__key="c0").update(script={"broken": True})
    making.play_waiting(run)
    assert dict(run.cases.values_list("case__key", "verdict")) == {"c0": "error", "c1": "pass"}


def test_requests_are_booked_one_after_another_for_all_workers():
    target = making.target(NOWHERE)
    waits = []
    for _ in range(3):
        waits.append(round(book_request(target.pk, timedelta(hours=1)) / 3600))
        connection.close()
    assert waits == [0, 1, 2]


def test_a_run_knows_when_no_worker_is_alive():
    run = making.gate(suite_of(1), making.target(NOWHERE))
    assert presence.is_unattended(run)
    presence.report("one", 0)
    assert not presence.is_unattended(run)
    presence.leave("one")
    assert presence.is_unattended(run)
