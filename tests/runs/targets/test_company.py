"""An assistant behind OAuth that opens a session for each customer."""

import asyncio
import time
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from aiohttp import web

from cases.transcript import Exchange, Source
from runs.targets import oauth, outgoing
from runs.targets.base import Secrets
from runs.targets.data import dumps
from runs.targets.registry import open_client, parse_settings
from tests.support.asking import ask, error_of, refuse, stream, talk
from tests.support.company import CLIENT_SECRET, TARIFFS

CUSTOMER = {"customer": "C-17"}


@pytest.fixture
async def client_of(company):
    clients = []

    def start(secret=CLIENT_SECRET, **changes):
        clients.append(
            open_client(parse_settings(company.settings(**changes)), Secrets(client_secret=secret))
        )
        return clients[-1]

    yield start
    for client in clients:
        await client.close()


async def visit(client, *turns, variables=CUSTOMER):
    """The session and its replies."""
    session, history = client.session(variables), []
    try:
        for user in turns or ["Hello"]:
            history.append(Exchange(user=user, reply=await session.send(history, user, {})))
    finally:
        await session.close()
    return session, [exchange.reply for exchange in history]


@pytest.mark.parametrize("customer", TARIFFS)
async def test_a_conversation_has_its_customer_session_sources_and_fields(company, client_of, customer):
    session, (first, second) = await visit(
        client_of(), "It is 4711.", "A human!", variables={"customer": customer}
    )
    tariff = TARIFFS[customer]
    assert second.text == f"Your tariff is {tariff}, and your order is A-1000. You told me 4711."
    assert first.sources == (Source(id=f"tariff-{tariff.lower()}", text=f"{tariff} is billed monthly."),)
    assert (first.fields["handover"], second.fields["handover"]) == (False, True)
    assert session.variables == {"customer": customer, "order": "A-1000"}
    assert [each.closed for each in company.sessions.values()] == [1]
    assert len(set(company.request_ids)) == 2


async def test_all_conversations_and_clients_of_a_process_share_one_token(company, client_of):
    company.lifetime = 3600
    await asyncio.gather(*(visit(client) for client in [client_of(), client_of()] * 8))
    assert (len(company.tokens), len(company.sessions), company.still_open) == (1, 16, [])


async def test_a_refused_client_secret_is_named_and_tried_no_further(company, client_of):
    client = client_of("another-secret-entirely")
    for _ in range(2):
        error = await error_of(visit(client))
        assert "refuses the client id or client secret" in str(error)
        assert error.down
    assert not company.sessions


async def test_a_server_may_want_the_login_in_the_body(company, client_of):
    company.login_in_body = True
    await visit(client_of())
    assert len(company.sessions) == 1


async def test_a_wrong_scope_is_not_blamed_on_the_secret(company, client_of):
    error = await error_of(visit(client_of(oauth=company.settings()["oauth"] | {"scope": "all"})))
    assert ("secret" in str(error), "invalid_scope" in str(error)) == (False, True)


async def test_a_token_is_renewed_before_it_lapses(company, client_of, monkeypatch):
    company.lifetime, client = 3600, client_of()
    await visit(client)
    monkeypatch.setattr(oauth, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 3550))
    await visit(client)
    assert (len(company.tokens), company.refused) == (2, 0)


async def test_a_revoked_token_is_renewed_once_for_all(company, client_of):
    company.lifetime, client = 3600, client_of()
    await visit(client)
    company.tokens.clear()
    await asyncio.gather(*(visit(client) for _ in range(8)))
    assert (len(company.tokens), company.still_open) == (1, [])


async def test_a_second_401_is_an_error_that_quotes_no_token(company, client_of):
    company.lifetime = -1
    error = await error_of(visit(client_of()))
    assert (company.refused, error.down) == (2, True)
    assert "The token ••• is not valid" in str(error)


async def test_a_token_server_that_stumbles_is_asked_again(company, client_of):
    company.faults["token"] = [503]
    await visit(client_of(side_effects=True))
    assert len(company.sessions) == 1


async def test_the_token_is_fetched_through_the_guard(company, client_of, monkeypatch):
    monkeypatch.setattr(outgoing, "is_barred", lambda address: True)
    assert "never called" in str(await error_of(visit(client_of())))
    assert not company.tokens


async def test_a_missing_variable_sends_nothing(company, client_of):
    assert "variable “customer”" in str(await error_of(visit(client_of(), variables={})))
    assert not company.tokens


async def test_an_unknown_customer_errs_alone(company, client_of):
    error = await error_of(visit(client_of(), variables={"customer": "C-0"}))
    assert ("No such customer" in str(error), error.down) == (True, False)


@pytest.mark.parametrize(
    ("before", "message"),
    [
        ({"session_path": "sid"}, "no session id at “sid”"),
        ({"variables": {"order": "no"}}, "“order” at “no”"),
    ],
)
async def test_a_path_that_misses_in_the_opening_answer_is_named(company, client_of, before, message):
    error = await error_of(visit(client_of(before=company.settings()["before"] | before)))
    assert message in str(error)
    assert not company.request_ids
    assert len(company.still_open) == ("session_path" in before)  # Without its id nobody can close it.


async def test_a_session_that_cannot_be_named_is_not_left_open_in_silence(company, client_of):
    session = client_of(before=company.settings()["before"] | {"session_path": "sid"}).session(CUSTOMER)
    await session.open()
    await session.close()
    assert (len(company.still_open), session.warning.code) == (1, "target.after_unsent")


async def test_paths_to_sources_and_fields_that_miss_are_noted(client_of):
    client = client_of(sources_path="sources[].{id: name}", fields={"mood": "meta.mood"})
    _, [reply] = await visit(client)
    assert (reply.sources, reply.fields) == (None, {"mood": None})
    assert [note.code for note in reply.notes] == ["target.no_sources_at", "target.no_field_at"]
    assert reply.unmatched_paths == ("sources[].{id: name}", "meta.mood")


async def test_a_first_turn_is_tried_again_in_a_new_session(company, client_of):
    company.faults["message"] = [500]
    await visit(client_of())
    assert [(each.said, each.closed) for each in company.sessions.values()] == [(["Hello"], 1)] * 2


async def test_with_side_effects_no_turn_is_sent_again(company, client_of):
    company.faults["message"] = [500]
    await error_of(visit(client_of(side_effects=True)))
    assert [(each.said, each.closed) for each in company.sessions.values()] == [(["Hello"], 1)]


@pytest.mark.parametrize("protocol", [{}, {"protocol": "http"}])
async def test_with_side_effects_a_whole_history_is_not_sent_again(chat_server, connect, protocol):
    server = chat_server(lambda body: refuse(500))
    await error_of(ask(connect(server.url, side_effects=True, **protocol)))
    assert len(server.requests) == 1


async def test_closing_is_tried_again_and_then_warns(company, client_of):
    company.faults["close"] = [503, 503, 503]
    (first, _), (second, _) = [await visit(client_of(retries=1)) for _ in range(2)]
    assert (first.warning.code, second.warning, len(company.still_open)) == ("target.after_failed", None, 1)


@pytest.mark.parametrize("steps", range(0, 60, 4))
async def test_a_cancel_at_any_moment_leaves_no_session_open(company, client_of, steps):
    client = client_of()
    await visit(client)
    tasks = [asyncio.create_task(visit(client, "1", "2")) for _ in range(4)]
    for _ in range(steps):
        await asyncio.sleep(0.0001)
    for task in tasks:
        task.cancel()
    await client.close()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert {each.closed for each in company.sessions.values()} == {1}


async def test_an_id_comes_and_goes_back_in_a_header(chat_server, connect):
    server = chat_server(lambda body: web.Response(text="Hi", headers={"X-Session": "s-1"}))
    settings = {"memory": "their_id", "body": {"text": "{{message}}"}, "protocol": "http"}
    await talk(connect(server.url, session_header="x-session", **settings), "1", "2")
    assert [headers.get("X-Session") for headers in server.headers] == [None, "s-1"]
    error = await error_of(ask(connect(server.url, session_header="X-Other", **settings)))
    assert error.reason.code == "target.no_session_header"


@pytest.mark.parametrize("protocol", [{}, {"protocol": "http", "reply_path": "choices[0].message.content"}])
async def test_a_variable_stays_data_in_address_and_headers(chat_server, connect, protocol):
    server, value = chat_server(lambda body: "Hi"), 'a/b?c#"ü" 100% {{key}}'
    client = connect(server.url + "/{{var.x}}/y", key="k", headers={"X-Who": "{{var.x}}"}, **protocol)
    await client.session({"x": value}).send([], "Hi", {})
    assert (unquote(server.paths[0].split("/")[2]), server.headers[0]["X-Who"]) == (value, value)
    for unfit in ("..", "a\r\nX-Admin: 1"):
        assert (
            await error_of(client.session({"x": unfit}).send([], "Hi", {}))
        ).reason.code == "target.unfit_value"


async def test_a_variable_is_filled_into_the_system_prompt_once(chat_server, connect):
    server = chat_server(lambda body: "Hi")
    client = connect(server.url, system_prompt="Serve {{var.who}}. {{other}}")
    await client.session({"who": "{{var.who}}!"}).send([], "Hi", {})
    assert server.requests[0]["messages"][0]["content"] == "Serve {{var.who}}!. {{other}}"


async def test_a_stream_has_its_sources_and_fields_in_any_event(chat_server, connect):
    events = [
        {"type": "source", "found": {"page_content": "Text", "metadata": {"source": "a.pdf"}}},
        {"type": "source", "found": "https://example.com/b"},
        {"type": "meta", "score": 0},
        {"text": "Hi"},
        {"type": "end"},
    ]
    paths = {"reply_path": "text", "sources_path": "found", "fields": {"score": "type == 'meta' && score"}}
    reply = await ask(connect(chat_server(lambda body: stream(*events)).url, protocol="http", **paths))
    assert reply.sources == (Source(id="a.pdf", text="Text"), Source(url="https://example.com/b"))
    assert dumps(reply.fields) == '{"score": 0}'
