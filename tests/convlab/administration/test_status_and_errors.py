from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from runs.models import WorkerSeen
from runs.worker import presence
from tests.support import making

pytestmark = pytest.mark.django_db


def test_the_status_page_shows_live_workers_and_the_backlog_by_target(client, sign_in):
    sign_in()
    assert "None is running" in client.get(reverse("status")).text
    suite = making.suite()
    making.case(suite, "one", {"user": "Hello", "expect": [{"mentions": "S-110"}]})
    for name, repeats in (("Small", 1), ("Large", 3)):
        making.gate(suite, making.target("http://127.0.0.1:1/v1", name), repeats=repeats)
    presence.report("alive:1", 2)
    WorkerSeen.objects.create(name="dead:1", seen_at=timezone.now() - timedelta(hours=1))
    page = client.get(reverse("status"))
    assert [worker.name for worker in page.context["workers"]] == ["alive:1"]
    waiting = [(row["run__target__name"], row["waiting"]) for row in page.context["backlog"]]
    assert waiting == [("Large", 3), ("Small", 1)]


def test_the_status_page_says_whether_redis_answers(client, sign_in, settings, redis):
    sign_in()
    settings.REDIS_URL = redis.url
    assert "Reachable" in client.get(reverse("status")).text
    redis.stop()
    page = client.get(reverse("status")).text
    redis.start()
    assert "Not reachable" in page
    assert redis.url not in page


def test_refusals_have_pages_of_our_own(client, sign_in):
    sign_in()
    answers = {
        "One of these roles: Author, Admin": (403, client.get(reverse("import"))),
        "There is no such page": (404, client.get("/nowhere/")),
        "Could not be read": (400, client.get("/sign-in/?" + "a=1&" * 20_001)),
        "That form has expired": (403, Client(enforce_csrf_checks=True).post(reverse("sign_in"))),
    }
    for words, (status, response) in answers.items():
        assert response.status_code == status
        assert words.lower() in response.text.lower()
        assert "default-src 'none'" in response["Content-Security-Policy"]


def test_the_page_for_a_fault_needs_no_database(client, sign_in):
    def gone(*args):
        raise OperationalError("The database is gone.")

    sign_in()
    client.raise_request_exception = False
    with connection.execute_wrapper(gone):
        response = client.get(reverse("account"))
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "is gone" not in response.text
