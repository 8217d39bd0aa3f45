import json

import pytest
from aiohttp import web

from convlab.cli import main
from runs.models import Conversation, Run, TargetSnapshot
from tests.support import making
from tests.support.simulator import asks_twice, says, stored_scenario

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def simulate(chat_server, tmp_path):
    suite = making.suite("Pumps")
    stored_scenario(suite, sets=["Classic"], habits=["says_once"], reached_when=[{"mentions": "S-120"}])

    def run(*options, user=asks_twice, assistant=lambda body: "S-120", stored=False):
        run.user, run.assistant = chat_server(user), chat_server(assistant)
        target = ["--base-url", run.assistant.url, "--model", "a"]
        if stored:
            target = ["--target", making.target(run.assistant.url).name]
        path = tmp_path / "out.json"
        given = ["--suite", "Pumps", "--user-url", run.user.url, "--user-model", "u", "--retries", "0"]
        try:
            code = main(["simulate", *given, *target, "--json", str(path), *options])
        except SystemExit as exit:
            code = exit.code
        return code, json.loads(path.read_text())["conversations"] if path.exists() else None

    run.suite = suite
    return run


def test_a_confirmed_conversation_is_reported_and_not_queued(simulate, capsys):
    code, conversations = simulate("--count", "2", "--seed", "5")
    assert code == 0
    assert [
        (conversation["ended"], conversation["queued"], conversation["seed"])
        for conversation in conversations
    ] == [
        ("user_done", False, 5),
        ("user_done", False, 6),
    ]
    assert [(turn["user"], turn["reply"]) for turn in conversations[0]["turns"]] == [
        ("I have a Classic.", "S-120"),
        ("Which housing seal?", "S-120"),
    ]
    assert "Goal confirmed in 2 of 2" in capsys.readouterr().out


def test_a_find_is_queued_and_is_no_failure_of_the_command(simulate):
    code, [found] = simulate(assistant=lambda body: "S-520", stored=True)
    assert (code, found["queued"], found["queued_because"]) == (0, True, "constraint_broken")
    assert Conversation.objects.get(pk=found["id"]).review_reason == "constraint_broken"


def test_the_sample_and_a_single_scenario_can_be_asked_for(simulate):
    stored_scenario(simulate.suite, id="other")
    _, [found] = simulate("--sample", "1", "--scenario", "seal")
    assert found["queued_because"] == "sample"


def test_an_assistant_that_never_replies_exits_with_3(simulate, capsys):
    code, [found] = simulate(assistant=lambda body: web.Response(status=500))
    assert (code, found["ended"], found["queued"]) == (3, "target_error", False)
    assert "500" in capsys.readouterr().out


def test_an_assistant_is_not_blamed_for_a_simulator_that_is_down(simulate, capsys):
    assert simulate(user=lambda body: web.Response(status=500))[0] == 3
    assert "was never asked" in capsys.readouterr().err


def test_a_simulators_fault_is_explained_without_steering_the_terminal(simulate, capsys):
    def user(body):
        return says("\x1b[2J Hi. How can I help you?") if len(body["messages"]) > 2 else asks_twice(body)

    code, [found] = simulate(user=user, assistant=lambda body: "Right.")
    assert (code, found["ended"], found["plain_turns"]) == (0, "simulator_fault", [2])
    out = capsys.readouterr().out
    assert "missed its step in 1 of 2 turns" in out
    assert "played the assistant" in out
    assert "\x1b" not in out


def test_each_key_goes_only_to_its_own_address_and_is_not_stored(simulate, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "assistant-key")
    monkeypatch.setenv("CONVLAB_USER_KEY", "user-key")
    simulate()
    assert {header["Authorization"] for header in simulate.user.headers} == {"Bearer user-key"}
    assert {header["Authorization"] for header in simulate.assistant.headers} == {"Bearer assistant-key"}
    assert "-key" not in str(list(TargetSnapshot.objects.values()))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--suite", "Pump"], "Pumps"),
        (["--scenario", "sael"], "seal"),
        (["--sample", "5"], "from 0 to 1"),
        (["--count", "0"], "whole number"),
        (["--user-model", ""], "go together"),
        (["--cost-cap", "1"], "prices"),
    ],
)
def test_bad_usage_exits_with_2_and_sends_nothing(simulate, capsys, options, cause):
    assert simulate(*options) == (2, None)
    assert cause in capsys.readouterr().err
    assert not (simulate.user.requests or Run.objects.exists())


def test_each_model_gets_only_its_own_parameters(simulate):
    code, _ = simulate("--user-param", "max_tokens=80", "--param", "top_p=0.5")
    assert code == 0
    assert {(request.get("max_tokens"), request.get("top_p")) for request in simulate.user.requests} == {
        (80, None)
    }
    assert {(request.get("max_tokens"), request.get("top_p")) for request in simulate.assistant.requests} == {
        (None, 0.5)
    }
