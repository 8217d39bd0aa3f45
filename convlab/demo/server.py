"""The stand-ins behind an OpenAI-compatible address on loopback; the model's name chooses among them."""

import asyncio
import threading
import time
import uuid
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from convlab.demo.assistant import VERSIONS, answer
from convlab.demo.user import next_message
from convlab.demo.wording import LANGUAGES, wording_for

ROLES = (*VERSIONS, "user")

_T = TypeVar("_T")
_CHARACTERS_PER_TOKEN = 4
_open_urls: set[str] = set()


def model_name(role: str, language: str) -> str:
    """The name that a stand-in answers to."""
    return f"sample-{role}-{language}"


_MODELS = {model_name(role, language): (role, language) for language in LANGUAGES for role in ROLES}


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    role: str
    content: str | list[_Part] | None = None

    def plain(self) -> dict[str, str]:
        parts = self.content if isinstance(self.content, list) else [_Part(text=self.content or "")]
        return {"role": self.role, "content": "".join(part.text for part in parts)}


class _Request(BaseModel):
    model: str
    messages: list[_Message] = Field(min_length=1)
    seed: int | None = None


class StandIns:
    """A running server with a thread of its own. `delay` is the seconds that a reply takes."""

    def __init__(self, port: int, delay: float) -> None:
        self.delay = delay
        app = web.Application()
        app.router.add_get("/v1/models", self._list)
        app.router.add_post("/v1/chat/completions", self._complete)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="stand-ins", daemon=True)
        self._thread.start()
        try:
            self.url = self._call(self._listen(port))
        except OSError:
            self._stop()
            raise
        _open_urls.add(self.url)

    def close(self) -> None:
        if not self._loop.is_closed():
            _open_urls.discard(self.url)
            self._stop()

    def _stop(self) -> None:
        self._call(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine: Coroutine[Any, Any, _T]) -> _T:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _listen(self, port: int) -> str:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _list(self, request: web.Request) -> web.Response:
        models = [{"id": name, "object": "model", "owned_by": "convlab"} for name in _MODELS]
        return web.json_response({"object": "list", "data": models})

    async def _complete(self, request: web.Request) -> web.Response:
        try:
            asked = _Request.model_validate_json(await request.read())
        except ValidationError as error:
            first = error.errors()[0]
            return _refusal(400, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}")
        if asked.model not in _MODELS:
            return _refusal(404, f"There is no such model. Choose one of: {', '.join(_MODELS)}.")
        messages = [message.plain() for message in asked.messages]
        text = _reply(asked, messages)
        await asyncio.sleep(self.delay)
        return web.json_response(_completion(asked.model, messages, text))


def serve(port: int = 0, *, delay: float = 0.15) -> StandIns:
    """Start the stand-ins; port 0 takes a free one."""
    return StandIns(port, delay)


def is_serving(url: str) -> bool:
    """Whether this process serves the stand-ins at that address."""
    return url in _open_urls


def _reply(asked: _Request, messages: Sequence[Mapping[str, str]]) -> str:
    role, language = _MODELS[asked.model]
    if role in VERSIONS:
        return answer(messages, VERSIONS[role], wording_for(language))
    return next_message(messages, asked.seed or 0, wording_for(language))


def _refusal(status: int, message: str) -> web.Response:
    return web.json_response({"error": {"message": message, "type": "invalid_request_error"}}, status=status)


def _completion(model: str, messages: Sequence[Mapping[str, str]], text: str) -> dict[str, Any]:
    read = sum(_tokens(message["content"]) for message in messages)
    written = _tokens(text)
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


def _tokens(text: str) -> int:
    return len(text) // _CHARACTERS_PER_TOKEN + 1
