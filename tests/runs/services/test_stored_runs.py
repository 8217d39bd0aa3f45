"""Runs from start to verdict, played by a worker in this process."""

import asyncio

import pytest
from aiohttp import web

from cases.services.versions import in_suite
from runs import reasons
from runs.models import JudgeVerdict, Run, SuiteSettings, Target, TargetSnapshot, Turn
from runs.services.finish_run import stop_run
from runs.services.start_run import CannotStart, new_run, start_gate, start_rerun, start_trial
from runs.targets.base import Secrets
from runs.targets.registry import parse_settings
from runs.worker.in_process import play_in_process
from runs.worker.run_context import Keys
from tests.support import making
from tests.support.chat import completion, said
from tests.support.services import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


def asks(text, wanted="S-110", **more):
    return {"user": text, "expect": [{"mentions": wanted}], **more}


@pytest.fixture
def suite():
    return making.suite()


def verdicts(run):
    return dict(run.cases.values_list("case__key", "verdict"))


def test_a_gate_plays_frozen_cases_and_points_at_the_first_failing_turn(suite, chat_server):
    server = chat_server(lambda body: "S-110" if len(said(body)) < 2 else "S-510")
    making.case(suite, "question", asks("Shaft seal?"))
    making.case(suite, "talk", asks("I have a Classic", sets=["Classic"]), asks("And?"), asks("So?"))
    making.case(suite, "draft", asks("Never sent"), frozen=False)
    run = making.gate(suite, making.target(server.url))
    making.play_waiting(run)

    assert (run.verdict, run.done, run.tokens_in, run.tokens_out) == ("fail", 2, 40, 20)
    assert verdicts(run) == {"question": "pass", "talk": "fail"}
    talk = run.cases.get(case__key="talk")
    assert (talk.marks, talk.first_failed_turn) == ("pff", 2)
    turn = run.conversations.get(pk=talk.shown_id).played().turns[1]
    assert [result.kind for result in turn.results] == ["mentions", "constraint"]


def test_an_empty_run_is_incomplete_at_once(suite):
    run = making.gate(suite, making.target("http://127.0.0.1:1/v1"))
    assert (run.verdict, bool(run.finished_at)) == ("incomplete", True)


def test_repeats_name_a_flaky_case_and_a_known_failure_does_not_block(suite, chat_server):
    answers = iter(["S-110", "No idea"])
    server = chat_server(lambda body: next(answers) if said(body) == ["Toss"] else "S-110")
    making.case(suite, "toss", asks("Toss"), known_failure="Being mended")
    making.case(suite, "steady", asks("Steady"))
    run = making.gate(suite, making.target(server.url), repeats=2)
    making.play_waiting(run)
    assert (run.verdict, verdicts(run)) == ("pass", {"toss": "flaky", "steady": "pass"})


def test_the_same_request_twice_makes_one_run(suite):
    target = making.target("http://127.0.0.1:1/v1")
    making.case(suite, "question", asks("Hello"))
    assert making.gate(suite, target, request_key="a") == making.gate(suite, target, request_key="a")
    with pytest.raises(CannotStart, match="another suite or target"):
        making.gate(making.suite("Other"), target, request_key="a")
    assert Run.objects.count() == 1


def test_a_rerun_plays_only_what_did_not_pass_and_is_partial(suite, chat_server):
    making.case(suite, "good", asks("Hello"))
    making.case(suite, "bad", asks("Hello"), asks("And?", "S-120"))
    first = making.gate(suite, making.target(chat_server(lambda body: "S-110").url))
    making.play_waiting(first)
    again = start_rerun(first, None)
    making.play_waiting(again)
    assert again.partial
    assert list(again.cases.values_list("case__key", "marks")) == [("bad", "pf")]


def test_cancelling_stops_the_calls_and_keeps_a_failure_that_was_seen(suite, chat_server, worker):
    async def answer(body):
        await asyncio.sleep(600 if len(said(body)) > 1 else 0)
        return "No idea"

    making.case(suite, "first", asks("One"), asks("Two"))
    making.case(suite, "never-started", asks("Three"))
    server = chat_server(answer)
    run = making.gate(suite, making.target(server.url, concurrency=1))
    wait_for(lambda: len(server.requests) == 2 and Turn.objects.exists())
    stop_run(run.pk, reasons.CANCELLED())
    worker.stop()

    run.refresh_from_db()
    assert (run.verdict, str(run.stop_reason)) == ("fail", "The run was cancelled.")
    assert verdicts(run) == {"first": "fail", "never-started": "error"}
    assert len(server.requests) == 2


@pytest.mark.parametrize("cap", [{"token_cap": 30}, {"cost_cap": 0.02}])
def test_a_cap_ends_the_run_as_incomplete(suite, chat_server, cap):
    server = chat_server(lambda body: "S-110")
    for number in range(6):
        making.case(suite, f"q{number}", asks("Hello"))
    run = making.gate(suite, making.target(server.url, concurrency=1, price_in=1000), **cap)
    making.play_waiting(run)
    assert (run.verdict, len(server.requests)) == ("incomplete", 2)
    assert "cap" in str(run.stop_reason)


@pytest.mark.parametrize("answer", [completion("S-1", "length"), completion("")], ids=["cut off", "empty"])
def test_unusable_replies_count_towards_the_cap(suite, chat_server, answer):
    server = chat_server(lambda body: answer)
    for number in range(6):
        making.case(suite, f"q{number}", asks("Hello"))
    run = making.gate(suite, making.target(server.url, concurrency=1), token_cap=30)
    making.play_waiting(run)
    assert (run.tokens_in, run.tokens_out, len(server.requests)) == (20, 10, 2)


def test_a_bad_key_ends_the_run_early_with_one_message(suite, chat_server):
    server = chat_server(lambda body: web.json_response({"error": {"message": "Bad key"}}, status=401))
    for number in range(20):
        making.case(suite, f"q{number}", asks("Hello"))
    run = making.gate(suite, making.target(server.url, concurrency=1))
    making.play_waiting(run)
    assert (run.verdict, len(server.requests)) == ("incomplete", 3)
    assert "Bad key" in str(run.stop_reason)


def test_a_new_key_never_goes_to_the_address_that_a_run_began_with(suite, chat_server):
    old = chat_server(lambda body: "S-110")
    making.case(suite, "question", asks("Hello"))
    target = making.target(old.url)
    run = making.gate(suite, target)
    target.settings["url"] = chat_server(lambda body: "S-110").url
    target.set_secrets(Secrets(key="for-the-new-address"))
    target.save()
    making.play_waiting(run)
    assert (run.verdict, run.stop_reason.code, old.requests) == ("incomplete", "run.address_changed", [])


def test_the_judge_is_asked_once_for_the_same_transcript(suite, chat_server):
    judge = chat_server(lambda body: '{"evidence": "S-110", "reason": "It does.", "pass": true}')
    making.case(suite, "judged", {"user": "Hello", "expect": [{"judge": "Gives a part number"}]})
    target = making.target(chat_server(lambda body: "S-110").url)
    with pytest.raises(CannotStart, match="no judge"):
        making.gate(suite, target)

    SuiteSettings.objects.create(suite=suite, judge=making.target(judge.url, "Judge"))
    for _ in range(2):
        run = making.gate(suite, target)
        making.play_waiting(run)
        assert run.verdict == "pass"
    assert len(judge.requests) == 1
    assert JudgeVerdict.objects.get().conversations.count() == 2


def test_a_chat_goes_on_from_its_history(suite, chat_server):
    server = chat_server(lambda body: f"Reply {len(server.requests)}")
    target = making.target(server.url)
    case = making.case(suite, "chat", {"user": "One"}, {"user": "Two"}, frozen=False)
    whole = in_suite(suite, case.draft_value())
    history = []
    for length in (1, 2):
        value = whole.model_copy(update={"turns": whole.turns[:length]})
        run = start_trial(new_run(suite, Run.Kind.TRIAL, target, None), case, value, history)
        making.play_waiting()
        history = run.conversations.get().played_turns()
    assert [turn.reply.text for turn in history] == ["Reply 1", "Reply 2"]
    assert [message["content"] for message in server.requests[1]["messages"]] == ["One", "Reply 1", "Two"]


def test_a_command_plays_its_own_run_with_a_key_that_is_never_stored(suite, chat_server):
    server = chat_server(lambda body: "S-110")
    making.case(suite, "question", asks("Hello"))
    snapshot = TargetSnapshot.of("test", parse_settings({"url": server.url, "model": "test"}))
    run = start_gate(new_run(suite, Run.Kind.GATE, snapshot, None, here=True))
    making.play_waiting()
    assert server.requests == []

    assert play_in_process(run, Keys(assistant=Secrets(key="sk-mine")), concurrency=4)
    assert (run.verdict, server.headers[0]["Authorization"]) == ("pass", "Bearer sk-mine")
    assert "sk-mine" not in str(list(TargetSnapshot.objects.values()))


def test_a_tools_properties_in_another_order_reach_the_next_run(db):
    def tools(*names):
        return [
            {"name": "answer", "parameters": {"type": "object", "properties": {name: {} for name in names}}}
        ]

    target = making.target("http://127.0.0.1:9/v1", tools=tools("answer", "reason"))
    target.snapshot()
    target.settings["tools"] = tools("reason", "answer")
    [tool] = target.snapshot().settings["tools"]
    assert list(tool["function"]["parameters"]["properties"]) == ["reason", "answer"]


@pytest.mark.parametrize(("path", "idle"), [("", True), ("sent", False)])
def test_a_run_says_when_its_cap_had_nothing_to_count(suite, chat_server, client, sign_in, path, idle):
    making.case(suite, "a", asks("One"))
    server = chat_server(lambda body: {"text": "S-110", "sent": 3})
    settings = {"protocol": "http", "url": server.url, "reply_path": "text", "tokens_in_path": path}
    run = making.gate(suite, Target.objects.create(name="Own", settings=settings), token_cap=100)
    making.play_waiting()
    sign_in()
    assert ("The limit had no effect" in client.get(run.get_absolute_url()).text) == idle
