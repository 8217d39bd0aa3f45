"""An assistant behind OAuth that opens a session for each customer."""

import asyncio

import pytest

from cases.transcript import Exchange, Source
from runs.targets.base import Secrets
from runs.targets.registry import open_client, parse_settings
from tests.support.asking import error_of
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
