import csv
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cases.services.drafts import save_draft
from cases.services.metadata import set_archived, set_known_failure
from cases.services.versions import freeze
from cases.views import comments
from convlab.accounts import tokens
from convlab.accounts.models import AuditEvent
from review.services.promotion import promote
from runs.services.targets import save_target
from tests.support import audit_watch, making, reviewing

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
    assert len(listed(client, since="2020-03-02")) == 6


def test_a_filter_that_makes_no_sense_is_named(client, author):
    page = client.get(reverse("audit"), {"since": "soon", "who": "9" * 30, "what": "\0"})
    assert "Enter a valid date" in page.text
    assert len(page.context["rows"]) == 7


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


def test_a_change_that_leaves_no_event_fails_whichever_test_makes_it(client, sign_in, monkeypatch):
    sign_in("author")
    monkeypatch.setattr(comments.audit, "record", lambda *args: None)
    client.post(
        reverse("case_comments", args=[making.case(making.suite(), "a", TURN).pk]), {"comment-text": "Hm"}
    )
    assert audit_watch.unaudited.pop() == "POST case_comments wrote cases_comment"


def test_every_download_is_listed(client, sign_in):
    admin, suite = sign_in("admin"), making.suite("Größen")
    run = making.gate(suite, making.target("http://127.0.0.1:1/v1"))
    client.get(reverse("export_file"), {"suite": suite.pk, "format": "yaml"})
    client.get(reverse("audit_csv"))
    client.logout()
    bearer = {"Authorization": f"Bearer {tokens.create(admin, 'CI', 'viewer')}"}
    client.get(reverse("api:report", args=[run.pk]), headers=bearer)
    sign_in("admin")
    assert [sentence.lower() for sentence, _url in listed(client, what="downloads", who=admin.pk)] == [
        f"downloaded convlab-run-{run.pk}.json",
        "downloaded audit.csv",
        "downloaded größen.yaml",
    ]


def test_saving_while_one_types_is_one_event_an_hour_for_each_person(db):
    case, people = making.case(making.suite(), "a", TURN), [making.person("author") for _ in range(2)]

    def edit(by):
        draft = case.draft_value().model_copy(update={"title": f"Title {case.revision}"})
        return save_draft(case, draft, by, revision=case.revision)

    for person in (*people, *people):
        case = edit(person)
    AuditEvent.objects.update(at=datetime(2020, 3, 1, tzinfo=UTC))
    edit(people[0])
    assert [event.actor for event in AuditEvent.objects.filter(action="case.edited").order_by("id")] == [
        *people,
        people[0],
    ]
