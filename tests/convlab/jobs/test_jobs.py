import threading
from datetime import timedelta

import pytest
from aiohttp import web
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from cases.models import Suite
from convlab.imports import job as importing
from convlab.jobs.announce import listeners
from convlab.jobs.models import Job, JobText
from convlab.jobs.queue import enqueue, text_of
from convlab.jobs.tasks import clean_up
from runs.models import Delivery, Run
from runs.services import after_run
from tests.support import making
from tests.support.services import wait_for
from tests.support.shop import words
from tests.support.world import signed_in

pytestmark = pytest.mark.django_db(transaction=True)

SHEET = "Question\tmentions\nWhich seal for Dana?\tS-110"


def time_passes():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=5))


def fail(*args):
    raise KeyError("Dana")


@pytest.fixture
def upload(client, sign_in):
    """Confirms an import, which then waits for a worker."""
    sign_in("author")

    def confirm():
        client.post("/import/", {"confirm": "1", "pasted": SHEET})
        return Job.objects.latest("id")

    listeners.clear()
    return confirm


def test_a_worker_hears_of_jobs_after_the_commit_and_once():
    heard = []
    listeners["jobs.run"] = lambda: heard.append(Job.objects.count())
    with transaction.atomic():
        enqueue("runs.after_run", 1)
        transaction.set_rollback(True)
    with transaction.atomic():
        enqueue("runs.after_run", 2), enqueue("runs.after_run", 3)
        assert heard == []
    assert heard == [2]


def test_a_failing_job_is_tried_three_times_and_shows_its_error(client, upload, monkeypatch):
    monkeypatch.setattr(importing, "write_plan", fail)
    job = upload()
    shown = []
    for _ in range(4):
        making.run_jobs()
        shown.append(words(client.get(reverse("job", args=[job.pk]))))
        time_passes()
    assert all("failed here (KeyError)" in text for text in shown)
    assert ["tried again" in text for text in shown] == [True, True, False, False]
    assert (Job.objects.get().tries, JobText.objects.count(), Suite.objects.count()) == (3, 0, 0)
    assert "imports.import_files" in client.get(reverse("status")).text


def test_a_job_that_kills_every_worker_is_given_up(client, upload):
    job = upload()
    Job.objects.update(running=True, tries=3)
    making.run_jobs()
    assert "worker stopped in the middle" in client.get(reverse("job", args=[job.pk])).text


def test_an_upload_is_encrypted_and_kept_only_until_it_is_imported(client, upload):
    job = upload()
    assert "Dana" in text_of(job)
    assert "Dana" not in JobText.objects.get().sealed_text
    time_passes()
    assert "Waiting for a worker" in client.get(reverse("job", args=[job.pk])).text
    making.run_jobs()
    clean_up()
    assert "Dana" not in text_of(job)
    assert "Imported into" in client.get(reverse("job", args=[job.pk])).text
    Job.objects.update(finished_at=timezone.now() - timedelta(minutes=11))
    clean_up()
    assert not JobText.objects.exists()


def test_only_who_waits_for_a_job_sees_or_cancels_it(client, upload):
    job, other = upload(), signed_in(making.person("admin"))
    other.post(reverse("job_cancel", args=[job.pk]))
    making.run_jobs()
    assert "Imported into" not in other.get(reverse("job", args=[job.pk])).text
    assert "Imported into" in client.post(reverse("job_cancel", args=[job.pk])).text  # Too late.


def test_an_import_shows_its_progress_and_can_be_cancelled_while_it_writes(
    client, upload, worker, monkeypatch
):
    def write_for_ever(plan, by, step):
        try:
            while not ended.wait(0.01):
                step(0)
        finally:
            ended.set()

    ended = threading.Event()
    monkeypatch.setattr(importing, "write_plan", write_for_ever)
    job = upload()
    wait_for(lambda: "Writing…" in client.get(reverse("job", args=[job.pk])).text)
    assert client.post(reverse("job_cancel", args=[job.pk])).text == ""
    assert ended.wait(30)
    assert (Suite.objects.count(), JobText.objects.count()) == (0, 0)


def test_what_follows_a_run_is_not_marked_done_when_it_raised(shop, monkeypatch):
    shop.case("a")
    with monkeypatch.context() as patch:
        patch.setattr(after_run, "gating_cases", fail)
        shop.gate()
    assert not Run.objects.get().wrapped_up
    time_passes()
    making.run_jobs()
    assert Run.objects.get().wrapped_up


@pytest.mark.parametrize(("overtaken", "heard"), [(False, ["gate.red"]), (True, ["gate.green"])])
def test_a_receiver_that_was_down_hears_later_what_is_still_true(
    shop, chat_server, client, sign_in, overtaken, heard
):
    receiver = chat_server(lambda body: web.Response(status=503))
    sign_in("admin")
    client.post(reverse("webhooks"), {"name": "Team", "address": receiver.url})
    shop.case("a")
    shop.gate("a 1")
    assert "HTTP 503. Check the address. It is being tried again." in words(client.get(reverse("webhooks")))
    receiver.answer, receiver.requests = lambda body: "ok", []
    if overtaken:
        shop.gate()
    time_passes()
    making.run_jobs()
    assert [body["type"] for body in receiver.requests] == heard
    assert Delivery.objects.latest("id").failure is None
