from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from convlab import cli
from convlab.accounts import links
from convlab.accounts.models import AuditEvent, SignInLink, User
from tests.support.columns import columns_holding

pytestmark = pytest.mark.django_db

PASSWORD, NEW = "a long old phrase", "a long new phrase"


@pytest.fixture
def person():
    return User.objects.create_user("kim", PASSWORD)


def attempt(username="kim", password=PASSWORD, client=None, **meta):
    return (client or Client()).post(reverse("sign_in"), {"username": username, "password": password}, **meta)


def signed_in(client):
    return client.get(reverse("account")).status_code == 200


def choose(client, new=NEW, **more):
    return client.post(reverse("password"), {"new_password1": new, "new_password2": new, **more})


def test_a_link_survives_a_preview_and_works_once(client, person):
    path, late = links.new_link(person), Client()
    assert "signs you in as kim" in client.get(path).text
    assert not signed_in(client)
    assert client.post(path).url == reverse("password")
    assert signed_in(client)
    assert late.post(path).status_code == 410
    assert not signed_in(late)


def test_a_link_is_not_stored(person):
    assert not columns_holding(links.new_link(person).split("/")[2])


@pytest.mark.parametrize(
    "spoil",
    [
        links.new_link,
        lambda person: SignInLink.objects.update(expires_at=timezone.now()),
        lambda person: User.objects.update(is_active=False),
    ],
    ids=["replaced", "expired", "deactivated"],
)
def test_a_spoilt_link_does_not_work(client, person, spoil):
    path = links.new_link(person)
    spoil(person)
    assert client.post(path).status_code == 410
    assert not signed_in(client)


def test_of_two_requests_that_found_a_link_one_spends_it(person):
    token = links.new_link(person).split("/")[2]
    assert [links.spend(link) for link in (links.find_link(token), links.find_link(token))] == [True, False]


def test_the_first_admin_goes_straight_to_the_overview_and_is_offered_a_password(client):
    page = client.post(links.first_admin_link(), follow=True)
    assert page.redirect_chain == [(reverse("overview"), 302)]
    assert f'href="{reverse("password")}"' in page.text
    assert links.first_admin_link()
    choose(client)
    assert links.first_admin_link() is None
    assert attempt("admin", NEW).status_code == 302


def test_the_link_command_replaces_a_lost_password(client, person, capsys, monkeypatch, settings):
    monkeypatch.setattr("convlab.commands.link.start_django", lambda: None)
    settings.PUBLIC_URL = "https://convlab.example"
    elsewhere = Client()
    attempt(client=elsewhere)
    assert cli.main(["link", "KIM"]) == 0
    printed = capsys.readouterr().out.strip()
    assert printed.startswith("https://convlab.example/sign-in/")
    client.post(printed.removeprefix(settings.PUBLIC_URL))
    assert not signed_in(elsewhere)
    choose(client)
    assert (attempt().status_code, attempt(password=NEW).status_code) == (200, 302)
    assert AuditEvent.objects.filter(action="person.reset", actor=None).exists()
    assert cli.main(["link", "nobody"]) == 2
    assert "No active person has the user name nobody" in capsys.readouterr().err


def test_changing_a_password_takes_the_old_one_and_ends_other_sessions(client, person):
    elsewhere = Client()
    for browser in (client, elsewhere):
        attempt(client=browser)
    assert "entered incorrectly" in choose(client, old_password="wrong").text
    assert "too short" in choose(client, "short", old_password=PASSWORD).text
    assert signed_in(elsewhere)
    assert choose(client, old_password=PASSWORD).status_code == 302
    assert (signed_in(client), signed_in(elsewhere)) == (True, False)


def test_people_change_their_name_but_not_their_roles(client, sign_in):
    me = sign_in()
    client.post(reverse("account"), {"name": "Kim", "roles": "admin", "is_admin": "on"})
    me.refresh_from_db()
    assert (me.name, me.is_admin) == ("Kim", False)


def lock_out():
    for _ in range(5):
        attempt(password="a wrong guess")


def test_five_wrong_passwords_pause_signing_in_for_a_quarter_of_an_hour(person):
    lock_out()
    ten_minutes_ago = timezone.now() - timedelta(minutes=10)
    AccessAttempt.objects.update(attempt_time=ten_minutes_ago)
    refused = attempt()
    assert refused.status_code == 429
    assert "paused for 15 minutes" in refused.text
    assert AccessAttempt.objects.get().attempt_time == ten_minutes_ago  # Trying does not prolong it.
    assert not columns_holding("a wrong guess")
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert attempt().status_code == 302


def test_other_spellings_and_forwarded_addresses_give_no_more_tries(person):
    for number, spelling in enumerate(["kim", "KIM", " Kim ", "ｋim", "kım"]):
        attempt(spelling, "a wrong guess", headers={"X-Forwarded-For": f"192.0.2.{number}"})
    assert attempt(headers={"X-Forwarded-For": "192.0.2.99"}).status_code == 429


def test_a_lock_out_spares_colleagues_behind_the_same_proxy(person):
    User.objects.create_user("colleague", PASSWORD)
    lock_out()
    assert attempt("colleague").status_code == 302


def test_a_link_ends_a_lock_out(client, person):
    lock_out()
    client.post(links.new_link(person))
    choose(client)
    assert attempt(password=NEW).status_code == 302


def test_signing_in_leads_to_no_other_site(client, person):
    data = {"username": "kim", "password": PASSWORD, "next": "https://elsewhere.example/"}
    assert client.post(reverse("sign_in"), data).url == reverse("overview")


def test_whoever_opens_their_spent_link_again_is_shown_the_way_in(client, person):
    link = links.new_link(person)
    client.post(link)
    assert "You are still signed in" in client.get(link).text
    client.logout()
    assert "convlab link NAME" in client.get(link).text
