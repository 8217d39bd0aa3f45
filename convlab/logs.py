"""Log lines as text or JSON. What a call passes as `extra` becomes the line's fields."""

import json
import logging
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from convlab.terminal import harmless

_requests = logging.getLogger("convlab.requests")

_NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_SIGN_IN_TOKEN = re.compile(r"(?<=/sign-in/)[\w-]+")  # Django's own messages quote paths too.


def configuration(format: str, level: str) -> dict[str, Any]:
    """The level holds for convlab and Celery. Below WARNING, other libraries log addresses and bodies."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": {"()": JsonLines if format == "json" else TextLines}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "lines"}},
        "root": {"handlers": ["console"], "level": "ERROR" if level == "ERROR" else "WARNING"},
        "loggers": {
            **{name: {"level": level} for name in ("convlab", "cases", "runs", "review", "celery")},
            **{name: {"level": "ERROR"} for name in ("django.request", "waitress.queue")},
        },
    }


class _Lines(logging.Formatter):
    def _entry(self, record: logging.LogRecord) -> dict[str, Any]:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        for name, value in vars(record).items():
            # Not objects: Django attaches the request, whose text has the query string.
            if name not in _NOT_FIELDS and isinstance(value, str | int | float):
                entry[name] = value
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return {
            name: _SIGN_IN_TOKEN.sub("***", value) if isinstance(value, str) else value
            for name, value in entry.items()
        }


class JsonLines(_Lines):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self._entry(record))


class TextLines(_Lines):
    def format(self, record: logging.LogRecord) -> str:
        entry = self._entry(record)
        traceback = entry.pop("traceback", "")
        start = [entry.pop(name) for name in ("time", "level", "logger", "message")]
        line = " ".join([*start, *(f"{name}={value}" for name, value in entry.items())])
        # Only an entry's first line begins at the margin, so that no text can pass for an entry.
        return harmless(f"{line}\n{traceback}".strip()).replace("\n", "\n    ")


def log_requests(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Middleware. It leaves out the query string, which holds what people search for."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.monotonic()
        response = get_response(request)
        routine = request.path.startswith(("/healthz", "/static/")) and response.status_code < 400
        level = logging.DEBUG if routine else logging.INFO
        if _requests.isEnabledFor(level):
            # Only a person who is loaded already: a log line must not need the database.
            user = getattr(request, "_cached_user", None)
            fields = {
                "method": request.method,
                "path": request.path,
                "status": response.status_code,
                "ms": round((time.monotonic() - started) * 1000),
                "user": user and user.pk,
            }
            _requests.log(level, "Request", extra=fields)
        return response

    return middleware
