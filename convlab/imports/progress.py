"""Long work inside one request, told to the browser as it goes. Hanging up cancels it."""

import json
import logging
import threading
from collections.abc import Callable, Iterator

from django.db import connection
from django.http import StreamingHttpResponse
from django.utils import translation

_log = logging.getLogger(__name__)

_EVERY = 0.25  # Seconds.

Report = Callable[[str, int, int], None]


class _Cancelled(Exception):
    pass


def streamed(work: Callable[[Report], str]) -> StreamingHttpResponse:
    """JSON lines: `text`, `done` and `total` as reported, and last the `html` that the work returns."""
    response = StreamingHttpResponse(
        _lines(work, translation.get_language()), content_type="application/x-ndjson"
    )
    response["X-Accel-Buffering"] = "no"
    return response


def _lines(work: Callable[[Report], str], language: str) -> Iterator[str]:
    state: dict[str, object] = {}
    hung_up = threading.Event()

    def report(text: str, done: int, total: int) -> None:
        nonlocal state
        if hung_up.is_set():
            raise _Cancelled
        state = {"text": text, "done": done, "total": total}

    def run() -> None:
        nonlocal state
        try:
            with translation.override(language):
                state = {"html": work(report)}
        except _Cancelled:
            pass
        except Exception:
            _log.exception("An import failed.")  # The browser sees the stream end without a result.
        finally:
            connection.close()

    # In a thread, so that a slow browser never holds the work's transaction open.
    thread = threading.Thread(target=run, name="import")
    thread.start()
    try:
        while thread.is_alive():
            if "html" not in (now := state):
                yield json.dumps(now) + "\n"
            thread.join(_EVERY)
        yield json.dumps(state) + "\n"
    finally:
        hung_up.set()
        thread.join()
