"""The bare loop through the openai SDK's cheapest public call, with the gate's kind of transport.

python -m benchmarks.sdk_loop URL TIMES CONCURRENCY
"""

# ruff: noqa: E402
import gc

gc.disable()  # As the gate does while it imports.

import asyncio
import json
import sys
from collections.abc import Iterator
from typing import Any

import aiohttp
import httpx2

from benchmarks.workload import scripts
from runs.targets.openai.lazy_types import lazy_types

with lazy_types():
    import openai

_OPTIONS: Any = {"params": {}, "max_retries": 0, "timeout": None, "idempotency_key": "unused"}


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        async with self._http.post(str(request.url), data=request.content) as response:
            return httpx2.Response(response.status, extensions={"body": await response.read()})


async def play(url: str, times: int, concurrency: int) -> None:
    waiting = iter(scripts(times))
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        client = openai.DefaultAioHttpClient(transport=_Transport(http), trust_env=False)
        client.headers.clear()
        sdk = _Sdk(api_key="unused", base_url=url, max_retries=0, http_client=client)
        await asyncio.gather(*(_work(sdk, url, waiting) for _ in range(concurrency)))


class _Sdk(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {}


async def _work(sdk: _Sdk, url: str, waiting: Iterator[list[str]]) -> None:
    for script in waiting:
        messages = []
        for text in script:
            messages.append({"role": "user", "content": text})
            content = json.dumps({"model": "mock", "messages": messages}).encode()
            response = await sdk.post(
                f"{url}/chat/completions", cast_to=httpx2.Response, content=content, options=_OPTIONS
            )
            messages.append(json.loads(response.extensions["body"])["choices"][0]["message"])


if __name__ == "__main__":
    gc.freeze()
    asyncio.run(play(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
