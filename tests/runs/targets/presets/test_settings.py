import pytest
from aiohttp import web

from runs.targets.presets.catalogue import PRESETS
from runs.targets.registry import parse_settings
from runs.targets.replies import TOOL_ROUNDS
from tests.support.asking import ask, error_of, in_turn, stream, talk

DIALECTS = [name for name, preset in PRESETS.items() if preset.dialect]


def least(preset):
    return {"protocol": "http", "preset": preset} | (
        {"model": "m"} if "model" in PRESETS[preset].in_body else {}
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_only_what_was_typed_is_stored_and_a_run_records_it_whole(preset):
    settings = parse_settings({"url": "https://example.com", **least(preset)})
    assert {"protocol": "http", **settings.dump()} == {"url": "https://example.com", **least(preset)}
    assert parse_settings(settings.dump()) == parse_settings(settings.recorded()) == settings


def test_an_unknown_preset_names_those_that_there_are():
    with pytest.raises(ValueError, match=r"no preset called “langchain”.*vercel-ai, langserve"):
        parse_settings({"preset": "langchain", "url": "https://example.com"})


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"preset": "anthropic"}, "model"),
        ({"preset": "rasa", "model": "m"}, "model"),
        ({"preset": "dify", "body": "[]"}, "body"),
    ],
)
def test_a_setting_that_is_missing_or_does_not_fit_is_named(settings, named):
    with pytest.raises(ValueError, match=named):
        parse_settings({"url": "https://example.com", **settings})


@pytest.mark.parametrize(
    ("preset", "typed", "called"),
    [
        ("openai-responses", "/openai/v1/?api-version=preview", "/openai/v1/responses?api-version=preview"),
        ("openai-responses", "/v1/responses", "/v1/responses"),
        ("anthropic", "", "/v1/messages"),
        ("anthropic", "/anthropic", "/anthropic/v1/messages"),
        ("langserve", "/chat/", "/chat/invoke"),
        ("langserve", "/chat/invoke", "/chat/invoke"),
        ("rasa", "/", "/webhooks/rest/webhook"),
        ("rasa", "/webhooks/own/webhook", "/webhooks/own/webhook"),
        ("dify", "/v1", "/v1/chat-messages"),
    ],
)
def test_a_base_address_is_completed(preset, typed, called):
    assert parse_settings({"url": f"http://host{typed}", **least(preset)}).endpoint == f"http://host{called}"


def test_the_variables_in_its_parameters_and_system_prompt_are_needed():
    more = {"system_prompt": "For {{var.name}}", "params": {"metadata": {"user_id": "{{var.id}}"}}}
    assert parse_settings({"url": "http://host", **least("anthropic"), **more}).variables_needed == {
        "name",
        "id",
    }


@pytest.mark.parametrize("preset", DIALECTS)
async def test_an_answer_of_another_protocol_is_an_error(chat_server, connect, preset):
    answers = in_turn(
        "A chat completion",
        web.Response(text="<html>Sign in</html>"),
        stream({"text": "Hi"}, "data: [DONE]\n\n"),
    )
    client = connect(chat_server(answers).url, retries=0, **least(preset))
    codes = [(await error_of(ask(client))).reason.code for _ in range(3)]
    assert codes[:2] == ["target.other_protocol"] * 2
    assert codes[2] in ("target.other_protocol", "target.stream_cut")


async def test_a_tool_loop_that_never_ends_is_an_error_and_is_paid_for(chat_server, connect):
    call = {"type": "tool_use", "id": "c", "name": "find", "input": {}}
    server = chat_server(lambda body: {"content": [call], "usage": {"input_tokens": 10}})
    error = await error_of(ask(connect(server.url, **least("anthropic")), find="4"))
    assert (error.reason.code, error.usage.tokens_in) == ("target.tool_loop", 10 * TOOL_ROUNDS)


async def test_a_key_that_is_echoed_in_pieces_is_kept_nowhere(chat_server, connect):
    key = "sk-0123456789abcdef"
    pieces = ({"type": "text-delta", "id": "0", "delta": piece} for piece in (key[:9], key[9:]))
    server = chat_server(lambda body: stream(*pieces, {"type": "finish"}))
    reply = await ask(connect(server.url, key=key, **least("vercel-ai")))
    assert (reply.text, key in reply.model_dump_json()) == ("•••", False)


async def test_a_route_that_refuses_the_old_key_is_asked_without_it(chat_server, connect):
    def answer(body):
        if "content" in body["messages"][0]:
            return web.json_response([{"type": "extra_forbidden"}], status=422)
        return stream({"type": "text-delta", "id": "0", "delta": "Hi"}, {"type": "finish"})

    server = chat_server(answer)
    client = connect(server.url, **least("vercel-ai"))
    assert ([(await ask(client)).text for _ in range(2)], len(server.requests)) == (["Hi", "Hi"], 3)


async def test_an_agent_that_names_its_contexts_itself_gets_only_those(chat_server, connect):
    def answer(body):
        message = body["params"]["message"]
        if message.get("contextId", "theirs") != "theirs":
            return {"error": {"code": -32602, "message": "No such context"}}
        return {"result": {"contextId": "theirs", "parts": [{"text": message.get("contextId", "new")}]}}

    replies = await talk(connect(chat_server(answer).url, **least("a2a")), "one", "two")
    assert [reply.text for reply in replies] == ["new", "theirs"]


@pytest.mark.parametrize("state", ["working", "canceled", "auth-required", "TASK_STATE_REJECTED"])
async def test_a_task_that_did_not_end_well_is_an_error_whatever_it_holds(chat_server, connect, state):
    task = {"id": "t", "status": {"state": state}, "artifacts": [{"parts": [{"text": "Half"}]}]}
    error = await error_of(ask(connect(chat_server(lambda body: {"result": task}).url, **least("a2a"))))
    assert error.reason.code == "target.stopped"
