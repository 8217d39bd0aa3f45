"""OAuth's client credentials grant, with one token for all the conversations of a process."""

import asyncio
import math
import time
from base64 import b64encode
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote_plus
from weakref import WeakValueDictionary

from oauthlib.oauth2 import BackendApplicationClient, OAuth2Error

from runs.targets import reasons
from runs.targets.access import OAuth
from runs.targets.failures import Answer, Failure, complaint
from runs.targets.redaction import Redactor

_MARGIN = 60  # Seconds before its end at which a token is renewed; a short one is renewed half way.
_FORM = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}
_REFUSALS = (400, 401, 403, 422)

Post = Callable[..., Awaitable[Answer]]


@dataclass(frozen=True, slots=True, repr=False)
class _Token:
    value: str
    renew_at: float
    login_in_body: bool


_tokens: dict[tuple[OAuth, str], _Token] = {}
_fetching: WeakValueDictionary[Any, asyncio.Lock] = WeakValueDictionary()


class Tokens:
    def __init__(self, oauth: OAuth, client_secret: str, post: Post, redactor: Redactor) -> None:
        self._oauth = oauth
        self._secret = client_secret
        self._post = post
        self._redactor = redactor
        self._refusal: Failure | None = None

    async def current(self, *, refused: str = "") -> str:
        """A token that is still good, and is not the one that a server has just refused."""
        key = (self._oauth, self._secret)
        async with _fetching.setdefault((key, asyncio.get_running_loop()), asyncio.Lock()):
            token = _tokens.get(key)
            if not token or token.value == refused or time.monotonic() >= token.renew_at:
                token = _tokens[key] = await self._fetch(bool(token and token.login_in_body))
        self._redactor.learn(token.value)
        return token.value

    async def _fetch(self, login_in_body: bool) -> _Token:
        """Servers take the login in a header or in the body, and only trying tells which."""
        if self._refusal:  # Asking on with a wrong secret could lock the account.
            raise Failure(self._refusal.reason, down=True, delivered=False)
        refusals = []
        for in_body in (login_in_body, not login_in_body):
            try:
                return await self._ask(in_body)
            except Failure as failure:
                if not (failure.answer and failure.answer.status in _REFUSALS):
                    failure.delivered, failure.answer = False, None  # The assistant has seen nothing.
                    failure.down |= not failure.passing
                    raise failure.explained(reasons.token_failed) from None
                refusals.append(failure.answer)
        # A wrong scope is only reported for the way of logging in that the server understands.
        answer = next((answer for answer in refusals if "invalid_scope" in answer.text), refusals[0])
        detail = self._redactor.excerpt(complaint(answer.text)) or "–"
        reason = reasons.client_refused(status=answer.status, detail=detail)
        if "invalid_scope" in answer.text:
            reason = reasons.token_failed(cause=reasons.http_error(status=answer.status, detail=detail))
        self._refusal = Failure(reason, down=True, delivered=False)
        raise self._refusal

    async def _ask(self, login_in_body: bool) -> _Token:
        oauth, client = self._oauth, BackendApplicationClient(self._oauth.client_id)
        body = client.prepare_request_body(
            scope=oauth.scope or None,
            audience=oauth.audience or None,
            include_client_id=login_in_body,
            client_secret=self._secret if login_in_body else None,
        )
        login = b64encode(f"{quote_plus(oauth.client_id)}:{quote_plus(self._secret)}".encode()).decode()
        self._redactor.learn(login)
        headers = _FORM if login_in_body else {**_FORM, "Authorization": f"Basic {login}"}
        asked_at = time.monotonic()
        answer = await self._post(oauth.token_url, body.encode(), headers=headers)
        try:
            # By a client that knows no scope, since the library takes a wider or narrower grant for a fault.
            grant = BackendApplicationClient(oauth.client_id).parse_request_body_response(answer.text)
            lifetime = float(grant.get("expires_in") or math.inf)
        except (OAuth2Error, ValueError, TypeError, AttributeError, OverflowError):
            raise Failure(reasons.no_token()) from None  # Without quoting the answer, which may hold one.
        if not (isinstance(value := grant["access_token"], str) and value):
            raise Failure(reasons.no_token())
        return _Token(value, asked_at + max(lifetime / 2, lifetime - _MARGIN), login_in_body)
