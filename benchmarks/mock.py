"""An OpenAI-compatible assistant and judge that answers every call after a pause, in a process of its own."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from aiohttp import web

SECONDS_A_CALL = 0.2
MODEL = "mock"
JUDGE = "judge"  # As this model, it agrees with everything.

_REPLY = (
    "For the Classic, the shaft seal is S-110 and the housing seal is S-120. Both are in stock and "
    "leave the warehouse within two working days. You asked: "
)


@contextmanager
def running(seconds: float = SECONDS_A_CALL) -> Iterator[str]:
    """The base URL of a fresh mock, which ends with the block."""
    command = [sys.executable, "-m", "benchmarks.mock", str(seconds)]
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


async def _serve(seconds: float) -> None:
    app = web.Application()
    app.router.add_post("/v1/chat/completions", partial(_answer, seconds))
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}/v1", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_serve(float(sys.argv[1])))
