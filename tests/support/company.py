"""A company's assistant on loopback: behind OAuth, with a session for each customer, and sources."""

import asyncio
import re
import secrets
import time
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote_plus

import pytest
from aiohttp import web

from tests.support.chat import ChatServer

CLIENT_ID = "convlab"
CLIENT_SECRET = "s3cret/of+the:client"
TARIFFS = {"C-17": "Basic", "C-42": "Premium", 'O\'Neil "&" Söhne/7': "Business"}


@dataclass
class Visit:
    customer: str
    order: str
    said: list[str] = field(default_factory=list)
    closed: int = 0


class Company(ChatServer):
    """It names the customer's tariff and order, and repeats the numbers that it was told in this session.

    `faults` holds, for "token", "open", "message" or "close", the statuses of the next answers.
    `on_message` is awaited with the visit before each reply.
    """

    def __init__(self, lifetime=2):
        self.lifetime = lifetime
        self.tokens = {}
        self.sessions = {}
        self.request_ids = []
        self.faults = {"token": [], "open": [], "message": [], "close": []}
        self.login_in_body = False
        self.refused = 0
        self.most_at_once = 0
        self.on_message = lambda visit: asyncio.sleep(0)
        super().__init__(None)

    @property
    def still_open(self):
        return [id for id, visit in list(self.sessions.items()) if not visit.closed]

    def settings(self, **changes):
        """A target for it. Its one secret is CLIENT_SECRET."""
        return {
            "protocol": "http",
            "url": self.url + "/sessions/{{session}}/messages",
            "memory": "their_id",
            "headers": {"X-Customer": "{{var.customer}}"},
            "body": {"text": "{{message}}", "id": "{{uuid}}"},
            "reply_path": "answer",
            "sources_path": "sources[].{id: doc, text: passage}",
            "fields": {"handover": "meta.handover", "trace": "meta.trace_id"},
            "oauth": {"token_url": f"{self.url}/token", "client_id": CLIENT_ID, "scope": "chat"},
            "before": {
                "url": f"{self.url}/sessions",
                "body": {"customer": "{{var.customer}}"},
                "session_path": "id",
                "variables": {"order": "order.number"},
            },
            "after": {"method": "DELETE", "url": self.url + "/sessions/{{session}}"},
            **changes,
        }

    def token(self):
        """A new one, as for a person's cURL example."""
        self.tokens[token := secrets.token_urlsafe(24)] = time.monotonic() + self.lifetime
        return token

    def has_lapsed(self):
        """Whether any of its tokens has."""
        return min(self.tokens.values()) < time.monotonic()

    def _route(self, router):
        router.add_post("/v1/token", self._token)
        router.add_post("/v1/sessions", self._open)
        router.add_post("/v1/sessions/{id}/messages", self._message)
        router.add_delete("/v1/sessions/{id}", self._close)

    def _fail(self, step):
        if self.faults[step]:
            error = web.HTTPInternalServerError(text=f"Planned fault at {step}")
            error.set_status(self.faults[step].pop(0))
            raise error

    def _admit(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.tokens.get(token, 0) < time.monotonic():
            self.refused += 1
            raise web.HTTPUnauthorized(text=f"The token {token} is not valid")

    def _visit(self, request):
        self._admit(request)
        visit = self.sessions.get(request.match_info["id"])
        if not visit:
            raise web.HTTPNotFound(text="No such session")
        return visit

    async def _token(self, request):
        self._fail("token")
        form = await request.post()
        login = b64encode(f"{CLIENT_ID}:{quote_plus(CLIENT_SECRET)}".encode()).decode()
        in_body = (form.get("client_id"), form.get("client_secret")) == (CLIENT_ID, CLIENT_SECRET)
        if not (in_body if self.login_in_body else request.headers.get("Authorization") == f"Basic {login}"):
            return web.json_response({"error": "invalid_client"}, status=401)
        if (form.get("grant_type"), form.get("scope")) != ("client_credentials", "chat"):
            return web.json_response({"error": "invalid_scope"}, status=400)
        grant = {"access_token": self.token(), "token_type": "Bearer", "expires_in": self.lifetime}
        return web.json_response(grant)

    async def _open(self, request):
        self._admit(request)
        self._fail("open")
        customer = (await request.json())["customer"]
        if customer not in TARIFFS:
            raise web.HTTPNotFound(text="No such customer")
        id, order = secrets.token_hex(8), f"A-{1000 + len(self.sessions)}"
        self.sessions[id] = Visit(customer, order)
        self.most_at_once = max(self.most_at_once, len(self.still_open))
        return web.json_response({"id": id, "order": {"number": order}}, status=201)

    async def _message(self, request):
        visit, body = self._visit(request), await request.json()
        if visit.closed:
            raise web.HTTPGone(text="The session is closed")
        if request.headers.get("X-Customer", visit.customer) != visit.customer:
            raise web.HTTPForbidden(text="Another customer's session")
        numbers = re.findall(r"\d+", " ".join(visit.said))
        visit.said.append(body["text"])
        self.request_ids.append(body.get("id"))
        self._fail("message")
        await self.on_message(visit)
        tariff = TARIFFS[visit.customer]
        told = f" You told me {', '.join(numbers)}." if numbers else ""
        return web.json_response(
            {
                "answer": f"Your tariff is {tariff}, and your order is {visit.order}.{told}",
                "sources": [{"doc": f"tariff-{tariff.lower()}", "passage": f"{tariff} is billed monthly."}],
                "meta": {"handover": "human" in body["text"], "trace_id": secrets.token_hex(4)},
            }
        )

    async def _close(self, request):
        visit = self._visit(request)
        self._fail("close")
        visit.closed += 1
        return web.Response(status=204)


@pytest.fixture
def company():
    server = Company()
    yield server
    server.close()
