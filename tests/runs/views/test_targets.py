import re

import pytest
from django.urls import reverse

from convlab.accounts.models import AuditEvent
from convlab.jobs.models import Job
from runs.forms.targets import TargetForm
from runs.models import Target
from runs.targets.access import OAuth
from runs.targets.base import Secrets
from runs.targets.http.session_settings import After, Before
from runs.targets.presets.catalogue import PRESETS
from runs.targets.registry import PROTOCOLS, parse_settings, settings_class
from tests.support import making
from tests.support.asking import refuse
from tests.support.company import CLIENT_SECRET

pytestmark = pytest.mark.django_db

URL = "http://127.0.0.1:8000/v1"
SECRETS = Secrets(key="sk-Zq7hW2pLm9Xc4Vb8", headers={"X-Team": "tiger"})


@pytest.fixture(autouse=True)
def admin(sign_in):
    return sign_in("admin")


def keyed(url=URL, **settings):
    target = making.target(url, **settings)
    target.set_secrets(SECRETS)
    target.save()
    return target


def filled(start=None, **typed):
    """What a browser sends for the form as it opens, with these fields typed over."""
    form = TargetForm(start or Target(name="New", settings={"url": URL, "model": "m"}))
    return {field.name: field.value() for field in form if field.value() not in (None, False)} | typed


def edit(client, target, route="target_edit", **typed):
    response = client.post(reverse(route, args=[target.pk]), filled(target, **{"retries": 0, **typed}))
    target.refresh_from_db()
    return response


def audited():
    return list(AuditEvent.objects.order_by("id").values_list("action", flat=True))


@pytest.mark.parametrize(
    "kind", [{"protocol": name} for name in PROTOCOLS] + [{"preset": name} for name in PRESETS], ids=str
)
def test_the_form_has_every_setting(client, kind):
    names = set(settings_class(kind).model_fields) - {"protocol", "preset"}
    for group, model in {"oauth": OAuth, "before": Before, "after": After}.items():
        if group in names:
            names = names - {group} | {f"{group}_{name}" for name in model.model_fields}
    assert names <= set(re.findall(r'name="(\w+)"', client.get(reverse("target_new"), kind).text))


def test_a_link_to_an_unknown_preset_says_so(client):
    page = client.get(reverse("target_new"), {"preset": "langserv"}, follow=True)
    assert "There is no preset called “langserv”" in page.text


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_needs_only_an_address_and_stores_nothing_else(client, preset):
    typed = filled(Target(name="New", settings={"preset": preset}), url=URL, model="m")
    assert client.post(f"{reverse('target_new')}?preset={preset}", typed).status_code == 302
    target = Target.objects.get()
    assert {"model": "m", **target.settings} == {
        "protocol": "http",
        "preset": preset,
        "url": URL,
        "model": "m",
    }
    assert (edit(client, target, retries=3).status_code, audited()) == (302, ["target.added"])


def company_target(company):
    target = Target(name="Company", settings=parse_settings(company.settings()).recorded())
    target.set_secrets(Secrets(client_secret=CLIENT_SECRET))
    target.save()
    return target


def test_nested_settings_outlast_a_save_and_go_when_emptied(client, company):
    target = company_target(company)
    snapshot = target.snapshot()
    assert edit(client, target, retries=3).status_code == 302
    assert (target.snapshot(), target.secrets().client_secret) == (snapshot, CLIENT_SECRET)
    assert list(edit(client, target, oauth_client_id="").context["form"].errors) == ["oauth_client_id"]
    edit(
        client,
        target,
        oauth_token_url="",
        oauth_client_id="",
        oauth_scope="",
        after_url="",
        after_method="POST",
    )
    assert (target.settings_value().oauth, target.settings_value().after) == (None, None)
    assert target.secrets() == Secrets()


@pytest.mark.parametrize("field", ["oauth_token_url", "before_url", "after_url", "proxy"])
def test_a_stored_secret_goes_to_no_new_recipient(client, company, chat_server, field):
    other = chat_server(lambda body: "Hi")
    typed = {field: other.url.removesuffix("/v1"), "send": "1", "try_var_customer": "C-17"}
    assert list(edit(client, company_target(company), **typed).context["form"].errors) == ["client_secret"]
    assert (other.headers, company.tokens) == ([], {})


def test_a_key_typed_into_the_body_is_stored_as_a_secret(client):
    body = '{"messages": "{{messages}}", "api_key": "hush-12345678", "pin": "{{secret.pin}}"}'
    typed = filled(Target(name="New", settings={"protocol": "http", "url": URL}), body=body)
    address = reverse("target_new") + "?protocol=http"
    assert list(client.post(address, typed).context["form"].errors) == ["secret_values"]
    client.post(address, typed | {"secret_values": "pin = 1234"})
    assert "hush" not in str(Target.objects.get().settings)
    assert Target.objects.get().secrets().values == {"pin": "1234", "api_key": "hush-12345678"}


def test_a_target_is_added_with_its_key_encrypted(client):
    typed = filled(
        key=f" {SECRETS.key}\n",
        secret_headers="X-Team: tiger\r\n",
        system_prompt="Be\r\nbrief.",
        params='temperature = 0\r\nreasoning_effort=low\r\n\r\nstop = ["a=b"]',
        tools='{"name": "find"}',
    )
    assert client.post(reverse("target_new"), typed).status_code == 302
    target = Target.objects.get()
    settings = target.settings_value()
    assert settings.params == {"temperature": 0, "reasoning_effort": "low", "stop": ["a=b"]}
    assert (settings.system_prompt, settings.tools[0]["function"]) == ("Be\nbrief.", {"name": "find"})
    assert target.secrets() == SECRETS
    assert SECRETS.key not in str([*Target.objects.values(), *AuditEvent.objects.values()])
    assert audited() == ["target.added"]


def test_saving_an_untouched_form_changes_nothing(client):
    target = keyed(
        params={"stop": "1", "n": 1}, tools=[{"name": "find"}], system_prompt=" Hi\n", price_in=0.15
    )
    snapshot = target.snapshot()
    assert edit(client, target).status_code == 302
    assert (target.snapshot(), target.secrets(), audited()) == (snapshot, SECRETS, [])


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("name", "Assistant", "Another target has this name"),
        ("url", "localhost", "starts with http"),
        ("model", " ", "required"),
        ("params", "temperature = 0,2", "value of temperature is unclear"),
        ("params", "temperature", "Write line 1 like this"),
        ("params", "model = other", "cannot be set"),
        ("tools", "[{]", "not valid JSON"),
        ("tools", "[1]", "form that the example shows"),
        ("headers", "Authorization: Bearer 1", "secret headers"),
        ("timeout", "0", "greater than"),
        ("price_in", "nan", "Enter a number"),
        ("concurrency", "0", "greater than"),
    ],
)
def test_a_refused_form_names_the_cause_and_keeps_what_was_typed(client, field, text, message):
    making.target(URL)
    response = client.post(reverse("target_new"), filled(system_prompt="Sell <b>pumps", **{field: text}))
    assert list(response.context["form"].errors) == [field]
    assert message in response.text
    assert text in response.text
    assert "Sell &lt;b&gt;pumps" in response.text
    assert Target.objects.count() == 1


def test_settings_that_do_not_fit_together_mark_the_field_to_change(client):
    start = Target(name="New", settings={"protocol": "http", "url": URL})
    response = client.post(reverse("target_new") + "?protocol=http", filled(start, memory="our_id"))
    assert list(response.context["form"].errors) == ["body"]


def test_no_page_shows_a_secret(client):
    target = keyed()
    pages = [client.get(reverse(route, args=[target.pk])) for route in ("target", "target_copy")]
    pages += [
        client.get(reverse("targets")),
        edit(client, target, key=SECRETS.key + "ä", secret_headers="X-Team tiger"),
        edit(client, target, key=SECRETS.key, secret_headers="X-Team: tiger", model=""),
    ]
    for page in pages:
        assert page.status_code == 200
        assert SECRETS.key not in page.text
        assert "tiger" not in page.text


@pytest.mark.parametrize("route", ["target_edit", "target_copy"])
@pytest.mark.parametrize("button", [{}, {"test": "1"}], ids=["save", "test"])
def test_another_address_asks_for_the_secrets_again(client, chat_server, route, button):
    other, target = chat_server(lambda body: "Hi"), keyed()
    response = edit(client, target, route, url=other.url, name="Other", **button)
    assert set(response.context["form"].errors) == {"key", "secret_headers"}
    assert (other.requests, Target.objects.get().settings["url"]) == ([], URL)


def test_a_moved_target_has_only_the_secrets_given_anew_and_is_no_stand_in(client):
    target = keyed()
    Target.objects.update(stand_in=True)
    edit(client, target, url=URL + "/b", key="new", drop_secret_headers="on", model="large")
    assert (target.secrets(), target.stand_in) == (Secrets(key="new"), False)
    assert audited() == ["target.moved", "target.changed", "target.rekeyed"]


@pytest.mark.django_db(transaction=True)
def test_the_test_uses_the_unsaved_form_with_the_stored_key(client, chat_server):
    server = chat_server(lambda body: "<script>Hi</script>")
    target = keyed(server.url)
    page = edit(client, target, model="large", name="", test="1").text
    assert "The connection works" in page
    assert "<script>" not in page
    assert server.requests[0]["model"] == "large"
    assert server.headers[0]["Authorization"] == f"Bearer {SECRETS.key}"
    assert (target.settings["model"], audited()) == ("test", [])


@pytest.mark.django_db(transaction=True)
def test_the_test_names_the_cause_of_a_failure(client, chat_server):
    server = chat_server(lambda body: refuse(401, f"{SECRETS.key} has expired"))
    assert "wants a valid key (HTTP 401): ••• has expired" in edit(client, keyed(server.url), test="1").text


def test_a_secret_that_was_stored_while_the_test_waited_goes_to_no_other_address(client, chat_server):
    server = chat_server(lambda body: "Hi")
    target = keyed(server.url)
    edit(client, target, "target_copy", send="1")
    edit(client, target, url=URL, key="for-the-new-address", drop_secret_headers="on")
    making.run_jobs()
    assert "An address has changed" in client.get(reverse("job", args=[Job.objects.get().pk])).text
    assert server.requests == []


def test_a_key_that_cannot_be_decrypted_can_be_replaced(client):
    target = making.target(URL)
    Target.objects.update(sealed_secrets="from another installation")
    assert "can no longer be decrypted" in client.get(reverse("target", args=[target.pk])).text
    edit(client, target, key="new")
    assert target.secrets().key == "new"


def test_a_copy_at_the_same_address_keeps_the_secrets(client):
    edit(client, keyed(), "target_copy", name="Larger", model="large")
    assert [(target.settings["model"], target.secrets()) for target in Target.objects.order_by("id")] == [
        ("test", SECRETS),
        ("large", SECRETS),
    ]


def test_a_target_is_archived_and_brought_back(client):
    target = keyed()
    for route, listed in [("target_archive", "archived"), ("target_bring_back", "assistants")]:
        page = client.post(reverse(route, args=[target.pk]), follow=True)
        assert [row for row, _ in page.context[listed]] == [target]
    assert audited() == ["target.archived", "target.brought_back"]


def test_others_read_but_neither_change_nor_test(client, sign_in):
    target = keyed()
    Target.objects.update(stand_in=True)
    sign_in("author", "reviewer")
    for page in (client.get(reverse("targets")), client.get(reverse("target", args=[target.pk]))):
        assert "Rule-based stand-in" in page.text
        assert "Test connection" not in page.text
    assert client.post(reverse("target_new"), filled(test="1")).status_code == 403
    for route in ("target_edit", "target_copy", "target_archive", "target_bring_back"):
        assert edit(client, target, route).status_code == 403
