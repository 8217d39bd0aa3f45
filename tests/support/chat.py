"""An OpenAI-compatible server on loopback whose answers a test writes."""

import asyncio
import inspect
import threading

from aiohttp import web


def completion(content, finish_reason="stop", **message):
    return {
        "choices": [
            {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
        ],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5},
    }


def said(body):
    """The user's messages in a request."""
    return [message["content"] for message in body["messages"] if message["role"] == "user"]


class ChatServer:
    """`answer(body)`, plain or async, returns the reply's text, a whole JSON body or an aiohttp response."""

    def __init__(self, answer):
        self.answer = answer
        self.requests = []
        self.headers = []
        self.paths = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = self._call(self._start())

    def close(self):
        self._call(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        self._route(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    def _route(self, router):
        router.add_post("/{path:.*}", self._handle)

    async def _handle(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers)
        self.paths.append(request.raw_path)
        answer = self.answer(body)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, web.StreamResponse):
            return answer
        return web.json_response(completion(answer) if isinstance(answer, str) else answer)
