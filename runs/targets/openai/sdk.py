"""The openai SDK, blind to the environment and sending through our one exit."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from runs.targets import reasons
from runs.targets.base import Secrets
from runs.targets.failures import Failure
from runs.targets.openai.settings import OpenAISettings
from runs.targets.outgoing import Outgoing

_PATH = "/chat/completions"
_NOT_SENT = ("authorization", "x-stainless-retry-count", "x-stainless-read-timeout")
_LEFT_TO_AIOHTTP = {"accept-encoding", "connection", "content-length", "host"}


class _Transport(httpx2.AsyncBaseTransport):
    """Stands in for the SDK's own aiohttp transport, which would dial any address and read any size."""

    def __init__(self, outgoing: Outgoing, timeout: float) -> None:
        self._outgoing = outgoing
        self._timeout = timeout

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {name: value for name, value in request.headers.items() if name not in _LEFT_TO_AIOHTTP}
        answer = await self._outgoing.post(
            str(request.url), request.content, headers=headers, timeout=self._timeout
        )
        # The text is decoded already, and need not go through bytes again.
        return httpx2.Response(answer.status, extensions={"text": answer.text})


class _Sdk(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        # The SDK's would hold OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS, for any server.
        return {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": "convlab",
        }


class Completions:
    def __init__(self, settings: OpenAISettings, secrets: Secrets, outgoing: Outgoing) -> None:
        self._url = _completions_url(settings.url)
        self._options: openai.RequestOptions = {"headers": _headers(settings, secrets), "security": {}}
        self._sdk = _Sdk(
            api_key="",  # None would mean OPENAI_API_KEY. Ours is among the headers.
            admin_api_key="",
            base_url="http://unused.invalid",  # Each request has its whole address, with Azure's query.
            max_retries=0,
            http_client=openai.DefaultAioHttpClient(
                transport=_Transport(outgoing, settings.timeout), trust_env=False, follow_redirects=False
            ),
        )

    async def create(self, body: Mapping[str, Any]) -> str:
        """The answer's text. The SDK's typed method costs twice the time and rejects no HTML page."""
        try:
            response = await self._sdk.post(
                self._url, cast_to=httpx2.Response, body=body, options=self._options
            )
        except (ValueError, httpx2.InvalidURL):  # Its text would quote the header.
            raise Failure(reasons.unsendable(), down=True, delivered=False) from None
        return str(response.extensions["text"])


def _completions_url(base: str) -> str:
    parts = urlsplit(base)
    return parts._replace(path=parts.path.rstrip("/").removesuffix(_PATH) + _PATH, fragment="").geturl()


def _headers(settings: OpenAISettings, secrets: Secrets) -> dict[str, str | openai.Omit]:
    headers: dict[str, str | openai.Omit] = dict.fromkeys(_NOT_SENT, openai.omit)
    if key := secrets.key.strip():
        azure = "/openai/deployments/" in settings.url or "api-version=" in settings.url
        headers |= {"api-key": key} if azure else {"authorization": f"Bearer {key}"}
    return headers | {name.lower(): value for name, value in (settings.headers | secrets.headers).items()}
