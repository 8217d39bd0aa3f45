"""A gate and a simulation through a real Celery worker on PostgreSQL and Redis."""

from tests.support import programs
from tests.support.services import wait_for


def test_a_gate_and_a_simulation_are_announced_and_played(installation, postgres, redis, stand_ins):
    site = installation(DATABASE_URL=postgres.migrated_database(), REDIS_URL=redis.url)
    worker = site.start("worker", ready=" ready.", CONVLAB_LOG_LEVEL="INFO")

    outcome = site.call(programs.play_the_demo, stand_ins.url)

    assert outcome == {"verdicts": ["fail", "pass"], "ended": ["user_done"], "queued": True}
    # The sweep alone would finish the runs too, so see that the announcements came through Redis.
    wait_for(lambda: worker.log.read_text().count("succeeded in") == 3)


def test_a_worker_without_redis_says_what_to_do(installation):
    done = installation().run("worker")
    assert (done.returncode, "Set REDIS_URL" in done.stderr) == (2, True)
