"""From a target's templates to the requests of a turn, and those before and after a conversation."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from runs.targets.base import Secrets
from runs.targets.data import dumps
from runs.targets.filling import filled_address, filled_headers, require_values
from runs.targets.http.session_settings import SessionRequest
from runs.targets.http.settings import HttpSettings
from runs.targets.template import SECRET, fill, parse, placeholders, prefixed


@dataclass(frozen=True, slots=True, repr=False)
class TargetRequest:
    """What goes out, secrets included."""

    method: str
    url: str
    headers: dict[str, str]
    body: Any

    @property
    def content(self) -> bytes | None:
        return None if self.body is None else dumps(self.body).encode(errors="replace")


class RequestTemplate:
    """Of a turn, or with `own` of the request before or after the conversation."""

    def __init__(self, settings: HttpSettings, secrets: Secrets, own: SessionRequest | None = None) -> None:
        source = own or settings
        self.placeholders = own.placeholders if own else settings.turn_placeholders
        self._method = own.method if own else "POST"
        self._url = source.url
        self._body = parse(source.body) if source.body else None
        self._secrets = {"key": secrets.key.strip()} | prefixed(SECRET, secrets.values)
        self._secret_headers = {name.lower(): value for name, value in secrets.headers.items()}
        self._headers = {"Accept": "application/json" if own else "application/json, text/event-stream"}
        if secrets.key.strip() and "key" not in settings.turn_placeholders | self.placeholders:
            self._headers["Authorization"] = "Bearer {{key}}"
        if settings.session_header:
            self._headers[settings.session_header] = "{{session}}"
        self._headers |= settings.headers | source.headers

    def filled(self, values: Mapping[str, Any], cookies: Mapping[str, str]) -> TargetRequest:
        values = {**values, **self._secrets, "uuid": str(uuid.uuid4())}
        require_values(self.placeholders, values)
        # The request that yields a value goes without the target's headers that hold it.
        ready = {name: text for name, text in self._headers.items() if placeholders(text) <= values.keys()}
        filled = filled_headers(ready, values) | self._secret_headers
        headers = {name: value for name, value in filled.items() if value}
        if cookies:
            pairs = (f"{name}={value}" for name, value in cookies.items())
            headers["cookie"] = "; ".join(filter(None, (headers.get("cookie"), *pairs)))
        return TargetRequest(
            self._method, filled_address(self._url, values), headers, fill(self._body, values)
        )
