"""A gate and a simulation through a real Celery worker on PostgreSQL and Redis."""

import json

from tests.support.services import wait_for

PLAY = """
import json
from convlab.demo.install import install
from runs.explore.campaigns import Plan, start_campaign
from runs.models import Demo, Run
from tests.support import making
from tests.support.services import wait_for

suite, demo = install(URL, "en"), Demo.objects.get()
gates = [making.gate(suite, target) for target in (demo.before, demo.after)]
campaign = start_campaign(Plan(suite, list(suite.scenarios.all()), [demo.before], [demo.user], seed=1), None)
wait_for(lambda: not Run.objects.filter(wrapped_up=False).exists())
simulated = campaign.runs.get().conversations
print(json.dumps({
    "verdicts": [Run.objects.get(pk=gate.pk).verdict for gate in gates],
    "ended": sorted(set(simulated.values_list("ended", flat=True))),
    "queued": simulated.exclude(review_reason="").exists(),
}))
"""


def test_a_gate_and_a_simulation_are_announced_and_played(installation, postgres, redis, stand_ins):
    site = installation(DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
    worker = site.start("worker", ready=" ready.", CONVLAB_LOG_LEVEL="INFO")

    outcome = json.loads(site.python(PLAY.replace("URL", repr(stand_ins.url))))

    assert outcome == {"verdicts": ["fail", "pass"], "ended": ["user_done"], "queued": True}
    # The sweep alone would finish the runs too, so see that the announcements came through Redis.
    wait_for(lambda: worker.log.read_text().count("succeeded in") == 3)


def test_a_worker_without_redis_says_what_to_do(installation):
    done = installation().run("worker")
    assert (done.returncode, "Set REDIS_URL" in done.stderr) == (2, True)
