import re
from contextlib import suppress

import pytest
from django.test import Client
from django.urls import reverse

from convlab.accounts import links, people, tokens
from convlab.accounts.models import AuditEvent, User
from tests.support import making, reviewing
from tests.support.world import signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def admin(sign_in):
    return sign_in("admin")


def link_in(response):
    assert "no-store" in response["Cache-Control"]
    return re.search(r'value="http://testserver(/sign-in/[^"]+)"', response.text)[1]


def act(client, route, person, **data):
    return client.post(reverse(route, args=[person.pk]), data, follow=True)


def test_an_invited_person_chooses_a_password_and_has_both_roles(client):
    invitation = client.post(reverse("people"), {"username": "kim", "roles": ["author", "reviewer"]})
    assert "Link not used yet" in client.get(reverse("people")).text
    kim = Client()
    assert "Choose a password" in kim.post(link_in(invitation), follow=True).text
    kim.post(reverse("password"), dict.fromkeys(["new_password1", "new_password2"], "a long phrase"))
    person = User.objects.get(username="kim")
    assert person.check_password("a long phrase")
    assert (person.may_author, person.may_review, person.is_admin) == (True, True, False)
    assert "Invited kim as Author, Reviewer" in client.get(reverse("audit")).text


@pytest.mark.parametrize(("username", "why"), [("JÖRG", "already has"), ("two words", "valid username")])
def test_a_refused_invitation_keeps_what_was_typed(client, username, why):
    making.person(username="jörg")
    page = client.post(reverse("people"), {"username": username, "name": "Typed", "roles": "reviewer"}).text
    assert why in page
    assert 'value="Typed"' in page
    assert 'value="reviewer" checked' in page
    assert User.objects.count() == 2


def test_a_change_of_roles_holds_at_once(client):
    person = making.person("author")
    theirs = signed_in(person)
    assert theirs.get(reverse("import")).status_code == 200
    act(client, "person", person, roles="reviewer")
    assert theirs.get(reverse("import")).status_code == 403
    assert AuditEvent.objects.get().details["roles"] == ["reviewer"]


def test_the_last_admin_stays(client, admin):
    gone = making.person("admin")
    people.deactivate(gone, admin)
    assert "is the last admin" in act(client, "person", admin, roles="author").text
    assert "is the last admin" in act(client, "person_deactivate", admin).text
    assert User.objects.get(is_admin=True, is_active=True) == admin


def test_of_two_admins_who_step_down_at_once_one_stays(transactional_db, admin):
    def step_down(person):
        with suppress(people.ChangeRefused):
            people.change(person, "", [], person)

    reviewing.at_once(step_down, [admin, making.person("admin")])
    assert User.objects.filter(is_admin=True).count() == 1


def test_an_admin_steps_down_once_there_is_another(client, admin):
    other = making.person("admin")
    assert "cannot deactivate yourself" in act(client, "person_deactivate", admin).text
    assert act(client, "person", admin, roles="author").status_code == 200
    assert User.objects.get(is_admin=True) == other


def test_a_reset_ends_the_password_and_the_sessions_before_the_link_is_used(client):
    person = User.objects.create_user("kim", "a long phrase")
    theirs = signed_in(person)
    link = link_in(act(client, "person_link", person))
    person.refresh_from_db()
    assert not person.check_password("a long phrase")
    assert theirs.get(reverse("account")).status_code == 302
    assert theirs.post(link).url == reverse("password")


def test_deactivation_ends_sessions_links_and_tokens_even_after_reactivation(client):
    person = making.person("admin")
    theirs, old_link = signed_in(person), links.new_link(person)
    bearer = {"Authorization": f"Bearer {tokens.create(person, 'CI', 'viewer')}"}
    assert Client().get("/api/v1/runs/1", headers=bearer).status_code == 404
    act(client, "person_deactivate", person)
    assert "Reactivate this person first" in act(client, "person_link", person).text
    assert Client().post(old_link).status_code == 410
    link = link_in(act(client, "person_reactivate", person))
    assert theirs.get(reverse("account")).status_code == 302
    assert Client().get("/api/v1/runs/1", headers=bearer).status_code == 401
    assert theirs.post(link).status_code == 302
