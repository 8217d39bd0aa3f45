"""The way to one target: through the one exit, with its proxy, certificates and OAuth token."""

import ssl
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from runs.targets import reasons
from runs.targets.base import Pace, Secrets, Settings
from runs.targets.failures import Answer, Failure
from runs.targets.outgoing import Outgoing
from runs.targets.throttle import Throttle


class Connection:
    def __init__(self, settings: Settings, secrets: Secrets, pace: Pace | None) -> None:
        self._pace, self._throttle = pace, Throttle()
        self._timeout = settings.timeout
        try:
            tls, self._unfit = _tls(settings, secrets.client_key), False
        except (ssl.SSLError, ValueError):
            tls, self._unfit = None, True
        # A reused connection may have been closed meanwhile, and nobody could tell whether the turn arrived.
        self._outgoing = Outgoing(secrets, keep_alive=settings.stateless, proxy=settings.proxy, tls=tls)
        self.redactor = self._outgoing.redactor
        self._tokens = None
        if settings.oauth:
            from runs.targets.oauth import Tokens  # Its library is slow to import.

            post = partial(self._outgoing.post, timeout=settings.timeout)
            self._tokens = Tokens(settings.oauth, secrets.client_secret, post, self.redactor)

    async def pace(self) -> None:
        """A `Pace` that follows the provider, within the one that was set."""
        await self._throttle.wait()
        if self._pace:
            await self._pace()

    async def request(
        self,
        method: str,
        url: str,
        body: bytes | None,
        headers: Mapping[str, str],
        until: Callable[[str], bool] | None = None,
    ) -> Answer:
        """As `Outgoing.request`. A request whose token is refused goes once more, with a new one."""
        if self._unfit:
            raise Failure(reasons.unfit_certificate(), down=True, delivered=False)
        request = partial(self._outgoing.request, method, url, body, timeout=self._timeout, until=until)

        async def send(headers: Mapping[str, str]) -> Answer:
            return await self._throttle.watch(partial(request, headers=headers))

        if not self._tokens:
            return await send(headers=headers)
        token = await self._tokens.current()
        try:
            return await send(headers={**headers, "authorization": f"Bearer {token}"})
        except Failure as failure:
            if not (failure.answer and failure.answer.status == 401):
                raise
        token = await self._tokens.current(refused=token)
        return await send(headers={**headers, "authorization": f"Bearer {token}"})

    async def close(self) -> None:
        await self._outgoing.close()


def _tls(settings: Settings, client_key: str) -> ssl.SSLContext | None:
    if not (settings.ca_certificate or settings.client_certificate):
        return None
    context = ssl.create_default_context()
    if settings.ca_certificate:  # Beside the public ones: the token may come from another host.
        context.load_verify_locations(cadata=settings.ca_certificate)
    if settings.client_certificate:
        with TemporaryDirectory() as folder:  # The ssl module reads a key only from a file.
            path = Path(folder, "client.pem")
            path.write_text(f"{client_key}\n{settings.client_certificate}\n", encoding="utf-8")
            context.load_cert_chain(path, password="")  # With None it would ask at the terminal.
    return context
