import pytest

from convlab.accounts import tokens
from runs.models import Conversation
from tests.support import making

pytestmark = pytest.mark.django_db

MESSAGES = [
    {"role": "user", "content": "Call me on +49 30 1234567 about S-110"},
    {"role": "assistant", "content": "Take S-510"},
]


@pytest.fixture
def post(client):
    suite = making.suite()

    def send(role="reviewer", **fields):
        secret = tokens.create(making.person("admin"), "Helpdesk", role)
        body = {"suite": suite.name, "messages": MESSAGES, **fields}
        return client.post(
            "/api/v1/transcripts", body, "application/json", headers={"Authorization": f"Bearer {secret}"}
        )

    return send


def test_posting_twice_makes_one_masked_candidate(post):
    first = post(outside_id=4711, date="2025-03-14T10:00:00+01:00")
    second = post(outside_id="4711", messages=MESSAGES[:1])
    row = Conversation.objects.get()
    assert [(response.status_code, response.json()["id"]) for response in (first, second)] == [
        (201, row.pk),
        (200, row.pk),
    ]
    assert (row.review_reason, row.happened_at.hour) == ("escalation", 9)
    assert row.played_turns()[0].user == "Call me on [phone 1] about S-110"


@pytest.mark.parametrize("ids", [("T-1", "T-2"), ("a@example.org", "b@example.org")])
def test_two_tickets_with_the_same_words_are_two(post, ids):
    assert [post(outside_id=id).status_code for id in ids * 2] == [201, 201, 200, 200]
    assert not Conversation.objects.filter(outside_id__contains="@").exists()


def test_a_dry_run_previews_the_replacements(post):
    [replacement] = post(dry_run=True).json()["replacements"]
    assert replacement == {"kind": "phone", "original": "+49 30 1234567", "placeholder": "[phone 1]"}
    assert not Conversation.objects.exists()


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"role": "viewer"}, 403, "roles"),
        ({"suite": "Other"}, 404, "no suite"),
        ({"date": "01/02/2025"}, 422, "unclear"),
        ({"messages": []}, 422, "no message"),
        ({"messages": [{"role": "uzer", "content": "Hi"}]}, 422, "uzer"),
        ({"outsideid": "a"}, 422, "outsideid"),
    ],
)
def test_a_bad_post_is_refused_with_its_cause(post, fields, status, words):
    response = post(**fields)
    assert response.status_code == status
    assert words in response.text
    assert not Conversation.objects.exists()
