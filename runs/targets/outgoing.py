"""The one exit for outgoing requests: no redirects, no link-local addresses, no endless answers."""

import asyncio
import codecs
import ipaddress
import socket
import ssl
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self
from urllib.parse import quote, urlsplit

import aiohttp

from runs.targets import reasons
from runs.targets.base import Secrets
from runs.targets.failures import Answer, Failure, refusal
from runs.targets.fields import sendable_headers
from runs.targets.redaction import Redactor
from runs.targets.streams import STREAM_TYPES

LARGEST_ANSWER = 2_000_000  # Bytes, after unpacking.
LARGEST_STREAM = 20_000_000  # Each word of a stream comes in an envelope of its own.
# Seconds for a complete stream to close. Hanging up at once could stop a server from storing the turn.
GRACE = 1.0
_LOOK_UP = 2  # Seconds. Behind a proxy, the name server may not answer for hosts outside.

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

    def __init__(
        self,
        secrets: Secrets | None = None,
        *,
        keep_alive: bool = True,
        proxy: str = "",
        tls: ssl.SSLContext | None = None,
    ) -> None:
        secrets = secrets or Secrets()
        self.redactor = Redactor(secrets)
        self._has_answered = False
        self._proxy = _with_login(proxy, secrets.proxy_login) if proxy else None
        self._vetted: set[str] = set()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, force_close=not keep_alive, socket_factory=_guarded_socket, ssl=tls or True
            ),
            cookie_jar=aiohttp.DummyCookieJar(),  # A shared jar would join conversations that must be apart.
            timeout=aiohttp.ClientTimeout(),
            headers={"User-Agent": "convlab"},
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._session.close()

    async def post(
        self, url: str, body: bytes, *, headers: Mapping[str, str] | None = None, timeout: float
    ) -> Answer:
        return await self.request("POST", url, body, headers=headers, timeout=timeout)

    async def request(
        self,
        method: str,
        url: str,
        body: bytes | None,
        *,
        headers: Mapping[str, str] | None = None,
        timeout: float,
        until: Callable[[str], bool] | None = None,
    ) -> Answer:
        """Send once, JSON unless a header says otherwise.

        Anything but a whole answer with a status of success is a Failure.
        `until` hears each piece of a successful answer, and returns true once it is complete.
        """
        sent = {"content-type": "application/json"} if body else {}
        sent |= {name.lower(): value for name, value in (headers or {}).items()}
        try:
            sendable_headers(sent)
            await self._vet(url)
            async with (
                asyncio.timeout(timeout),
                self._session.request(
                    method, url, data=body, headers=sent, proxy=self._proxy, allow_redirects=False
                ) as response,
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

    async def _vet(self, url: str) -> None:
        """A proxy dials for us, so the host is looked up here. Names that only it knows are its affair."""
        parts = urlsplit(url)
        if not self._proxy or (host := parts.hostname or "") in self._vetted:
            return
        with suppress(OSError):
            found = await asyncio.wait_for(asyncio.get_running_loop().getaddrinfo(host, None), _LOOK_UP)
            if any(is_barred(str(address[0])) for *_, address in found):
                raise Failure(reasons.barred_address(host=parts.netloc), down=True, delivered=False)
        self._vetted.add(host)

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
        if isinstance(error, aiohttp.ClientHttpProxyError):
            if error.status >= 500:  # The proxy found nobody there.
                return Failure(reasons.unreachable(host=host), down=True, passing=True, delivered=False)
            return Failure(reasons.proxy_refused(status=error.status), down=True, delivered=False)
        if isinstance(error, aiohttp.ClientConnectorError):
            unreachable = reasons.unreachable
            if self._proxy and error.port == (proxy := urlsplit(self._proxy)).port:
                host, unreachable = proxy.netloc.rpartition("@")[2], reasons.proxy_unreachable
            if isinstance(error.os_error, _Barred):
                return Failure(reasons.barred_address(host=host), down=True, delivered=False)
            reason = (
                reasons.unknown_host if isinstance(error, aiohttp.ClientConnectorDNSError) else unreachable
            )
            return Failure(reason(host=host), down=True, passing=True, delivered=False)
        if isinstance(error, TimeoutError):
            return Failure(reasons.timed_out(seconds=f"{timeout:g}"), passing=True)
        if (
            url.startswith("https")
            and not self._has_answered
            and isinstance(error, aiohttp.ClientConnectionError)
        ):
            # In TLS 1.3 a server turns a client down only after the handshake has seemed to succeed.
            return Failure(reasons.hung_up(host=host), passing=True)
        return Failure(reasons.connection_lost(host=host), passing=True)


def _with_login(proxy: str, login: str) -> str:
    user, _, password = (quote(part, safe="") for part in login.partition(":"))
    return proxy.replace("://", f"://{user}:{password}@", 1) if login else proxy


async def _read(response: aiohttp.ClientResponse, until: Callable[[str], bool] | None) -> str:
    limit = LARGEST_STREAM if response.content_type in STREAM_TYPES else LARGEST_ANSWER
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
