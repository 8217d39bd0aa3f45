"""A proxy, a private certificate authority and a client certificate."""

import asyncio
import ssl
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import trustme
from aiohttp import web

from runs.targets.base import Secrets
from runs.targets.registry import open_client, parse_settings
from tests.support.asking import ask, error_of
from tests.support.chat import completion
from tests.support.company import CLIENT_SECRET
from tests.support.services import free_port

LOGIN = "me:p@ss word of mine"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
async def guarded(authority):
    """The address of a server with a private certificate, which wants one of its clients too."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED

    async def answer(request):
        return web.json_response(completion("Hi"))

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
    yield f"https://127.0.0.1:{runner.addresses[0][1]}/v1"
    await runner.cleanup()


@pytest.fixture
async def proxy():
    """A proxy for loopback that wants LOGIN. `seen` has the first line of each connection."""

    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        method, address, _ = head.decode().split(maxsplit=2)
        server.seen.append(f"{method} {address}")
        if b64encode(LOGIN.encode()) not in head:
            writer.write(b"HTTP/1.1 407 Who are you\r\nContent-Length: 0\r\n\r\n")
            return writer.close()
        port = urlsplit(address if "//" in address else f"//{address}").port
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            far_writer.write(head)
        return await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    server.seen, server.url = [], f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield server
    server.close()


@pytest.fixture
def hello(authority, guarded):
    mine = authority.issue_cert("convlab.example.com")

    async def say(client_key=None, proxy_login="", **changes):
        certificates = {
            "ca_certificate": authority.cert_pem.bytes().decode(),
            "client_certificate": mine.cert_chain_pems[0].bytes().decode(),
        }
        settings = parse_settings({"url": guarded, "model": "m", "retries": 0, **certificates, **changes})
        key = client_key or mine.private_key_pem.bytes().decode()
        client = open_client(settings, Secrets(client_key=key, proxy_login=proxy_login))
        try:
            return (await ask(client)).text
        finally:
            await client.close()

    return say


async def test_a_private_authority_and_a_client_certificate_let_us_in(hello):
    assert await hello() == "Hi"


async def test_an_unknown_authority_is_named(hello):
    assert (await error_of(hello(ca_certificate=""))).reason.code == "target.no_tls"


async def test_a_server_that_misses_the_client_certificate_is_down(hello):
    error = await error_of(hello(client_certificate=""))
    assert (error.down, "client certificate" in str(error)) == (True, True)


async def test_a_key_of_another_certificate_is_named(hello, authority):
    other = authority.issue_cert("other.example.com").private_key_pem.bytes().decode()
    assert (await error_of(hello(client_key=other))).reason.code == "target.unfit_certificate"


async def test_certificates_work_through_a_proxy(hello, proxy, guarded):
    assert await hello(proxy=proxy.url, proxy_login=LOGIN) == "Hi"
    assert proxy.seen == [f"CONNECT {urlsplit(guarded).netloc}"]


async def test_a_proxy_that_refuses_or_is_away_is_named(hello, proxy):
    assert (
        await error_of(hello(proxy=proxy.url, proxy_login="me:wrong"))
    ).reason.code == "target.proxy_refused"
    away = await error_of(hello(proxy=f"http://127.0.0.1:{free_port()}"))
    assert away.reason.code == "target.proxy_unreachable"


async def test_the_token_and_the_requests_around_a_conversation_take_the_proxy(company, proxy):
    company.lifetime = 3600
    settings = parse_settings(company.settings(proxy=proxy.url))
    client = open_client(settings, Secrets(client_secret=CLIENT_SECRET, proxy_login=LOGIN))
    await client.session({"customer": "C-17"}).send([], "Hello", {})
    await client.close()
    [id] = company.sessions
    assert [line.replace(company.url, "") for line in proxy.seen] == [
        "POST /token",
        "POST /sessions",
        f"POST /sessions/{id}/messages",
        f"DELETE /sessions/{id}",
    ]
