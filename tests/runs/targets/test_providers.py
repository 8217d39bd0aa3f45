"""Answers as hosted providers give them, model-written after their documentation."""

import json

import pytest
import yaml
from aiohttp import web

from runs.targets import retries
from tests.needs import shared
from tests.support.asking import ask, error_of, in_turn, refuse, stream, talk
from tests.support.chat import completion, said
from tests.support.gate import case, run_gate, write_cases

TOOLS = [{"name": "find"}]
CALL = {"id": "c1", "type": "function", "function": {"name": "find", "arguments": "{}"}}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish_reason}]}


def counted(text, prompt, **more):
    return completion(text) | {"usage": {"prompt_tokens": prompt, "completion_tokens": 40, **more}}


@pytest.fixture
def gate(chat_server, capsys, tmp_path):
    def run(answer, cases, *options):
        run.server = chat_server(answer)
        path = write_cases(tmp_path / "cases.yaml", *cases) if isinstance(cases, list) else cases
        return run_gate(capsys, tmp_path, path, "--base-url", run.server.url, "--model", "m", *options)

    return run


@pytest.mark.parametrize("tag", ["thinking", "thought", "reasoning"])
def test_a_block_of_thinking_is_not_checked(gate, tag):
    def answer(body):
        if said(body)[-1].startswith("Which"):
            return f"<{tag}>Maybe S-110.</{tag}>I cannot say."
        return f"<{tag}>S-510 is for the Nova.</{tag}>Take S-110."

    gated = gate(answer, shared("faults/thinking-tags/cases.yaml"))
    assert gated.verdicts == {"right-reply": "pass", "no-answer": "fail"}


@pytest.mark.parametrize("protocol", [{}, {"protocol": "http", "reply_path": "choices[0].delta.content"}])
@pytest.mark.parametrize(
    "cause",
    [
        "content_filter: RECITATION",
        "function_call_filter: MALFORMED_FUNCTION_CALL",
        "SAFETY",
        "OTHER",
        "error",
    ],
)
async def test_a_stream_that_a_filter_ended_is_an_error(chat_server, connect, protocol, cause):
    server = chat_server(
        lambda body: stream(chunk(content="Take"), chunk(cause), chunk("stop"), "data: [DONE]\n\n")
    )
    assert (await error_of(ask(connect(server.url, **protocol)))).reason.code == "target.stopped"


@pytest.mark.parametrize(
    ("name", "content_type", "reply_path"),
    [
        ("prefixed-lines.txt", "text/plain", ""),
        ("json-lines.ndjson", "application/x-ndjson", "content"),
        ("json-lines.ndjson", "application/json", "content"),
        ("deltas.sse", "text/event-stream", "delta"),
        ("pieces-then-whole.sse", "text/event-stream", "content.parts[0].text"),
    ],
)
def test_each_kind_of_stream_gives_its_reply(chat_server, capsys, tmp_path, name, content_type, reply_path):
    text = shared(f"faults/streams/{name}").read_text()
    server = chat_server(lambda body: web.Response(text=text, content_type=content_type))
    target = {"protocol": "http", "url": server.url, "reply_path": reply_path}
    (file := tmp_path / "bot.yaml").write_text(yaml.safe_dump({"convlab": 1, "target": target}))
    gated = run_gate(capsys, tmp_path, shared("faults/streams/cases.yaml"), "--target-file", file)
    assert (gated.code, gated.conversation()["turns"][0]["reply"]) == (1, "Take S-510.")


@pytest.mark.parametrize(
    ("text", "reply_path", "code"),
    [
        ('{"content": "Take"}\n{"content": " S-', "content", "stream_cut"),
        ('{"content": "Take"}\n{"content": " the"}\n', "content", "stream_cut"),
        ('{"content": "Take"}\n{"error": "overloaded"}\n', "content", "reported_error"),
        ('{"content": "Take"}\n{"type": "end"}\n', "", "no_path"),
        ('0:"Take"\n', "", "stream_cut"),
        ('0:"Take"\n3:"Overloaded"\n', "", "reported_error"),
        ('0:"Take"\nd:{"finishReason":"content-filter"}\n', "", "stopped"),
    ],
)
async def test_a_broken_stream_of_lines_is_an_error(chat_server, connect, text, reply_path, code):
    client = connect(
        chat_server(lambda body: web.Response(text=text)).url, protocol="http", reply_path=reply_path
    )
    assert (await error_of(ask(client))).reason.code == f"target.{code}"


async def test_the_offered_paths_begin_with_the_reply_among_many_events(chat_server, connect):
    others = [{"type": f"step-{n}", f"name{n}": f"node_{n}"} for n in range(30)]
    pieces = [{"type": "text-delta", "delta": text} for text in ("Take S-", "510.")]
    server = chat_server(lambda body: stream(*others, *pieces, "data: [DONE]\n\n"))
    error = await error_of(ask(connect(server.url, protocol="http", reply_path="text")))
    assert error.reason.params["paths"][0] == "delta"


def over_quota(quota):
    details = [{"violations": [{"quotaId": f"GenerateRequests{quota}PerProject"}]}, {"retryDelay": "34s"}]
    error = {"code": 429, "message": "You exceeded your current quota.", "details": details}
    return web.json_response([{"error": error}], status=429)


@pytest.mark.parametrize(
    ("busy", "seconds"),
    [
        (lambda: over_quota("PerMinute"), 34),
        (lambda: refuse(429, "Rate limit reached. Please try again in 1m2.5s."), 62.5),
        (lambda: refuse(402, "Too much is in flight", headers={"Retry-After": "3"}), 3),
    ],
    ids=["Gemini", "Groq", "OpenRouter"],
)
async def test_a_limit_that_lifts_is_waited_for(chat_server, connect, monkeypatch, busy, seconds):
    asked = []
    monkeypatch.setattr(retries, "pause", lambda _retries, wait: asked.append(wait) or 0)
    reply = await ask(connect(chat_server(in_turn(busy(), "Hi")).url))
    assert (reply.text, asked) == ("Hi", [seconds])


async def test_a_quota_for_the_day_is_not_waited_for(chat_server, connect):
    server = chat_server(lambda body: over_quota("PerDay"))
    error = await error_of(ask(connect(server.url)))
    assert (error.reason.code, error.down, len(server.requests)) == ("target.no_quota", True, 1)


def test_a_flagged_input_errs_alone(gate):
    def answer(body):
        flagged = refuse(403, "Your input was flagged", metadata={"reasons": ["violence"]})
        return "right" if said(body) == ["good"] else flagged

    gated = gate(answer, [*(case(f"rude-{n}") for n in range(4)), case("good")], "--concurrency", "1")
    assert (list(gated.verdicts.values()), gated.report["stopped"]) == (["error"] * 4 + ["pass"], None)


async def test_what_a_gateways_provider_said_is_shown_and_read(chat_server, connect):
    def passed_on(message):
        return refuse(
            400, "Provider returned error", metadata={"raw": json.dumps({"error": {"message": message}})}
        )

    server = chat_server(in_turn(passed_on("top_k is not supported"), "Hi", passed_on("No such region")))
    client = connect(server.url, params={"top_k": 3})
    assert [note.params for note in (await ask(client)).notes] == [{"name": "top_k"}]
    assert "No such region" in str(await error_of(ask(client)))


SIGNATURE = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
DETAIL = {"type": "reasoning.text", "index": 0}


@pytest.mark.parametrize(
    ("deltas", "extras"),
    [
        ([{"tool_calls": [CALL | SIGNATURE]}], {"tool_calls": [CALL | SIGNATURE]}),
        (
            [
                {"reasoning_details": [DETAIL | {"text": "Look it"}]},
                {"reasoning_details": [DETAIL | {"text": " up.", "signature": "c2ln"}], "tool_calls": [CALL]},
            ],
            {"reasoning_details": [DETAIL | {"text": "Look it up.", "signature": "c2ln"}]},
        ),
        (
            [{"reasoning_content": "Look it"}, {"reasoning_content": " up.", "tool_calls": [CALL]}],
            {"reasoning_content": "Look it up."},
        ),
    ],
    ids=["Gemini", "OpenRouter", "DeepSeek"],
)
async def test_signed_reasoning_goes_back_unchanged(chat_server, connect, deltas, extras):
    calling = stream(*(chunk(**delta) for delta in deltas), chunk("tool_calls"))
    server = chat_server(in_turn(calling, completion("Found.", reasoning_content="Say so."), "Bye"))
    await talk(connect(server.url, tools=TOOLS), "Find it", "Thanks", find="4")
    for request in server.requests[1:]:
        assert request["messages"][1] == {
            "role": "assistant",
            "content": None,
            "tool_calls": [CALL],
            **extras,
        }
    assert server.requests[2]["messages"][3]["reasoning_content"] == "Say so."


async def test_no_user_message_follows_a_tools(chat_server, connect):
    server = chat_server(in_turn(completion(None, tool_calls=[CALL]), "Bye"))
    await talk(connect(server.url, tools=TOOLS), "Find it", "Thanks")
    messages = server.requests[1]["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "tool", "assistant", "user"]
    assert messages[3]["content"]


def test_thinking_that_only_the_total_has_counts_towards_the_cap(gate):
    cases = [case("one"), case("two")]
    gated = gate(
        lambda body: counted("right", 50, total_tokens=12_090),
        cases,
        "--token-cap",
        "1000",
        "--concurrency",
        "1",
    )
    assert (gated.code, len(gate.server.requests)) == (3, 1)
    assert gated.report["usage"]["tokens_in"] + gated.report["usage"]["tokens_out"] == 12_090


@pytest.mark.parametrize("check", [{"judge": "It is kind."}, {"not": {"judge": "It is kind."}}])
def test_a_judge_that_refuses_temperature_0_is_noted(gate, chat_server, check):
    def judge(body):
        if "temperature" in body:
            return refuse(400, "Unsupported value: 'temperature' does not support 0", param="temperature")
        return json.dumps({"reason": "Kind.", "quote": "right", "verdict": "yes"})

    cases = [case("one", expect=[check], overall=[check])]
    gated = gate(lambda body: "right", cases, "--judge-url", chat_server(judge).url, "--judge-model", "j")
    note = "The judge's server refuses the parameter temperature, so it was left out."
    assert gated.conversation()["turns"][0]["notes"] == [note]
    assert note in gated.conversation()["overall"][0]["reason"]
    assert note in " ".join(gated.out.split())


@pytest.mark.parametrize(
    ("prompts", "warned"),
    [([900, 2048, 2048], True), ([900, 2000, 1700], True), ([900, 1000, 1100], False), ([10, 10, 10], False)],
    ids=["capped", "oldest dropped", "growing", "made up"],
)
def test_a_prompt_that_stops_growing_is_a_warning(gate, prompts, warned):
    gated = gate(in_turn(*(counted("right", count) for count in prompts)), [case("long", "1", "2", "3")])
    assert [bool(turn["notes"]) for turn in gated.conversation()["turns"]] == [False, False, warned]
    assert (gated.code, "Ollama" in gated.out) == (0, warned)
