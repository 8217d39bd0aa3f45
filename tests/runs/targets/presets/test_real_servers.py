"""The presets against servers that are built from each protocol's own package."""

import asyncio
import json
import re
from dataclasses import replace

import pytest
from aiohttp import web

from cases.transcript import Exchange, Source
from runs.targets.base import TargetError
from tests.peers import ANSWER, ARGUMENTS, PASSAGE

STREAM = {"params": {"stream": True}}
A2A_STREAM = {"params": {"method": "message/stream"}}
TOOLS = [{"name": "find_part", "description": "Stock", "parameters": {"type": "object"}}]

MODELS = [(preset, "", how) for preset in ("anthropic", "openai-responses") for how in ({}, STREAM)]
AGENTS = [("a2a", f"/a2a/{version}", how) for version in ("0.3", "1.0") for how in ({}, A2A_STREAM)]
ROUTES = [("vercel-ai", "/6", {}), ("vercel-ai", "/4", {})]
GRAPHS = [("langserve", "/graph", {}), ("langserve", "/graph/stream", {})]
CHAINS = [
    ("langserve", f"/{chain}{ending}", {})
    for chain in ("model", "prompt", "messages", "pairs", "stored", "retrieval")
    for ending in ("", "/stream")
]
AG_UI = ("ag-ui", "/ag-ui", {})
STREAMS = [*MODELS[1::2], *AGENTS[1::2], *ROUTES, GRAPHS[1], *CHAINS[1:4:2], AG_UI]


def each(*servers):
    names = [f"{preset}{path}{' streamed' if how else ''}" for preset, path, how in servers]
    return pytest.mark.parametrize(("preset", "path", "how"), servers, ids=names)


async def play(client, *said, results=None, variables=None):
    session, history = client.session(variables), []
    for user in said:
        history.append(Exchange(user=user, reply=await session.send(history, user, results or {})))
    return [exchange.reply for exchange in history]


async def failure_of(client, *said):
    with pytest.raises(TargetError) as raised:
        await play(client, *said)
    return raised.value.reason


def calls_of(reply):
    return [(call.name, call.arguments, call.result) for call in reply.tool_calls]


@each(*MODELS, *AGENTS, *ROUTES, *GRAPHS, *CHAINS, AG_UI, ("langserve", "/unpublished", {}), ("rasa", "", {}))
async def test_an_address_is_enough_for_conversations_that_remember_and_stay_apart(peer, preset, path, how):
    client = peer(preset, path, **how)
    ours, theirs = await asyncio.gather(play(client, "one", 'Größe "2"', "three"), play(client, "a", "b"))
    assert (ours[-1].text, theirs[-1].text) == ('So far: one | Größe "2" | three', "So far: a | b")
    assert ours[-1].notes == ()


@each(*MODELS, *AGENTS, *ROUTES, *GRAPHS, *CHAINS[:2], AG_UI)
async def test_an_error_after_the_first_words_is_no_reply(peer, preset, path, how):
    reason = await failure_of(peer(preset, path, **how), "one", "fail")
    assert reason.code in ("target.reported_error", "target.http_error")
    assert reason.params["detail"] == (
        "Internal Server Error" if preset == "langserve" else "The model is gone"
    )


@each(*MODELS, *ROUTES, *GRAPHS, *CHAINS[:2])
async def test_a_reply_that_reached_the_token_limit_is_an_error(peer, preset, path, how):
    assert (await failure_of(peer(preset, path, **how), "long")).code == "target.cut_off"


@each(*MODELS, *ROUTES, *GRAPHS, *CHAINS[:2], AG_UI)
async def test_tokens_are_counted_and_priced(peer, preset, path, how):
    [reply] = await play(peer(preset, path, price_in=1e6, price_out=2e6, **how), "one")
    assert (reply.usage.tokens_in, reply.usage.tokens_out, reply.usage.cost) == (10, 5, 20)


async def test_a_price_without_a_count_is_noted(peer):
    [reply] = await play(peer("langserve", "/prompt", price_in=1), "one")
    assert [note.code for note in reply.notes] == ["target.no_token_count"]


@each(*STREAMS)
async def test_a_stream_that_is_cut_anywhere_never_gives_part_of_the_reply(
    peer, chat_server, connect, preset, path, how
):
    session = peer(preset, path, **how).session()
    whole = await session.send([], "a longer message", {})
    text, kind = session.remote.answer.text, session.remote.answer.headers["Content-Type"]
    ends = sorted({at + step for at, char in enumerate(text) if char == "\n" for step in (-4, 1)})
    cuts = iter(ends)
    server = chat_server(lambda body: web.Response(text=text[: next(cuts)], headers={"Content-Type": kind}))
    model = {"model": "m"} if preset in ("anthropic", "openai-responses") else {}
    client = connect(server.url, protocol="http", preset=preset, retries=0, **model)
    outcomes = []
    for _ in ends:
        try:
            outcomes.append((await play(client, "a longer message"))[0].text)
        except TargetError:
            outcomes.append(None)
    assert set(outcomes) == {None, whole.text}
    assert outcomes.count(whole.text) <= 8  # Those within the closing events.


@each(*ROUTES)
async def test_a_model_that_broke_off_behind_a_route_is_an_error(peer, preset, path, how):
    assert (await failure_of(peer(preset, path), "break")).code == "target.stream_cut"


async def test_a_route_with_plain_text_is_refused_since_it_hides_errors(peer):
    assert (await failure_of(peer("vercel-ai", "/6/text"), "fail")).code == "target.other_protocol"


@each(*ROUTES, *GRAPHS, AG_UI)
async def test_the_servers_own_tool_calls_are_seen_and_go_back_in_the_history(peer, preset, path, how):
    reply, roles = await play(peer(preset, path), "stock", "roles")
    assert (reply.text, calls_of(reply)) == (f"Let me look.\n\n{ANSWER}", [("find_part", ARGUMENTS, "4")])
    assert roles.text.split()[-3:] == (
        ["tool", "ai", "human"] if preset == "langserve" else ["tool", "assistant", "user"]
    )
    assert roles.tool_calls == ()


@each(*MODELS, *ROUTES, AG_UI)
async def test_a_tool_of_the_client_gets_the_result_that_the_case_has(peer, preset, path, how):
    asked, tool, tools = (
        ("client", "ask_client", {}) if preset == "vercel-ai" else ("stock", "find_part", {"tools": TOOLS})
    )
    client = peer(preset, path, **tools, **how)
    reply, later = await play(client, asked, "two", results={tool: "four"})
    assert (reply.text, calls_of(reply)) == (
        "Let me look.\n\nThe client found four.",
        [(tool, ARGUMENTS, "four")],
    )
    assert (reply.usage.tokens_in, later.text) == (20, f"So far: {asked} | two")

    reply, later = await play(client, asked, "two")
    assert (reply.text, [note.code for note in reply.notes]) == ("Let me look.", ["target.no_tool_result"])
    assert later.text == f"So far: {asked} | two"


@each(*MODELS)
async def test_a_model_gets_its_system_prompt_and_its_thinking_is_kept_apart(peer, preset, path, how):
    tools = [{"type": "function", "function": TOOLS[0]}]
    client = peer(preset, "/v1", system_prompt="For {{var.who}}", tools=tools, headers={"X-Team": "a"}, **how)
    first, second = await play(client, "one", "stock", variables={"who": "C-17"})
    assert (first.text, second.thinking) == ("So far: For C-17 | one", "I need the tool.")
    assert (await failure_of(peer(preset, key="wrong"), "one")).code == "target.bad_key"


@pytest.mark.parametrize("streamed", [False, True])
async def test_sources_need_no_path(peer, streamed):
    how, ending = (STREAM, "/stream") if streamed else ({}, "")
    manual = Source(id="manual", title="Manual", text=PASSAGE)
    linked = Source(id="manual", title="Manual", url="https://example.com/m")
    for client, user, source in (
        (peer("langserve", f"/retrieval{ending}"), "one", manual),
        (peer("langserve", f"/graph{ending}"), "stock", manual),
        (peer("vercel-ai", "/6" if streamed else "/4"), "stock", linked),
        (peer("anthropic", tools=TOOLS, **how), "stock", Source(title="Manual", text=PASSAGE)),
        (peer("openai-responses", **how), "search", Source(id="file-1", title="Manual", text=PASSAGE)),
    ):
        [reply] = await play(client, user, results={"find_part": "4"})
        assert reply.sources == (source,)
    assert calls_of(reply) == [("file_search", {"queries": ["seal"]}, None)]


@pytest.mark.parametrize("path", ["/model", "/model/stream"])
async def test_a_chain_that_ends_with_a_call_shows_it(peer, path):
    [reply] = await play(peer("langserve", path), "stock")
    assert calls_of(reply) == [("find_part", ARGUMENTS, None)]


async def test_a_chain_gets_further_input_from_the_parameters(peer):
    client = peer("langserve", "/customer/playground/", params={"input": {"customer": "{{var.who}}"}})
    assert (await play(client, "one", "two", variables={"who": "C-17"}))[
        -1
    ].text == "So far: C-17 | one | two"
    assert "customer" in str(await failure_of(peer("langserve", "/customer"), "one"))


async def test_a_chain_with_an_unusual_output_names_where_its_text_is(peer):
    reason = await failure_of(peer("langserve", "/odd"), "one")
    assert reason.params["paths"][0] == "output.verdict.words"
    body = {"input": {"input": "{{message}}", "chat_history": "{{history}}"}}
    client = peer("langserve", "/odd", body=body, reply_path="output.verdict.words", fields={"all": "output"})
    reply = (await play(client, "one", "two"))[-1]
    assert (reply.text, reply.fields) == ("So far: one | two", {"all": {"verdict": {"words": reply.text}}})


async def test_ag_ui_reads_chunks_and_snapshots_and_sends_the_state_back(peer):
    chunks, snapshot, _, counted = await play(peer(*AG_UI[:2]), "chunks", "snapshot", "count", "count")
    assert (chunks.text, chunks.thinking) == ("One moment.", "Hm.")
    assert calls_of(chunks) == [("find_part", ARGUMENTS, None)]
    assert (snapshot.text, snapshot.tool_calls, counted.text) == (ANSWER, (), "Count 2.")


@each(*AGENTS)
async def test_a2a_continues_a_task_that_asked_for_input_and_then_begins_another(peer, preset, path, how):
    replies = await play(peer(preset, path, **how), "book", "the red one", "three", "no task")
    assert [reply.text for reply in replies] == [
        "There are two rooms.\n\nWhich one?",
        "Booked the red one.",
        "So far: book | the red one | three",
        "So far: book | the red one | three | no task",
    ]


@each(*AGENTS)
async def test_a2a_keeps_the_context_of_an_agent_that_never_names_it(peer, preset, path, how):
    assert (await play(peer(preset, path, **how), "no task", "no task"))[
        -1
    ].text == "So far: no task | no task"


async def test_rasas_bubbles_are_one_reply_and_silence_is_an_error(peer):
    client = peer("rasa", fields={"buttons": "[].buttons[].title"})
    [reply] = await play(client, "buttons")
    assert (reply.text, reply.fields) == ("Here it is.\n\nDid that help?", {"buttons": ["Yes"]})
    assert (await failure_of(client, "fail")).code == "target.no_reply_at"


def spoiled(data):
    """The data with each of its parts in turn replaced by one of another type."""
    yield from (junk for junk in (None, 7, "x", ["x"], {"x": {}}) if type(junk) is not type(data))
    if isinstance(data, dict):
        yield from (data | {key: part} for key, value in data.items() for part in spoiled(value))
    elif isinstance(data, list):
        for at, item in enumerate(data):
            yield from ([*data[:at], part, *data[at + 1 :]] for part in spoiled(item))


@each(*MODELS[::2], MODELS[1], *AGENTS[2:], *ROUTES, *GRAPHS, CHAINS[1], AG_UI)
async def test_a_malformed_answer_is_read_or_refused_and_never_a_crash(peer, preset, path, how):
    tools = {"tools": TOOLS} if preset in ("anthropic", "openai-responses") else {}
    session = peer(preset, path, **tools, **how).session()
    await session.send([], "stock", {})
    answer, refused = session.remote.answer, 0
    lines = answer.text.splitlines()
    shapes = {}  # One line of each shape is enough.
    for at, line in enumerate(lines):
        if "{" in line:
            shapes[tuple(re.findall(r'"\w+":|"type": ?"[^"]+"', line))] = at, line.index("{")
    for at, start in shapes.values():
        for data in spoiled(json.loads(lines[at][start:])):
            text = "\n".join([*lines[:at], lines[at][:start] + json.dumps(data), *lines[at + 1 :], ""])
            try:
                session._picker.read(replace(answer, text=text), "stock")
            except TargetError:
                refused += 1
    assert refused
