"""An open HTTP endpoint: what all the conversations with it share."""

import asyncio
from collections.abc import Mapping

from runs.targets.base import Pace, Secrets
from runs.targets.connection import Connection
from runs.targets.http.picking import Picker
from runs.targets.http.remote import HttpEndpoint
from runs.targets.http.requests import RequestTemplate
from runs.targets.http.session import HttpSession
from runs.targets.http.settings import HttpSettings


class HttpClient:
    def __init__(self, settings: HttpSettings, secrets: Secrets, pace: Pace | None) -> None:
        connection = Connection(settings, secrets, pace)
        self._endpoint = HttpEndpoint(
            settings,
            connection,
            Picker(settings, connection.redactor),
            turn=RequestTemplate(settings, secrets),
            before=RequestTemplate(settings, secrets, settings.before) if settings.before else None,
            after=RequestTemplate(settings, secrets, settings.after) if settings.after else None,
        )

    def session(self, variables: Mapping[str, str] | None = None) -> HttpSession:
        return HttpSession(self._endpoint, variables or {})

    async def close(self) -> None:
        try:
            await asyncio.gather(*(remote.close(paced=False) for remote in list(self._endpoint.unclosed)))
        finally:
            await self._endpoint.connection.close()
