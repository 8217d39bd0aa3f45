import pytest
from django.urls import reverse

from cases.models import Suite

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("browser", "heading"),
    [("de-AT,de;q=0.9,en;q=0.5", "Anmelden"), ("en-GB,de;q=0.5", "Sign in"), ("fr", "Sign in")],
)
def test_the_language_follows_the_browser(client, browser, heading):
    assert f"<h1>{heading}</h1>" in client.get(reverse("sign_in"), headers={"Accept-Language": browser}).text


def test_a_choice_made_while_signed_out_lasts_and_beats_the_browser(client, sign_in, settings):
    here = reverse("sign_in")
    assert 'name="language" value="de"' in client.get(here).text

    chosen = client.post(reverse("set_language"), {"language": "de", "next": here})

    assert chosen.url == here
    assert chosen.cookies[settings.LANGUAGE_COOKIE_NAME]["max-age"] > 300 * 24 * 3600
    sign_in()
    assert '<html lang="de">' in client.get(reverse("account"), headers={"Accept-Language": "en"}).text


def test_a_large_id_is_written_bare_in_german(client, sign_in):
    Suite.objects.create(pk=12345, name="Pumpen")
    sign_in("author")
    page = client.get(reverse("import"), headers={"Accept-Language": "de"}).text
    page += client.get(reverse("cases"), headers={"Accept-Language": "de"}, follow=True).text
    assert "12345" in page
    assert "12.345" not in page
