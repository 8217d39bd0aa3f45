"""One session on the server: its id, cookies and variables, and the requests that open and close it."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from cases.reasons import Reason
from runs.targets import reasons
from runs.targets.connection import Connection
from runs.targets.failures import Answer, Failure
from runs.targets.http.picking import Picker
from runs.targets.http.requests import RequestTemplate, TargetRequest
from runs.targets.http.settings import HttpSettings, Memory
from runs.targets.replies import read_json
from runs.targets.retries import persist
from runs.targets.template import VARIABLE, names_under, prefixed

logger = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass(frozen=True)
class HttpEndpoint:
    settings: HttpSettings
    connection: Connection
    picker: Picker
    turn: RequestTemplate
    before: RequestTemplate | None
    after: RequestTemplate | None
    unclosed: set["RemoteSession"] = field(default_factory=set)


class RemoteSession:
    def __init__(self, endpoint: HttpEndpoint, variables: Mapping[str, str]) -> None:
        self._endpoint = endpoint
        self._settings = endpoint.settings
        self._given = variables
        self.yielded: dict[str, Any] = {}
        self.id: str | int | None = str(uuid.uuid4()) if self._settings.memory == Memory.OUR_ID else None
        self.cookies: dict[str, str] = {}
        self.request: TargetRequest | None = None  # The last one and its answer, for the connection test.
        self.answer: Answer | None = None
        self._may_exist = False
        self._opening: asyncio.Task[Any] | None = None
        self._closing: asyncio.Task[Reason | None] | None = None

    async def call(
        self,
        template: RequestTemplate,
        values: Mapping[str, Any] | None = None,
        until: Callable[[str], bool] | None = None,
        adjust: Callable[[TargetRequest], TargetRequest] | None = None,
    ) -> Answer:
        """Send one request in this session, and keep the cookies and the id that its headers bring."""
        variables = prefixed(VARIABLE, {**self._given, **self.yielded})
        known = {} if self.id is None and template is self._endpoint.before else {"session": self.id}
        self.request = self.answer = None
        request = template.filled({**(values or {}), **variables, **known}, self.cookies)
        self.request = request = adjust(request) if adjust else request
        existed, self._may_exist = self._may_exist, True
        try:
            self.answer = answer = await self._endpoint.connection.request(
                request.method, request.url, request.content, request.headers, until
            )
        except Failure as failure:
            self.answer = failure.answer
            refused = failure.answer and template is self._endpoint.before
            self._may_exist = existed or (failure.delivered and not refused)
            if failure.answer and failure.answer.status in (403, 404):
                failure.down &= not names_under(
                    VARIABLE, template.placeholders
                )  # Maybe one unknown customer.
            raise
        self.cookies |= answer.cookies
        if self._settings.session_header and self._settings.memory != Memory.OUR_ID:
            self.id = answer.headers.get(self._settings.session_header) or self.id
        return answer

    async def opened_by(self, work: Coroutine[Any, Any, T]) -> T:
        """Work that may open the session outlives a cancel: only its answer says what there is to close."""
        if not self._endpoint.after:
            return await work
        self._endpoint.unclosed.add(self)
        self._opening = opening = asyncio.create_task(work)
        return await asyncio.shield(opening)

    async def send_before(self) -> None:
        template, before, picker = self._endpoint.before, self._settings.before, self._endpoint.picker
        assert template and before
        answer = await self.call(template)
        if not (before.session_path or before.variables):
            return
        document = read_json(answer.text, self._endpoint.connection.redactor)
        if before.session_path:
            if (found := picker.search(before.session_path, document)) == "" or type(found) not in (str, int):
                raise Failure(reasons.no_session_id(path=before.session_path))
            self.id = found
        values = {name: picker.search(path, document) for name, path in before.variables.items()}
        self.yielded = {name: value for name, value in values.items() if value not in (None, "", [], {})}
        if name := next((name for name in values if name not in self.yielded), None):
            raise Failure(reasons.no_value_at(name=name, path=before.variables[name]))

    async def close(self, *, paced: bool = True) -> Reason | None:
        """Why it failed, if it did. However often this is called or cancelled, the session is closed once."""
        if not self._opening:
            return None
        self._closing = self._closing or asyncio.create_task(self._close(self._opening, paced))
        return await asyncio.shield(self._closing)

    async def _close(self, opening: asyncio.Task[Any], paced: bool) -> Reason | None:
        template, pace = self._endpoint.after, self._endpoint.connection.pace if paced else None
        try:
            await asyncio.gather(opening, return_exceptions=True)
            if template and self._may_exist:
                if not self._can_name_it(template):
                    return reasons.after_unsent()
                await persist(partial(self.call, template), retries=self._settings.retries, pace=pace)
        except Failure as failure:
            logger.info("A session could not be closed", extra={"cause": failure.reason.code})
            return reasons.after_failed(cause=failure.reason)
        finally:
            self._endpoint.unclosed.discard(self)
        return None

    def _can_name_it(self, template: RequestTemplate) -> bool:
        """Without its id, the address of one session could be that of all."""
        by_id = "session" in template.placeholders or self._settings.session_header
        awaited = set(self._settings.before.variables if self._settings.before else ()).difference(
            self.yielded
        )
        return not ((by_id and self.id is None) or awaited & names_under(VARIABLE, template.placeholders))
