"""Every route, as each role and as nobody. The table is in tests/support/routes.py."""

from django.db import connection
from django.test import Client
from django.urls import reverse

from convlab.accounts import tokens
from tests.support import making
from tests.support.routes import PUBLIC, ROUTES, served, undone, url_of
from tests.support.world import build, signed_in

# What anyone may change: their session and account, and the notes of sign-ins, tokens and downloads.
OWN = (
    "django_session",
    "axes_",
    "accounts_auditevent",
    "cases_export",
    "cases_snapshot",
    'UPDATE "accounts_user" SET "name"',
    'UPDATE "accounts_token" SET "used_at"',
)


def test_the_table_knows_every_route_and_no_other():
    assert set(served()) == set(ROUTES)


def test_every_route_lets_in_exactly_its_roles(transactional_db, chat_server):
    world, faults = build(chat_server), []
    urls = {name: url_of(name, world) for name in ROUTES}
    for role in sorted(PUBLIC):
        visitor = Visitor(role)
        for name, route in ROUTES.items():
            statuses = set()
            for method, who in (("GET", route.who), ("POST", route.post or route.who)):
                status, writes = visitor.ask(method, urls[name])
                statuses.add(status)
                if fault := fault_of(role, role in who, status, writes):
                    faults.append(f"{method} {name} as {role}: {fault}")
            if role in route.who and statuses <= {404, 405} and name != "api:api-root":
                faults.append(f"{name} as {role}: the view was never reached")
    assert not faults, "\n".join(faults)


def fault_of(role, allowed, status, writes):
    refusal = 401 if role == "nobody" else 403
    if allowed and (status in (401, 403) or status >= 500):
        return f"allowed, but answered {status}"
    if not allowed and status not in (refusal, 405):
        return f"not allowed, but answered {status}"
    if writes and (not allowed or role in ("viewer", "nobody")):
        return f"wrote {writes[0][:60]}"
    return None


class Visitor:
    def __init__(self, role):
        self._cookies, token = {}, {}
        if role != "nobody":
            person = making.person(*{role} - {"viewer"})
            self._cookies = {name: cookie.value for name, cookie in signed_in(person).cookies.items()}
            # No token is an admin's. The most that an admin can make is a reviewer's.
            secret = tokens.create(person, "Walk", "reviewer" if role == "admin" else role)
            token = {"Authorization": f"Bearer {secret}"}
        self._client = Client(raise_request_exception=False, headers=token)

    def ask(self, method, path):
        """The status, with 401 for being sent to sign in, and what the request wrote."""
        writes = []

        def watch(execute, sql, *rest):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and not any(table in sql for table in OWN):
                writes.append(sql)
            return execute(sql, *rest)

        self._client.cookies.load(self._cookies)  # The last request may have signed out.
        with undone(), connection.execute_wrapper(watch):
            response = self._client.generic(
                method, path, path.partition("?")[2], "application/x-www-form-urlencoded"
            )
        sent_away = response.get("Location", "").startswith(f"{reverse('sign_in')}?next=")
        return 401 if sent_away else response.status_code, writes


def test_a_session_does_not_open_the_api_nor_a_token_the_pages(db):
    admin = making.person("admin")
    bearer = {"Authorization": f"Bearer {tokens.create(admin, 'CI', 'author')}"}
    assert signed_in(admin).get(reverse("api:status", args=[1])).status_code == 401
    assert Client().get(reverse("targets"), headers=bearer).url.startswith(reverse("sign_in"))
