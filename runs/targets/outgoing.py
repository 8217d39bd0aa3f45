"""The one exit for outgoing requests: no redirects, no link-local addresses, no endless answers."""

import asyncio
import codecs
import ipaddress
import socket
from collections.abc import Callable, Mapping
from typing import Any, Self
from urllib.parse import urlsplit

import aiohttp

from runs.targets import reasons
from runs.targets.base import Secrets
from runs.targets.failures import Answer, Failure, refusal
from runs.targets.fields import sendable_headers
from runs.targets.redaction import Redactor

LARGEST_ANSWER = 2_000_000  # Bytes, after unpacking.
LARGEST_STREAM = 20_000_000  # Each word of a stream comes in an envelope of its own.
# Seconds for a complete stream to close. Hanging up at once could stop a server from storing the turn.
GRACE = 1.0

# Where clouds hand out their machines' credentials outside the link-local ranges: AWS, Google, Alibaba.
_METADATA = {
    ipaddress.ip_address(address) for address in ("fd00:ec2::254", "fd20:ce::254", "100.100.100.200")
}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class _Barred(OSError):
    pass


def is_barred(address: str) -> bool:
    """Whether an IP address is never dialled. Loopback and private ones are fine: models live there."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address) and (ip.ipv4_mapped or ip in _NAT64):
        ip = ipaddress.IPv4Address(ip.packed[-4:])
    return ip.is_link_local or ip in _METADATA


def _guarded_socket(info: tuple[Any, ...]) -> socket.socket:
    # The check comes after the name is resolved, so that no trick of spelling or DNS gets round it.
    family, kind, proto, _, address = info
    if is_barred(address[0]):
        raise _Barred
    return socket.socket(family, kind, proto)


class Outgoing:
    """A pool of connections, made inside the event loop. It reads no proxy or login from the environment."""

    def __init__(self, secrets: Secrets | None = None, *, keep_alive: bool = True) -> None:
        self.redactor = Redactor(secrets or Secrets())
        self._has_answered = False
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, force_close=not keep_alive, socket_factory=_guarded_socket
            ),
            cookie_jar=aiohttp.DummyCookieJar(),  # A shared jar would join conversations that must be apart.
            timeout=aiohttp.ClientTimeout(),
            headers={"User-Agent": "convlab", "Content-Type": "application/json"},
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._session.close()

    async def post(
        self,
        url: str,
        body: bytes,
        *,
        headers: Mapping[str, str] | None = None,
        timeout: float,
        until: Callable[[str], bool] | None = None,
    ) -> Answer:
        """Send JSON once. Anything but a whole answer with a status of success is a Failure.

        `until` hears each piece of a successful answer, and returns true once it is complete.
        """
        try:
            sendable_headers(dict(headers or {}))
            async with (
                asyncio.timeout(timeout),
                self._session.post(url, data=body, headers=headers, allow_redirects=False) as response,
            ):
                succeeded = 200 <= response.status < 300
                text = await _read(response, until if succeeded else None)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # Without its cause, which may quote the address or a header.
            raise self._weighed(self._meaning(error, url, timeout)) from None
        cookies = {name: cookie.coded_value for name, cookie in response.cookies.items()}
        answer = Answer(response.status, response.headers, text, cookies)
        if not succeeded:
            raise self._weighed(refusal(answer, self.redactor))
        self._has_answered = True
        return answer

    def _weighed(self, failure: Failure) -> Failure:
        """A time-out or a crash may be one conversation's bad luck, but not at a server that never worked."""
        failure.down |= failure.passing and not self._has_answered
        return failure

    def _meaning(self, error: Exception, url: str, timeout: float) -> Failure:
        if isinstance(error, ValueError) and not isinstance(error, aiohttp.ClientSSLError):
            return Failure(reasons.unsendable(), down=True, delivered=False)
        host = urlsplit(url).netloc.rpartition("@")[2]
        if isinstance(error, aiohttp.ClientSSLError):
            detail = self.redactor.excerpt(
                getattr(error.os_error, "verify_message", "") or str(error.os_error)
            )
            return Failure(reasons.no_tls(host=host, detail=detail), down=True, delivered=False)
        if isinstance(error, aiohttp.ClientConnectorError):
            if isinstance(error.os_error, _Barred):
                return Failure(reasons.barred_address(host=host), down=True, delivered=False)
            reason = (
                reasons.unknown_host
                if isinstance(error, aiohttp.ClientConnectorDNSError)
                else reasons.unreachable
            )
            return Failure(reason(host=host), down=True, passing=True, delivered=False)
        if isinstance(error, TimeoutError):
            return Failure(reasons.timed_out(seconds=f"{timeout:g}"), passing=True)
        return Failure(reasons.connection_lost(host=host), passing=True)


async def _read(response: aiohttp.ClientResponse, until: Callable[[str], bool] | None) -> str:
    limit = LARGEST_STREAM if response.content_type == "text/event-stream" else LARGEST_ANSWER
    decoder = codecs.getincrementaldecoder(_encoding(response.charset))("replace")
    pieces, size, complete = [], 0, False
    try:
        async with asyncio.timeout(None) as grace:
            async for chunk in response.content.iter_any():
                if (size := size + len(chunk)) > limit:
                    raise Failure(reasons.too_large(megabytes=limit // 1_000_000))
                pieces.append(decoder.decode(chunk))
                if until and not complete and (complete := until(pieces[-1])):
                    grace.reschedule(asyncio.get_running_loop().time() + GRACE)
    except (TimeoutError, aiohttp.ClientError):
        if not complete:
            raise
    return "".join(pieces) + decoder.decode(b"", final=True)


def _encoding(charset: str | None) -> str:
    # JSON is UTF-8, but older servers declare Western European and mean it.
    western = (charset or "").lower() in ("iso-8859-1", "latin-1", "latin1", "windows-1252")
    return "cp1252" if western else "utf-8-sig"
