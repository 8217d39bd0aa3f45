"""Real processes, and something breaks in the middle of a run. It must still finish by itself, whole."""

import asyncio
import signal
import threading
from collections import Counter

import pytest

from tests.support import programs
from tests.support.chat import said
from tests.support.services import Postgres, wait_for

CASES, TURNS, AT_ONCE = 12, 4, 8
NEVER_LAPSES = "600"  # On a busy machine a short lease is lost, and its turn rightly sent again.


class Assistant:
    """Repeats what the user has said so far, and holds every third turn back until it is let go."""

    def __init__(self, chat_server):
        self.held = self.most_at_once = self._at_once = 0
        self.go = threading.Event()
        self.server = chat_server(self._answer)

    async def _answer(self, body):
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            if len(said(body)) == 3:
                self.held += 1
                while not self.go.is_set():  # noqa: ASYNC110
                    await asyncio.sleep(0.02)
            return " ".join(said(body))
        finally:
            self._at_once -= 1

    def start_gate(self, site):
        site.call(programs.start_echo_gate, self.server.url, CASES, TURNS, AT_ONCE)
        wait_for(lambda: self.held >= AT_ONCE)

    def sent(self):
        return Counter(said(body)[-1] for body in self.server.requests)

    def assert_whole(self, site):
        self.go.set()
        expected = [
            [" ".join(f"c{case}t{earlier}" for earlier in range(turn + 1)) for turn in range(TURNS)]
            for case in range(CASES)
        ]
        assert site.call(programs.outcome_of_the_run) == ["pass", CASES, CASES * TURNS, sorted(expected)]
        for body in self.server.requests:
            replies = [message["content"] for message in body["messages"] if message["role"] == "assistant"]
            assert replies == [" ".join(said(body)[:turn]) for turn in range(1, len(said(body)))]


@pytest.fixture
def assistant(chat_server):
    return Assistant(chat_server)


@pytest.fixture
def team(installation, postgres, redis):
    return with_services(installation, postgres, redis)


def with_services(installation, postgres, redis):
    # Neither worker has room for all that the target takes at once, so both get work.
    limits = {"CONVLAB_LEASE_SECONDS": "4", "CONVLAB_WORKER_SLOTS": str(AT_ONCE // 2 + 1)}
    return installation(DATABASE_URL=postgres.migrated_database(), REDIS_URL=redis.url, **limits)


def two_workers(site):
    return [site.start("worker") for _ in range(2)]


def test_a_killed_worker_loses_nothing(team, assistant):
    first, _ = two_workers(team)
    assistant.start_gate(team)
    assert assistant.most_at_once == AT_ONCE  # The target's limit holds across both.
    first.kill()
    assistant.assert_whole(team)
    assert max(assistant.sent().values()) == 2


def test_a_worker_that_wakes_after_its_lease_writes_nothing(team, assistant):
    first, second = two_workers(team)
    assistant.start_gate(team)
    first.send_signal(signal.SIGSTOP)
    assistant.go.set()
    wait_for(lambda: sum(text.endswith("t3") for text in assistant.sent()) == CASES)
    first.send_signal(signal.SIGCONT)
    second.terminate()
    first.terminate()  # It stores, or tries to, what it was in the middle of.
    assert (first.wait(), second.wait()) == (0, 0)
    assistant.assert_whole(team)


def test_a_warm_shutdown_finishes_what_it_began_and_sends_no_turn_twice(team, assistant):
    team.env["CONVLAB_LEASE_SECONDS"] = NEVER_LAPSES
    first, _ = two_workers(team)
    assistant.start_gate(team)
    first.terminate()
    assistant.assert_whole(team)
    assert (first.wait(), max(assistant.sent().values())) == (0, 1)


def test_redis_restarted_empty(team, assistant, redis):
    two_workers(team)
    assistant.start_gate(team)
    redis.stop()
    redis.start()
    assistant.assert_whole(team)


def test_redis_down_from_the_start(team, assistant, redis):
    redis.stop()
    two_workers(team)
    assistant.start_gate(team)
    assistant.assert_whole(team)


@pytest.mark.services
def test_postgresql_restarted(installation, redis, assistant):
    postgres = Postgres()
    try:
        team = with_services(installation, postgres, redis)
        two_workers(team)
        assistant.start_gate(team)
        postgres.stop()
        assistant.go.set()
        wait_for(lambda: sum(text.endswith("t3") for text in assistant.sent()) >= AT_ONCE)
        postgres.start()
        assistant.assert_whole(team)
    finally:
        postgres.close()


def test_the_web_process_restarted_beside_its_workers(team, assistant):
    team.env["CONVLAB_LEASE_SECONDS"] = NEVER_LAPSES
    two_workers(team)
    web = team.start("serve", "--port", "0")
    assistant.start_gate(team)
    web.kill()
    team.start("serve", "--port", "0")
    assistant.assert_whole(team)
    assert max(assistant.sent().values()) == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "stopped"])
def test_the_embedded_worker_goes_on_after_a_restart(installation, assistant, how):
    site = installation(CONVLAB_LEASE_SECONDS="4")
    web = site.start("serve", "--port", "0")
    assistant.start_gate(site)
    web.send_signal(how)
    web.wait()
    site.start("serve", "--port", "0")
    assistant.assert_whole(site)
