"""An OpenAI-compatible assistant and judge that answers every call after a pause, in a process of its own."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

SECONDS_A_CALL = 0.2
MODEL = "mock"
JUDGE = "judge"  # As this model, it agrees with everything.

_REPLY = (
    "For the Classic, the shaft seal is S-110 and the housing seal is S-120. Both are in stock and "
    "leave the warehouse within two working days. You asked: "
)


@contextmanager
def running(seconds: float = SECONDS_A_CALL, *, a_second: int = 0) -> Iterator[str]:
    """The base URL of a fresh mock, which ends with the block.

    With `a_second` it refuses the calls beyond so many in any second, and lists all calls under `/calls`.
    """
    command = [sys.executable, "-m", "benchmarks.mock", str(seconds), str(a_second)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1]) as mock:
        try:
            assert mock.stdout
            if not (url := mock.stdout.readline().strip()):
                raise RuntimeError("The mock did not start.")
            yield url
        finally:
            mock.terminate()


async def _answer(seconds: float, request: web.Request) -> web.Response:
    body = json.loads(await request.read())
    messages = body["messages"]
    await asyncio.sleep(seconds)
    message = {"role": "assistant", "content": _REPLY + messages[-1]["content"]}  # No two replies are alike.
    if body["model"] == JUDGE:
        message["content"] = '{"evidence": "", "reason": "It is.", "pass": true}'
    return web.json_response(
        {
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 30 * len(messages), "completion_tokens": 45},
        }
    )


def _limit(app: web.Application, a_second: int) -> None:
    from benchmarks.limited_provider import Provider

    provider = Provider("sliding", a_second)
    calls: list[tuple[float, bool]] = []  # When, and whether it was accepted.

    @web.middleware
    async def limited(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path == "/v1/calls":
            return web.json_response(calls)
        now = time.monotonic()
        calls.append((now, accepted := provider.take(now)[0] >= 0))
        return await handler(request) if accepted else web.Response(status=429, headers={"Retry-After": "1"})

    app.middlewares.append(limited)


async def _serve(seconds: float, a_second: int) -> None:
    app = web.Application()
    if a_second:
        _limit(app, a_second)
    app.router.add_post("/v1/chat/completions", partial(_answer, seconds))
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}/v1", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_serve(float(sys.argv[1]), int(sys.argv[2])))
