import csv
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cases.services.metadata import set_archived, set_known_failure
from cases.services.versions import freeze
from convlab.accounts.models import AuditEvent
from review.services.promotion import promote
from runs.services.targets import save_target
from tests.support import making, reviewing

pytestmark = pytest.mark.django_db

TURN = {"user": "Hello", "expect": [{"mentions": "S-110"}]}


@pytest.fixture
def author(sign_in):
    sign_in("admin")
    author, suite = making.person("author", "reviewer", username="-kim"), making.suite()
    case = making.case(suite, "seals", TURN, frozen=False)
    freeze(case, author)
    set_known_failure(case, "Ticket 7", author)
    set_archived(case, True, author)
    promote(reviewing.escalation(suite).pk, author, 2, "constraint")
    target = making.target("http://127.0.0.1:1/v1")
    target.concurrency = 2
    save_target(target, author)
    return author


def listed(client, **filters):
    return [(sentence, url) for _, sentence, url in client.get(reverse("audit"), filters).context["rows"]]


@pytest.mark.parametrize(
    ("what", "begins", "leads_to"),
    [
        ("froze", "Froze version 1 of seals", "/cases/"),
        ("promoted", "Promoted conversation", "/cases/"),
        ("archived", "Archived the case seals", "/cases/"),
        ("known", "Marked seals as a known failure", "/cases/"),
        ("targets", "Changed the target Assistant: concurrency", "/settings/targets/"),
    ],
)
def test_each_kind_of_change_can_be_found_and_leads_to_its_subject(client, author, what, begins, leads_to):
    [(sentence, url)] = listed(client, what=what, who=author.pk)
    assert sentence.startswith(begins)
    assert url.startswith(leads_to)
    assert client.get(url).status_code == 200


def test_filters_by_person_and_day(client, author):
    assert len(listed(client)) == len(listed(client, who=author.pk)) + 1  # The import had no actor.
    AuditEvent.objects.filter(action="case.froze").update(at=datetime(2020, 3, 1, 23, 59, tzinfo=UTC))
    assert len(listed(client, since="2020-03-01", until="2020-03-01")) == 1
    assert len(listed(client, since="2020-03-02")) == 5


def test_a_filter_that_makes_no_sense_is_named(client, author):
    page = client.get(reverse("audit"), {"since": "soon", "who": "9" * 30, "what": "\0"})
    assert "Enter a valid date" in page.text
    assert len(page.context["rows"]) == 6


def test_the_csv_follows_the_filters_and_holds_no_formula(client, author):
    data = client.get(reverse("audit_csv"), {"what": "froze"}).content.decode("utf-8-sig")
    [row] = csv.DictReader(data.splitlines())
    assert (row["user"], row["description"], row["subject"]) == ("'-kim", "Froze version 1 of seals", "case")


def test_an_event_of_another_release_is_still_listed(client, sign_in):
    sign_in("admin")
    AuditEvent.objects.create(action="later.thing", subject_type="later.model", subject_id=1)
    assert listed(client) == [("later.thing", None)]


def test_more_events_cost_no_more_queries(client, author, django_assert_num_queries):
    with CaptureQueriesContext(connection) as few:
        client.get(reverse("audit"))
    count, suite = len(few), making.suite("Other")
    for number in range(5):
        making.case(suite, f"case-{number}", TURN)
    with django_assert_num_queries(count):
        client.get(reverse("audit"))
