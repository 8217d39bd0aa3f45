"""tau-bench's recorded conversations, held to the checks that are imported from their tasks."""

import json
from collections import Counter

from cases.checks.base import Context
from cases.checks.results import as_one_reply, check_reply
from cases.resolve import vocabulary_of
from tests.needs import shared
from tests.support.imports import read


def failures(found, transcript):
    scenario = next(task for task in found.scenarios if task.goal == transcript.goal)
    whole = as_one_reply([exchange.reply for exchange in transcript.exchanges if exchange.reply])
    results = check_reply(scenario.overall, whole, Context(vocabulary_of(scenario)))
    return [str(result) for result in results if result.verdict != "pass"]


def trajectory(*tools, policy="# Retail agent policy", said="That makes $1,200."):
    calls = [{"id": "1", "function": {"name": name, "arguments": '{"order_id": "#W1"}'}} for name in tools]
    actions = [
        {"name": name, "kwargs": {"order_id": "#W1"}}
        for name in ("get_order_details", "cancel_pending_order")
    ]
    messages = [
        {"role": "system", "content": policy},
        {"role": "user", "content": "Cancel it"},
        {"role": "assistant", "content": said, "tool_calls": calls},
    ]
    task = {"instruction": "Cancel your order", "actions": actions, "outputs": ["1200"]}
    return json.dumps([{"task_id": 3, "traj": messages, "info": {"task": task}}])


def test_the_checks_agree_with_the_recorded_rewards_as_the_manual_says():
    data = shared("data/tau-bench/gpt-4o-airline.json").read_bytes()
    found = read("airline.json", data)
    rewarded = [record["reward"] == 1 for record in json.loads(data)]
    passed = [not failures(found, transcript) for transcript in found.transcripts]
    assert (len(found.scenarios), found.notes) == (9, [])
    assert Counter(zip(rewarded, passed, strict=True)) == {(True, True): 27, (False, False): 9}


def test_only_the_expected_changes_and_outputs_count():
    def failed(*tools, **options):
        found = read("a.json", trajectory(*tools, **options))
        return len(failures(found, found.transcripts[0]))

    assert failed("cancel_pending_order") == failed("think", "cancel_pending_order") == 0
    assert failed("cancel_pending_order", "modify_user_address") == 1
    assert failed("cancel_pending_order", said="Done.") == 1


def test_tasks_are_left_out_when_transcripts_are_asked_for_or_their_domain_is_unknown():
    asked = read("a.json", trajectory(), as_transcripts=True)
    unknown = read("a.json", trajectory(policy="You sell insurance."))
    assert [(len(found.transcripts), found.scenarios) for found in (asked, unknown)] == [(1, [])] * 2
    assert "unknown domain" in unknown.notes[0].text
