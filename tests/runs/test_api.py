from xml.etree import ElementTree

import pytest
from django.test import Client
from django.urls import reverse

from convlab.accounts import tokens
from convlab.accounts.models import Token
from runs.models import Run, Target
from tests.support import making
from tests.support.gate import case, right_unless_asked, store_cases

pytestmark = pytest.mark.django_db

START = {"suite": "Pumps", "target": "Live"}


@pytest.fixture(autouse=True)
def suite(db, chat_server):
    making.target(chat_server(right_unless_asked).url, "Live")
    return store_cases(case("good"), case("bad"))


def caller(role="author", owner=None):
    secret = tokens.create(owner or making.person("admin"), "CI", role)
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def start(client, key=None, **body):
    headers = {"Idempotency-Key": key} if key else {}
    return client.post("/api/v1/runs", START | body, content_type="application/json", headers=headers)


@pytest.mark.django_db(transaction=True)
def test_a_run_is_started_followed_and_reported(sign_in, client):
    api = caller()
    started = start(api, label="abc123", repeats=2)
    path = f"/api/v1/runs/{started.json()['id']}"
    assert started.status_code == 201
    assert (
        started.json().items() >= {"verdict": None, "finished": False, "total": 4, "unattended": True}.items()
    )
    assert api.get(f"{path}/report").status_code == 409

    making.play_waiting()
    state = caller("viewer").get(path).json()
    assert state.items() >= {"verdict": "fail", "done": 4, "not_passed": 2, "label": "abc123"}.items()
    junit = api.get(f"{path}/report?format=junit").getvalue()
    assert ElementTree.fromstring(junit).get("failures") == "1"
    assert api.post(f"{path}/cancel").json() == state

    sign_in()
    assert client.get(reverse("run_report", args=[state["id"], "junit"])).getvalue() == junit
    page = client.get(reverse("run_report", args=[state["id"], "html"]))
    assert page["Content-Disposition"].startswith("attachment")
    assert b"1 case failed." in page.getvalue()
    assert client.get(reverse("run_report", args=[state["id"], "pdf"])).status_code == 404


def test_the_same_start_twice_makes_one_run():
    api = caller()
    first, second = (start(api, "job-7", cases=["good"], cost_cap=None) for _ in range(2))
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json()["id"] == second.json()["id"] == Run.objects.get().pk
    assert start(api).json()["id"] != start(api).json()["id"]


@pytest.mark.parametrize(
    "change", [{"label": "next commit"}, {"repeats": 3}, {"cases": ["bad"]}, {"cases": None}]
)
def test_a_reused_key_does_not_answer_for_another_start(change):
    api = caller()
    start(api, "job-7", cases=["good"])
    assert start(api, "job-7", **({"cases": ["good"]} | change)).status_code == 409
    assert Run.objects.count() == 1


def test_cancelling_needs_no_worker_and_is_not_green():
    api = caller()
    state = api.post(f"/api/v1/runs/{start(api).json()['id']}/cancel").json()
    assert (state["finished"], state["verdict"]) == (True, "incomplete")
    assert "cancelled" in state["stopped"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"suite": "Pump"}, "Did you mean “Pumps”?"),
        ({"target": "a\0b"}, "There is no target"),
        ({"cases": ["god"]}, "Did you mean “good”?"),
        ({"repeats": 0}, "repeats: "),
        ({"tokencap": 5}, "tokencap: "),
        ({"token_cap": 10**30}, "token_cap: "),
        ({"label": "x" * 201}, "label: "),
        ({"cost_cap": 1}, "needs prices"),
        ({"key": "k" * 201}, "Idempotency-Key: "),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(body, cause):
    response = start(caller(), **body)
    assert (response.status_code, Run.objects.exists()) == (422, False)
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("id", [7, 10**30])
def test_an_unknown_run_is_404(id):
    answer = caller().get(f"/api/v1/runs/{id}")
    assert (answer.status_code, answer.json()) == (404, {"detail": f"There is no run {id}."})


def test_a_viewers_token_changes_nothing(suite):
    run, api = making.gate(suite, Target.objects.get()), caller("viewer")
    posts = [
        api.post(f"/api/v1/runs/{run.pk}/{action}", {}, "application/json")
        for action in ("cancel", "diagnose")
    ]
    assert {response.status_code for response in (start(api), *posts)} == {403}
    assert Run.objects.get().finished_at is None


def test_no_operation_takes_a_session_or_nobody(client, sign_in):
    schema = client.get("/api/v1/openapi.json").json()
    operations = [
        (method, path.replace("{id}", "1"))
        for path, operations in schema["paths"].items()
        for method in operations
    ]
    sign_in("admin")
    assert {("post", "/api/v1/runs"), ("post", "/api/v1/transcripts")} <= set(operations)
    assert {
        caller.generic(*operation).status_code for operation in operations for caller in (client, Client())
    } == {401}


def test_a_token_ends_with_its_revocation_or_its_owners_role():
    owner = making.person("admin")
    revoked, outranked = caller("viewer", owner), caller("author", owner)
    assert {caller.get("/api/v1/runs/7").status_code for caller in (revoked, outranked)} == {404}
    tokens.revoke(Token.objects.get(role="viewer"), owner)
    owner.is_admin = False
    owner.save()
    assert {caller.get("/api/v1/runs/7").status_code for caller in (revoked, outranked)} == {401}
