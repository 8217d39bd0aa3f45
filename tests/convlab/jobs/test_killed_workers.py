"""Real worker processes, killed in the middle of a job."""

import asyncio

import psycopg
import pytest

from tests.support import programs
from tests.support.services import wait_for

SHORT_LEASE = "3"


@pytest.fixture
def site(installation, postgres, redis):
    return installation(DATABASE_URL=postgres.migrated_database(), REDIS_URL=redis.url)


def test_an_import_whose_worker_is_killed_while_writing_happens_once(site):
    doomed = site.start("worker", CONVLAB_LEASE_SECONDS=SHORT_LEASE)
    with psycopg.connect(site.env["DATABASE_URL"]) as blocker:
        # The suite and its drafts are written by the time that the import waits for this table.
        blocker.execute("LOCK TABLE cases_version IN EXCLUSIVE MODE")
        site.call(programs.start_import, 30)
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'cases_version'::regclass"
        wait_for(lambda: blocker.execute(waiting).fetchone())
        doomed.kill()
        doomed.wait()
    site.start("worker")

    outcome = site.call(programs.outcome_of_the_job, "imports.import_files")

    assert outcome == {"tries": 2, "error": None, "cases": [30]}


def test_a_webhook_whose_worker_is_killed_is_sent_by_another_while_redis_is_away(site, redis, chat_server):
    async def hang_once(body):
        if len(receiver.requests) == 1:
            doomed.kill()
            await asyncio.sleep(60)
        return "ok"

    receiver = chat_server(hang_once)
    doomed = site.start("worker", CONVLAB_LEASE_SECONDS=SHORT_LEASE)
    site.call(programs.start_red_gate_with_webhook, chat_server(lambda body: "No.").url, receiver.url)
    doomed.wait(90)
    redis.stop()
    site.start("worker")

    outcome = site.call(programs.outcome_of_the_job, "runs.send_webhook")

    assert (outcome["tries"], outcome["error"]) == (2, None)
    assert [body["type"] for body in receiver.requests] == ["gate.red", "gate.red"]
    assert len({headers["webhook-id"] for headers in receiver.headers}) == 1
