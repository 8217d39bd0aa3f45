"""A convlab server's API, for a caller that outlasts the server's restarts."""

import json
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

from convlab.commands import UsageError
from convlab.commands.gating.errors import NoVerdict, say
from convlab.commands.gating.interruption import Interruption

PATIENCE = 300.0  # Seconds for which a server may be away.
FIRST_PATIENCE = 15.0  # Until it has answered once, a wrong address is likelier than a restart.
_LAST_PATIENCE = 3.0  # After Ctrl-C.
_LONGEST_SILENCE = 120  # Starting or reporting a very large run takes a while.


class ServerRefused(Exception):
    """The server answered, and asking again would not help."""


class Server:
    """Every call may be sent more than once, so each must be safe to repeat."""

    def __init__(self, url: str, token: str, interruption: Interruption) -> None:
        try:
            self._url = urlsplit(url)
            self._port = self._url.port
            valid = (
                self._url.scheme in ("http", "https") and self._url.hostname and "@" not in self._url.netloc
            )
        except ValueError:
            valid = False
        if not (valid and url.isascii() and url.isprintable() and " " not in url):
            raise UsageError("--server takes the web app's address, such as https://convlab.example.com.")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._interruption = interruption
        self._has_answered = False

    def call(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        read: Callable[[HTTPResponse], Any] = json.load,
    ) -> Any:
        """What `read` makes of the answer, or None for an empty one."""
        away_since, pause = None, 0.25
        while True:
            try:
                return self._once(method, path, body, headers or {}, read)
            except ssl.SSLCertVerificationError as error:
                raise ServerRefused(
                    f"The server's certificate is not trusted: {error.verify_message}"
                ) from None
            except (OSError, HTTPException, ValueError) as error:
                cause = getattr(error, "strerror", None) or str(error)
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
        read: Callable[[HTTPResponse], Any],
    ) -> Any:
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        with closing(kind(str(self._url.hostname), self._port, timeout=10)) as connection:
            connection.connect()
            connection.sock.settimeout(_LONGEST_SILENCE)
            address = f"{self._url.path.rstrip('/')}/api/v1/{path}"
            data = None if body is None else json.dumps(body).encode()
            connection.request(method, address, data, {**self._headers, **headers})
            with connection.getresponse() as response:
                if response.status >= 500 or response.status in (408, 429):
                    raise HTTPException(f"HTTP {response.status}")
                if response.status == 204:
                    return None
                if response.status >= 300 or "json" not in response.getheader("Content-Type", ""):
                    raise ServerRefused(_complaint(response))
                self._has_answered = True
                return read(response)


def _complaint(response: HTTPResponse) -> str:
    if location := response.getheader("Location"):
        return (
            f"The server redirects to {location}. Give --server its final address."  # The token stays here.
        )
    try:
        return str(json.loads(response.read(100_000))["detail"])
    except (ValueError, LookupError, TypeError):
        return (
            f"The answer (HTTP {response.status}) is not from convlab's API. "
            "Check --server, and that the server's CONVLAB_URL names this host."
        )
