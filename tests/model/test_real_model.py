"""However badly the model does, a run must end and say what happened. Add `-s` to read the conversations."""

import json
import os
from pathlib import Path

import pytest

pytestmark = [pytest.mark.model, pytest.mark.timeout(2400)]

HERE = Path(__file__).parent
CASES = HERE / "pumps.yaml"
MODEL = os.environ.get("CONVLAB_MODEL", "smol")


@pytest.fixture
def convlab(installation):
    return installation()


@pytest.fixture
def play(convlab, model_url, tmp_path):
    def run(*command):
        assistant = ["--base-url", model_url, "--model", MODEL, "--system-prompt", HERE / "system.txt"]
        brief = ["--param", "temperature=0", "--param", "max_tokens=120"]
        patient = ["--concurrency", 1, "--timeout", 150, "--retries", 0]
        done = convlab.run(*command, *assistant, *brief, *patient, "--json", tmp_path / "out.json")
        print(done.stdout, done.stderr)
        assert "Traceback" not in done.stderr
        return done, json.loads((tmp_path / "out.json").read_bytes())

    return run


def test_a_gate_ends_with_the_verdict_that_the_replies_deserve(play):
    done, report = play("gate", CASES)

    assert done.returncode == {"pass": 0, "fail": 1, "incomplete": 3}[report["verdict"]]
    turns = [turn for case in report["cases"] for turn in case["conversations"][0]["turns"]]
    assert any(turn["reply"] for turn in turns)
    for turn, number in zip(turns, ["S-520", "S-110", "S-120"], strict=False):
        print(f"> {turn['user']}\n  {turn['reply'] or turn['error']}")
        if turn["reply"]:
            assert (turn["checks"][0]["verdict"] == "pass") == (number in turn["reply"])
    assert all(case["id"] in done.stdout for case in report["cases"] if case["verdict"] != "pass")


def test_every_simulated_conversation_ends_and_is_confirmed_queued_or_explained(convlab, play, model_url):
    assert convlab.run("import", CASES, "--suite", "Pumps").returncode == 0
    user = ["--user-url", model_url, "--user-model", MODEL]
    done, report = play("simulate", "--suite", "Pumps", *user, "--count", 6, "--seed", 0)

    assert (done.returncode, len(report["conversations"])) == (0, 6)
    for conversation in report["conversations"]:
        print(f"\n{conversation['ended']}: {conversation['reason'] or conversation['queued_because']}")
        for turn in conversation["turns"]:
            print(f"> {turn['user']}\n  {turn['reply']}")
        assert len(conversation["turns"]) <= 4
        if conversation["ended"] in ("simulator_fault", "target_error"):
            assert conversation["reason"]
            assert not conversation["queued"]
        else:
            assert conversation["ended"] in ("user_done", "turn_limit")
            assert conversation["queued"] or any("S-120" in turn["reply"] for turn in conversation["turns"])
    assert "How the conversations ended" in done.stdout
