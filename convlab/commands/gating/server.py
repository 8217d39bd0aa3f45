"""A convlab server's API, for a caller that outlasts the server's restarts."""

import json
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

import httpx2

from convlab.commands import UsageError
from convlab.commands.gating.errors import NoVerdict, say
from convlab.commands.gating.interruption import Interruption

PATIENCE = 300.0  # Seconds for which a server may be away.
FIRST_PATIENCE = 15.0  # Until it has answered once, a wrong address is likelier than a restart.
_LAST_PATIENCE = 3.0  # After Ctrl-C.
_TIMEOUT = httpx2.Timeout(120, connect=10)  # Starting or reporting a very large run takes a while.


class ServerRefused(Exception):
    """The server answered, and asking again would not help."""


def read_json(response: httpx2.Response) -> Any:
    return json.loads(response.read())


def lines_of(response: httpx2.Response) -> Iterator[bytes]:
    """The library's own lines also end at U+2028 and the like, which JSON may hold."""
    rest = b""
    for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
    if rest:
        yield rest


class Server:
    """Every call may be sent more than once, so each must be safe to repeat."""

    def __init__(self, url: str, token: str, interruption: Interruption) -> None:
        try:
            self._url = urlsplit(url)
            self._api = httpx2.URL(
                f"{self._url.scheme}://{self._url.netloc}{self._url.path.rstrip('/')}/api/v1/"
            )
            valid = (
                self._url.scheme in ("http", "https") and self._url.hostname and "@" not in self._url.netloc
            )
            valid = valid and self._url.port != 0
        except (ValueError, httpx2.InvalidURL):
            valid = False
        if not (valid and url.isascii() and url.isprintable() and " " not in url):
            raise UsageError("--server takes the web app's address, such as https://convlab.example.com.")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._tls = ssl.create_default_context()
        self._interruption = interruption
        self._has_answered = False

    def call(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        read: Callable[[httpx2.Response], Any] = read_json,
    ) -> Any:
        """What `read` makes of the answer, or None for an empty one."""
        away_since, pause = None, 0.25
        while True:
            try:
                return self._once(method, path, body, headers or {}, read)
            except (httpx2.HTTPError, ValueError) as error:
                cause = _cause(error)
            if away_since is None:
                away_since = time.monotonic()
                say(f"The server is not answering ({cause}). Trying again.")
            if time.monotonic() - away_since >= self._patience():
                raise NoVerdict(f"Gave up on the server at {self._url.netloc}: {cause}")
            time.sleep(pause)
            pause = min(2 * pause, 2)

    def _patience(self) -> float:
        if self._interruption.happened:
            return _LAST_PATIENCE
        return PATIENCE if self._has_answered else FIRST_PATIENCE

    def _once(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None,
        headers: Mapping[str, str],
        read: Callable[[httpx2.Response], Any],
    ) -> Any:
        with httpx2.stream(
            method,
            self._api.join(path),
            content=None if body is None else json.dumps(body),
            headers={**self._headers, **headers},
            timeout=_TIMEOUT,
            verify=self._tls,
            trust_env=False,
        ) as response:
            status = response.status_code
            if status >= 500 or status in (408, 429):
                raise httpx2.HTTPError(f"HTTP {status}")
            if status == 204:
                return None
            if status >= 300 or "json" not in response.headers.get("Content-Type", ""):
                raise ServerRefused(_complaint(response))
            self._has_answered = True
            return read(response)


def _cause(error: BaseException) -> str:
    """In the system's words, which the library wraps. Waiting does not mend a certificate."""
    while not isinstance(error, OSError | ValueError) and (inner := error.__cause__ or error.__context__):
        error = inner
    if isinstance(error, ssl.SSLCertVerificationError):
        raise ServerRefused(f"The server's certificate is not trusted: {error.verify_message}") from None
    return getattr(error, "strerror", None) or str(error)


def _complaint(response: httpx2.Response) -> str:
    if location := response.headers.get("Location"):
        return (
            f"The server redirects to {location}. Give --server its final address."  # The token stays here.
        )
    try:
        return str(json.loads(next(response.iter_bytes(100_000), b""))["detail"])
    except (ValueError, LookupError, TypeError):
        return (
            f"The answer (HTTP {response.status_code}) is not from convlab's API. "
            "Check --server, and that the server's CONVLAB_URL names this host."
        )
