"""The speed limit: an aiohttp loop that sends the same conversations, and checks and stores nothing.

python -m benchmarks.bare URL TIMES CONCURRENCY
"""

import asyncio
import sys
from collections.abc import Iterator

import aiohttp

from benchmarks.workload import scripts


async def play(url: str, times: int, concurrency: int) -> None:
    waiting = iter(scripts(times))
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), raise_for_status=True) as http:
        await asyncio.gather(*(_work(http, url, waiting) for _ in range(concurrency)))


async def _work(http: aiohttp.ClientSession, url: str, waiting: Iterator[list[str]]) -> None:
    for script in waiting:
        messages = []
        for text in script:
            messages.append({"role": "user", "content": text})
            body = {"model": "mock", "messages": messages}
            async with http.post(f"{url}/chat/completions", json=body) as response:
                messages.append((await response.json())["choices"][0]["message"])


if __name__ == "__main__":
    asyncio.run(play(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
