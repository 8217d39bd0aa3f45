"""Pasting commands into a new target's form, and trying it before it is saved."""

import json

import pytest
from aiohttp import web
from django.urls import reverse

from convlab.jobs.announce import listeners
from convlab.jobs.models import Job
from runs.forms.pasted_calls import PastedCalls
from runs.forms.targets import TargetForm
from runs.models import Target
from runs.targets.base import Secrets
from tests.support import making
from tests.support.asking import refuse, stream
from tests.support.columns import columns_holding

pytestmark = pytest.mark.django_db(transaction=True)


class OpenForm:
    """What a browser holds of the page."""

    def __init__(self, client):
        self._client = client
        self._take(client.get(reverse("target_new")))

    def paste(self, text):
        response = self.press("paste", curl=text)
        if "HX-Retarget" not in response:
            self._take(response)
        return response

    def press(self, button, **typed):
        return self._client.post(
            self.action, self.values | typed | {button: "1"}, headers={"HX-Request": "true"}
        )

    def _take(self, response):
        form, self.action = response.context["form"], response.context["action"]
        self.values = {field.name: field.value() for field in form if field.value() not in (None, False)}
        self.values["pasted"] = form.pasted.sealed


@pytest.fixture
def page(client, sign_in):
    sign_in("admin")
    return OpenForm(client)


def test_a_later_paste_keeps_what_was_typed_and_the_earlier_secrets(page):
    first = page.paste(
        """curl http://127.0.0.1:1/chat -H 'X-Api-Key: hush-1' -d '{"text": "Hi", "chat_id": 5}'"""
    )
    page.values |= {"name": "Shop", "url": "http://127.0.0.1:1/v2/chat", "reply_path": "say"}
    second = page.paste("curl http://127.0.0.1:1/token -u shop:hush-2 -d grant_type=client_credentials")
    assert "hush" not in first.text + second.text
    page.press("save")
    target = Target.objects.get()
    assert (target.name, target.settings["url"]) == ("Shop", "http://127.0.0.1:1/v2/chat")
    assert (target.settings["reply_path"], target.settings["oauth"]["client_id"]) == ("say", "shop")
    assert target.secrets() == Secrets(key="hush-1", client_secret="hush-2")


def test_a_refused_paste_leaves_the_form_and_quotes_nothing(page):
    response = page.paste("curl http://127.0.0.1:1/chat -H 'Authorization: Bearer hush")
    assert response["HX-Retarget"] == "#curl-refusal"
    assert "never closed" in response.text
    assert "hush" not in response.text


def test_a_stored_targets_secrets_cannot_pass_for_pasted_ones():
    (target := Target()).set_secrets(Secrets(key="hush"))
    assert PastedCalls.unsealed(target.sealed_secrets).calls == ()
    assert "drop_key" not in TargetForm(Target(settings={}), {"pasted": target.sealed_secrets}).fields


def test_a_variable_without_a_value_stops_the_test(page, chat_server):
    server = chat_server(lambda body: {"say": "Hi"})
    page.paste(f"""curl {server.url} -d '{{"text": "Hi", "customer": "<customer id>"}}'""")
    response = page.press("send")
    assert (response.context["lacking"], server.requests) == (["customer"], [])
    page.press("send", try_var_customer='O"Neil')
    assert server.requests[0]["customer"] == 'O"Neil'


def test_a_session_id_in_an_unusual_place_is_asked_for(page, chat_server):
    server = chat_server(lambda body: {"visit": {"ref": "v-1"}})
    page.paste(
        f"""curl {server.url}/sessions -d '{{}}'\ncurl {server.url}/sessions/v-0/ask -d '{{"text": "Hi"}}'"""
    )
    text = page.press("test").text
    assert "Click “Session id”" in text
    assert 'data-field="before_session_path" data-path="visit.ref"' in text
    assert server.requests == [{}]


def test_a_session_id_under_any_wrapper_is_found(page, chat_server):
    server = chat_server(lambda body: {"customer": {"id": "c-1"}, "dialog": {"dialogId": "d-1"}, "say": "Hi"})
    page.paste(
        f"""curl {server.url}/dialogs -d '{{}}'\ncurl {server.url}/dialogs/d-0/ask -d '{{"text": "Hi"}}'"""
    )
    assert page.press("send", reply_path="say").context["found"] == {"before_session_path": "dialog.dialogId"}


def test_paths_that_no_answer_has_are_pointed_out(page, chat_server):
    server = chat_server(lambda body: {"say": "Hi", "docs": []})
    page.paste(f"""curl {server.url} -d '{{"text": "Hello", "history": []}}'""")
    assert "<code>dogs</code>" in page.press("test", reply_path="say", sources_path="dogs").text
    assert "found nothing" not in page.press("test", reply_path="say", sources_path="docs").text


def test_a_session_id_in_a_header_is_offered(page, chat_server):
    server = chat_server(lambda body: web.json_response({"say": "Hi"}, headers={"X-Session-Id": "s1"}))
    page.paste(f"""curl {server.url} -d '{{"text": "Hello"}}'""")
    assert 'data-field="session_header" data-path="X-Session-Id"' in page.press("send", reply_path="say").text
    response = page.press("send", reply_path="say", session_header="X-Session-Id", memory="their_id")
    assert response.context["last"].wire.session == "s1"


def test_a_server_that_refuses_our_id_is_tried_with_its_own(page, chat_server):
    server = chat_server(
        lambda body: {"say": "Hi", "threadId": "t1"} if body.get("threadId", "t1") == "t1" else refuse(404)
    )
    page.paste(f"""curl {server.url} -d '{{"text": "Hello", "threadId": "t0"}}'""")
    [remedy] = page.press("send", reply_path="say").context["remedies"]
    response = page.press("send", reply_path="say", **remedy.sets)
    assert (response.context["last"].reply.text, response.context["found"]) == (
        "Hi",
        {"session_path": "threadId"},
    )


def test_a_stream_without_an_end_can_be_declared_so(page, chat_server):
    server = chat_server(lambda body: stream({"say": "It "}, {"say": "is."}))
    page.paste(f"""curl {server.url} -d '{{"text": "Hello", "history": []}}'""")
    [remedy] = page.press("send", reply_path="say").context["remedies"]
    assert page.press("send", reply_path="say", **remedy.sets).context["last"].reply.text == "It is."


def test_a_judge_is_only_greeted(page, chat_server):
    server = chat_server(lambda body: "Hi")
    assert "The connection works" in page.press("test", url=server.url, model="m", use="model").text
    assert len(server.requests) == 1


def test_a_worker_sends_the_message_and_the_key_waits_encrypted(page, client, chat_server):
    listeners.clear()
    server = chat_server(lambda body: "Good day.")
    forged = json.dumps({"use": "model", "settings": {"protocol": "http"}})
    waiting = page.press("send", url=server.url, model="m", key="hush-Zq7hW2pLm9", unsaved=forged)
    assert "Working on it" in waiting.text
    assert (server.requests, bool(columns_holding("hush-Zq7hW2pLm9"))) == ([], False)
    making.run_jobs()
    assert "Good day." in client.get(reverse("job", args=[Job.objects.get().pk])).text
    assert (server.requests[0]["model"], server.headers[0]["Authorization"]) == (
        "m",
        "Bearer hush-Zq7hW2pLm9",
    )


def test_a_form_that_cannot_be_tried_waits_for_no_worker(page):
    assert "Nothing was sent" in page.press("test", url="").text
    assert not Job.objects.exists()
