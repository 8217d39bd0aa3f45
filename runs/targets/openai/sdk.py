"""The openai SDK, blind to the environment and sending through our one exit."""

import json
import string
import uuid
from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import httpx2

from runs.targets import reasons
from runs.targets.base import Secrets
from runs.targets.connection import Connection
from runs.targets.data import dumps
from runs.targets.failures import Failure
from runs.targets.filling import filled_address, filled_headers, require_values
from runs.targets.openai.lazy_types import lazy_types
from runs.targets.openai.settings import OpenAISettings
from runs.targets.template import SECRET, VARIABLE, fill, placeholders, prefixed

with lazy_types():
    import openai

_Headers = dict[str, str | openai.Omit]

_PATH = "/chat/completions"
_NOT_SENT = ("authorization", "x-stainless-retry-count", "x-stainless-read-timeout")
_PLAIN = string.punctuation.replace("%", " ")
_LEFT_TO_AIOHTTP = {"accept-encoding", "connection", "content-length", "host"}
# Each default would be copied deeply, or drawn at random, for every request. The key is never sent.
_OPTIONS: Any = {"security": {}, "params": {}, "max_retries": 0, "timeout": None, "idempotency_key": "unused"}
# As the SDK would write it, which first walks the whole body in search of images.
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class _Transport(httpx2.AsyncBaseTransport):
    """Stands in for the SDK's own aiohttp transport, which would dial any address and read any size."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {
            name: unquote(value) for name, value in request.headers.items() if name not in _LEFT_TO_AIOHTTP
        }
        answer = await self._connection.request("POST", str(request.url), request.content, headers)
        # The text is decoded already, and need not go through bytes again.
        return httpx2.Response(answer.status, extensions={"text": answer.text})


class _Sdk(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> _Headers:
        # The SDK's would hold OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS, for any server.
        # The exit adds the content type and our name.
        return {"Accept": "application/json"}


class Completions:
    def __init__(self, settings: OpenAISettings, secrets: Secrets, connection: Connection) -> None:
        self._url = _completions_url(settings.url)
        self._settings = settings
        self._secrets = secrets
        self._placeholders = placeholders(settings.url, dumps(settings.params), *settings.headers.values())
        http = openai.DefaultAioHttpClient(
            transport=_Transport(connection), trust_env=False, follow_redirects=False
        )
        http.headers.clear()  # They are the exit's to set, and would be merged into every request.
        self._sdk = _Sdk(
            api_key="",  # None would mean OPENAI_API_KEY. Ours is among the headers.
            admin_api_key="",
            base_url="http://unused.invalid",  # Each request has its whole address, with Azure's query.
            max_retries=0,
            http_client=http,
        )

    async def create(self, body: Mapping[str, Any], variables: Mapping[str, str]) -> str:
        """The answer's text. The SDK's typed method costs twice the time and rejects no HTML page."""
        values = prefixed(VARIABLE, variables) | prefixed(SECRET, self._secrets.values)
        if "uuid" in self._placeholders:
            values["uuid"] = str(uuid.uuid4())
        require_values(self._placeholders, values)
        # Only the target's own parameters: a message that looks like a placeholder is data.
        body = {**body, **fill({name: body[name] for name in self._settings.params if name in body}, values)}
        try:
            url, headers = self._filled(values) if self._placeholders else self._unfilled
            content = _ENCODER.encode(body).encode()
            response = await self._sdk.post(
                url, cast_to=httpx2.Response, content=content, options={"headers": headers, **_OPTIONS}
            )
        except (ValueError, httpx2.InvalidURL):  # Its text would quote the header.
            raise Failure(reasons.unsendable(), down=True, delivered=False) from None
        return str(response.extensions["text"])

    def _filled(self, values: Mapping[str, str]) -> tuple[str, _Headers]:
        return filled_address(self._url, values), _headers(self._settings, self._secrets, values)

    @cached_property
    def _unfilled(self) -> tuple[str, _Headers]:
        return self._filled({})


def _completions_url(base: str) -> str:
    parts = urlsplit(base)
    return parts._replace(path=parts.path.rstrip("/").removesuffix(_PATH) + _PATH, fragment="").geturl()


def _headers(settings: OpenAISettings, secrets: Secrets, values: Mapping[str, str]) -> _Headers:
    headers: _Headers = dict.fromkeys(_NOT_SENT, openai.omit)
    if key := secrets.key.strip():
        azure = "/openai/deployments/" in settings.url or "api-version=" in settings.url
        key = quote(key, safe=_PLAIN)
        headers |= {"api-key": key} if azure else {"authorization": f"Bearer {key}"}
    given = filled_headers(settings.headers, values) | {
        name.lower(): value for name, value in secrets.headers.items()
    }
    # The SDK takes only ASCII, and a customer's name need not be. The transport undoes this.
    return headers | {name: quote(value, safe=_PLAIN) for name, value in given.items()}
