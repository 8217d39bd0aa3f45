import pytest
from django.core import serializers
from django.urls import reverse

from convlab.accounts.models import AuditEvent, Token

pytestmark = pytest.mark.django_db


def test_a_token_is_shown_once_stored_as_a_hash_and_works_until_revoked(client, sign_in):
    sign_in("admin")
    made = client.post(reverse("tokens"), {"name": "Release pipeline", "role": "viewer"})
    secret, token = made.context["secret"], Token.objects.get()
    assert secret in made.text
    assert "no-store" in made["Cache-Control"]
    assert secret not in client.get(reverse("tokens")).text
    assert secret not in serializers.serialize("json", [token, *AuditEvent.objects.all()])

    headers = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/runs/7", headers=headers).status_code == 404
    assert Token.objects.get().used_at
    assert "Revoked" in client.post(reverse("token_revoke", args=[token.pk]), follow=True).text
    assert client.get("/api/v1/runs/7", headers=headers).status_code == 401
    assert [event.action for event in AuditEvent.objects.order_by("id")] == ["token.created", "token.revoked"]


def test_a_refused_form_keeps_the_name_and_no_token_is_an_admin(client, sign_in):
    sign_in("admin")
    response = client.post(reverse("tokens"), {"name": "Nightly", "role": "admin"})
    assert 'value="Nightly"' in response.text
    assert not Token.objects.exists()


def test_only_admins_manage_tokens(client, sign_in):
    sign_in("author", "reviewer")
    assert client.post(reverse("tokens"), {"name": "Mine", "role": "author"}).status_code == 403
    assert client.post(reverse("token_revoke", args=[1])).status_code == 403
