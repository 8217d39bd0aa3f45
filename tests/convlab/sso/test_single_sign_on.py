"""The whole exchange with a provider on loopback. The test carries the browser's part."""

import os
import runpy
from contextlib import closing
from dataclasses import replace
from html import unescape
from http.client import HTTPConnection
from unittest import mock
from urllib.parse import urlencode, urlsplit

import pytest
from django.contrib.auth import get_user
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from joserfc.jwk import KeySet

from convlab.accounts import links, people
from convlab.accounts.backends import WITHOUT_PASSWORD
from convlab.accounts.models import AuditEvent, Role, SignInLink, User
from convlab.sso import config
from convlab.sso import provider as flow
from tests.needs import ROOT
from tests.support import making
from tests.support.provider import running
from tests.support.services import free_port
from tests.support.world import signed_in

SITE = "http://testserver"
KIM = {"email": "kim@example.com", "email_verified": True}


@pytest.fixture(scope="module")
def provider():
    with running() as started:
        yield started


@pytest.fixture
def switch_on(provider, settings, db):
    def configure(roles="", method="client_secret_basic"):
        with mock.patch.dict(os.environ, provider.register(SITE, method), CONVLAB_OIDC_ROLES=roles):
            settings.SSO = config.from_environment()

    return configure


@pytest.fixture
def sign_in(provider):
    """The last answer, whose `person` is who is then signed in, and whose `said` is its text."""

    def go(subject="k1", next="", **claims):
        provider.knows(subject, **claims)
        client = Client()
        answer = client.get("/sso/start/", {"next": next})
        if answer.status_code == 302:
            answer = client.get(at_the_provider(answer.url, sub=subject))
        answer.person = get_user(client) if get_user(client).is_authenticated else None
        answer.said = unescape(answer.content.decode())
        return answer

    return go


def at_the_provider(url, **form):
    """Where its form sends the browser back to."""
    parts, kind = urlsplit(url), {"Content-Type": "application/x-www-form-urlencoded"}
    with closing(HTTPConnection(parts.netloc)) as connection:
        connection.request("POST", f"{parts.path}?{parts.query}", urlencode(form), kind)
        return connection.getresponse().headers["Location"]


def audited():
    return [
        code.removeprefix("person.")
        for code in AuditEvent.objects.order_by("id").values_list("action", flat=True)
    ]


def test_named_roles_follow_the_groups_and_the_others_stay(switch_on, sign_in):
    making.person("admin")
    switch_on("admin=CN=Leads,DC=example; author=experts; viewer=staff")
    kim = sign_in(**KIM, name="Kim", groups=["CN=Leads,DC=example", "experts"]).person
    assert (kim.username, kim.name, kim.roles) == ("kim@example.com", "Kim", [Role.AUTHOR, Role.ADMIN])
    User.objects.filter(pk=kim.pk).update(is_reviewer=True)
    assert sign_in(email="new@example.com", groups="experts").person.roles == [Role.AUTHOR, Role.REVIEWER]
    refused = sign_in(**KIM, groups=["expert"])
    assert not refused.person and "none of the groups" in refused.said
    assert User.objects.get(pk=kim.pk).roles == [Role.REVIEWER]
    assert " ".join(audited()).replace("sso_", "") == "created roles signed_in roles signed_in roles no_group"


def test_the_last_admin_stays_one_and_needs_no_first_link(switch_on, sign_in):
    switch_on("admin=leads;viewer=*")
    sign_in(**KIM, groups=["leads"])
    assert sign_in(**KIM).person.is_admin
    assert links.first_admin_link() is None


@pytest.mark.parametrize(
    ("claims", "joined"),
    [
        ({"email": "KIM@example.com", "email_verified": True}, True),
        ({"email": "kim@example.com", "email_verified": "true"}, True),
        ({"email": "kim@example.com", "email_verified": "false"}, False),
        ({"email": "kim@example.com"}, False),
        ({"email": "kım@example.com", "email_verified": True}, False),
        ({"preferred_username": "kim@example.com", "email_verified": True}, False),
    ],
)
def test_an_account_is_joined_only_on_its_verified_address(switch_on, sign_in, claims, joined):
    kim = User.objects.create_user("kim@example.com", is_author=True)
    switch_on("viewer=*")
    answer = sign_in(**claims)
    assert (answer.person, answer.status_code) == ((kim, 302) if joined else (None, 403))
    assert User.objects.get().uses_sso == joined


def test_without_groups_only_the_invited_get_in_and_an_admin_moves_an_account(switch_on, sign_in):
    switch_on(method="client_secret_post")
    assert "no account for kim@example.com" in sign_in(**KIM).said
    kim, admin = User.objects.create_user("kim"), signed_in(making.person("admin"))
    admin.post(f"/settings/people/{kim.pk}/sso/", {"address": "kim@example.com"})
    first = sign_in(**KIM)
    assert first.person == kim
    assert first.client.get("/settings/account/password/").url == "/settings/account/"
    assert "an admin can join the two" in sign_in("heir", **KIM).said
    admin.post(f"/settings/people/{kim.pk}/sso/", {"address": "kim@example.com"})
    assert sign_in("heir", **KIM).person == kim
    assert not get_user(first.client).is_authenticated


def test_a_deactivated_person_stays_out_under_any_address(switch_on, sign_in):
    switch_on("viewer=*")
    people.deactivate(sign_in(**KIM).person, making.person("admin"))
    for answer in (sign_in(**KIM), sign_in(email="new@example.com", email_verified=True)):
        assert not answer.person and "deactivated" in answer.said
    assert User.objects.count() == 2


def test_an_answer_works_once_in_its_own_browser_and_leads_to_this_site(switch_on, sign_in, provider):
    switch_on("viewer=*")
    assert sign_in(**KIM, next="/runs/?page=2").url == "/runs/?page=2"
    assert sign_in(**KIM, next="//elsewhere.example/").url == "/"
    mine, other = Client(), Client()
    first_tab, second_tab = (mine.get("/sso/start/").url for _ in range(2))
    assert b"cancelled" in mine.get(at_the_provider(second_tab, action="deny")).content
    back = at_the_provider(first_tab, sub="k1")
    other.get("/sso/start/")
    assert other.get(back).status_code == 403
    assert mine.get(back).url == "/"
    assert mine.session.get_expiry_age() <= 12 * 3600
    mine.post("/sign-out/")
    assert mine.get(back).status_code == 403


def test_a_provider_that_is_down_or_set_up_wrongly_gives_its_cause(switch_on, sign_in, settings, caplog):
    switch_on("viewer=*")
    right = settings.SSO
    for mistake, cause in [
        ({"issuer": f"http://127.0.0.1:{free_port()}"}, "Nothing answers at"),
        ({"issuer": f"{right.issuer}/realms/staff"}, "HTTP 404"),
        ({"issuer": right.issuer.replace("http:", "HTTP:")}, "calls itself"),
        ({"client_secret": "not-the-right-secret"}, "Check the client id and secret"),
    ]:
        settings.SSO = replace(right, **mistake)
        answer = sign_in(**KIM)
        assert (answer.status_code, answer.person) == (503, None)
        assert cause in answer.said and cause in caplog.text
        assert settings.SSO.client_secret not in answer.said + caplog.text


@pytest.mark.parametrize("wrong", ["nonce", "client", "issuer", "keys"])
def test_a_token_that_is_meant_for_something_else_is_refused(switch_on, sign_in, monkeypatch, wrong):
    switch_on("viewer=*")
    check = flow._Verifier.claims

    def expecting_another(verifier, tokens, nonce):
        if wrong == "client":
            verifier.client_id = "another"
        elif wrong == "issuer":
            verifier._metadata["issuer"] = "https://another.example"
        elif wrong == "keys":
            verifier._keys["keys"][0]["n"] = KeySet.generate_key_set("RSA", 2048, count=1).keys[0]["n"]
        return check(verifier, tokens, "another" if wrong == "nonce" else nonce)

    monkeypatch.setattr(flow._Verifier, "claims", expecting_another)
    answer = sign_in(**KIM)
    assert not answer.person and "ID token is not valid" in answer.said


def test_with_passwords_off_their_sessions_end_and_admins_make_no_links(provider, settings, client, db):
    User.objects.create_user("lee", "a long phrase")
    login = {"username": "lee", "password": "a long phrase"}
    client.post("/sign-in/", login)
    assert get_user(client).is_authenticated
    with mock.patch.dict(os.environ, provider.register(SITE), CONVLAB_PASSWORDS="off"):
        restarted = runpy.run_path(str(ROOT / "convlab/settings.py"))
    for name in ("SSO", "PASSWORDS", "AUTHENTICATION_BACKENDS"):
        setattr(settings, name, restarted[name])
    client.post("/sign-in/", login)
    assert not get_user(client).is_authenticated
    client.force_login(making.person("admin"), WITHOUT_PASSWORD)
    page = client.post("/settings/people/", {"username": "kim@example.com"}).url
    for action in ("link", "deactivate", "reactivate"):
        assert client.post(f"{page}{action}/").url == page
        assert not SignInLink.objects.exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CONVLAB_OIDC_ISSUER", "http://login.example.com"),
        ("CONVLAB_OIDC_CLIENT_SECRET", ""),
        ("CONVLAB_OIDC_ROLES", "boss=leads"),
        ("CONVLAB_OIDC_ROLES", "admin=leads, author=experts"),
    ],
)
def test_a_bad_setting_is_named(provider, name, value):
    variables = provider.register(SITE) | {name: value}
    with mock.patch.dict(os.environ, variables), pytest.raises(ImproperlyConfigured, match=name):
        config.from_environment()


def test_passwords_cannot_be_off_with_no_other_way_in(monkeypatch):
    monkeypatch.setenv("CONVLAB_PASSWORDS", "off")
    with pytest.raises(ImproperlyConfigured, match="CONVLAB_OIDC_ISSUER"):
        config.passwords_are_on(None)
