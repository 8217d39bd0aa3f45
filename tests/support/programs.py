"""What tests and benchmarks do inside an installation's own process: `site.call(programs.NAME, ...)`."""

import io
import threading

from django.db import connection
from django.test import Client

from cases.models import Suite
from convlab.backup import file, save
from convlab.demo.install import install, serve_stand_ins
from convlab.jobs.models import Job
from runs.encryption import encrypt
from runs.models import Conversation, Demo, Run, Target, Turn, Webhook
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.webhooks import new_secret
from tests.support import making
from tests.support.services import wait_for
from tests.support.world import signed_in


def add_suite(name):
    Suite.objects.create(name=name)


def suite_names():
    return list(Suite.objects.values_list("name", flat=True))


def key_of(target):
    return Target.objects.get(name=target).secrets().key


def start_echo_gate(url, cases, turns, at_once):
    """Each turn must be found in its reply."""
    suite = making.suite()
    for case in range(cases):
        texts = [f"c{case}t{turn}" for turn in range(turns)]
        making.case(suite, f"c{case}", *({"user": text, "expect": [{"mentions": text}]} for text in texts))
    making.gate(suite, making.target(url, concurrency=at_once, timeout=600))


def outcome_of_the_run():
    run = wait_for(Run.objects.exclude(finished_at=None).first)
    replies = [[turn.reply.text for turn in played.played_turns()] for played in run.conversations.all()]
    return [run.verdict, run.done, Turn.objects.count(), sorted(replies)]


def wait_until_idle(seconds=90):
    wait_for(lambda: not Run.objects.filter(wrapped_up=False).exists(), seconds)


def play_the_demo(url):
    suite, demo = install(url, "en"), Demo.objects.get()
    gates = [making.gate(suite, target) for target in (demo.before, demo.after)]
    plan = CampaignPlan(suite, list(suite.scenarios.all()), [demo.before], [demo.user], seed=1)
    simulated = start_campaign(plan, None).runs.get().conversations
    wait_until_idle()
    return {
        "verdicts": [Run.objects.get(pk=gate.pk).verdict for gate in gates],
        "ended": sorted(set(simulated.values_list("ended", flat=True))),
        "queued": simulated.exclude(review_reason="").exists(),
    }


def gate_ten_demo_cases():
    suite = install(serve_stand_ins().url, "en")
    run = making.gate(suite, Demo.objects.get().after, only=[case.key for case in suite.cases.all()[:10]])
    return [wait_for(lambda: Run.objects.get(pk=run.pk).verdict), run.conversations.count()]


def back_up_beside_a_writer():
    """How many suites the database and the backup have, when one is added after the backup has begun."""

    class Output(io.BytesIO):
        def write(self, data):
            if not self.tell():
                writer = threading.Thread(target=add_suite, args=["Meanwhile"])
                writer.start()
                writer.join()
            return super().write(data)

    save.save(output := Output())
    rows = {head.table: len(list(rows)) for head, rows in file.read(output)}
    return [Suite.objects.count(), rows["cases_suite"]]


def add_target_and_sign_in(url, model):
    """The session's cookie."""
    making.target(url, concurrency=128, model=model)
    client = Client()
    client.force_login(making.person("admin"), backend="django.contrib.auth.backends.ModelBackend")
    return client.cookies.output(attrs=[], header="").strip()


def start_gate(suite):
    run = making.gate(Suite.objects.get(name=suite), Target.objects.get())
    return [run.pk, run.suite_id]


def fill_sqlite(turns):
    suite = Suite.objects.create(name="Large")
    Conversation.objects.bulk_create(
        Conversation(suite=suite, source="imported", state="done") for _ in range(turns // 20)
    )
    connection.cursor().execute("""
        WITH RECURSIVE turn(number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM turn WHERE number < 20)
        INSERT INTO runs_turn (conversation_id, attempt, number, data)
        SELECT id, 1, number, json_object('number', number, 'user', hex(randomblob(50)) || hex(zeroblob(200)))
        FROM runs_conversation, turn
    """)


def start_import(rows):
    """As an author would on the upload page, into a new suite."""
    sheet = "Question\tmentions\n" + "".join(f"Which seal is number {row}?\tS-{row}\n" for row in range(rows))
    client = signed_in(making.person("author"))
    client.post("/import/", {"confirm": "1", "pasted": sheet, "freeze": "on"}, headers={"Host": "localhost"})


def outcome_of_the_job(task):
    job = wait_for(Job.objects.filter(task=task).exclude(finished_at=None).first)
    cases = [suite.cases.count() for suite in Suite.objects.order_by("id")]
    return {"tries": job.tries, "error": job.error, "cases": cases}


def start_red_gate_with_webhook(assistant, receiver):
    sealed = {"sealed_address": encrypt(receiver), "sealed_secret": encrypt(new_secret())}
    Webhook.objects.create(name="Team", language="en", **sealed)
    start_echo_gate(assistant, 1, 1, 1)
