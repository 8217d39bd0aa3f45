import argparse
import shlex

import pytest
from django.urls import reverse

from cases.models import Case
from convlab.commands.gating import options
from runs.models import SuiteSettings, Target
from tests.support import making

pytestmark = pytest.mark.django_db

HELLO = {"user": "Hello", "expect": [{"mentions": "welcome"}]}


def begin(client, suite, way):
    return client.post(reverse("first_gate_begin", args=[suite.pk]), {"way": way})


def next_step(client):
    return client.get(reverse("runs")).context["leading"].next


def gate(suite, target):
    making.gate(suite, target)
    making.play_waiting()


@pytest.mark.parametrize(
    ("way", "route"), [("questions", "import"), ("conversations", "escalations_add"), ("talk", "target_new")]
)
def test_a_new_suite_offers_three_ways_in(client, sign_in, way, route):
    sign_in("admin")
    page = client.post(reverse("suite_new"), {"name": "Fares", "language": "en"}, follow=True)
    for offering in (page, client.get("/"), client.get(reverse("guide"))):
        assert f'name="way" value="{way}"' in offering.text
    assert begin(client, page.context["suite"], way).url.startswith(reverse(route))
    assert "Step 1 of" in client.get(reverse("runs")).text


@pytest.mark.django_db(transaction=True)
def test_a_way_ends_with_a_verdict_and_a_line_that_the_gate_reads(client, sign_in, chat_server):
    sign_in("admin")
    suite = making.suite('-Kim\'s "$HOME" suite')
    begin(client, suite, "talk")
    server = chat_server(lambda body: "")
    target = making.target(server.url, "Staging; EU")
    assert next_step(client).key == "talk"
    making.case(suite, "hello", HELLO)

    server.answer = lambda body: {"no": "reply"}
    gate(suite, target)
    assert next_step(client).key == "gate"  # Nothing could be tested.
    server.answer = lambda body: "Go away"
    gate(suite, target)
    assert "Get the line for your pipeline" in client.get(reverse("runs")).text

    options.configure(parser := argparse.ArgumentParser())
    args = parser.parse_args(shlex.split(client.get(reverse("guide")).context["pipeline_line"])[2:])
    assert (args.server, args.suite, args.target) == ("http://testserver", suite.name, target.name)
    assert 'id="first-gate"' not in client.get(reverse("runs")).text


def test_questions_that_give_no_proposal_and_need_a_judge_still_get_to_a_gate(client, sign_in):
    sign_in("admin")
    suite = making.suite()
    making.case(suite, "polite", {"user": "Hello", "expect": [{"judge": "It is polite"}]})
    assistant = making.target("http://127.0.0.1:8001/v1")
    begin(client, suite, "questions")
    assert next_step(client).url == reverse("target_new") + "?use=model"
    model = Target.objects.create(name="Model", use=Target.Use.MODEL, settings=assistant.settings)
    assert next_step(client).url.startswith(reverse("suite", args=[suite.pk]))
    SuiteSettings.objects.update_or_create(suite=suite, defaults={"judge": model})
    assert next_step(client).key == "gate"


def test_a_colleague_goes_on_where_the_suite_stands_as_far_as_their_roles_allow(client, sign_in):
    sign_in("author")
    suite = making.suite()
    Case.objects.filter(pk=making.case(suite, "hello", HELLO).pk).update(origin=Case.Origin.IMPORTED)
    first_gate = client.get("/").context["first_gate"]
    assert (first_gate.way.key, first_gate.next.key) == ("questions", "connect")
    assert begin(client, suite, "questions").url.startswith(reverse("guide"))


def test_the_bar_keeps_to_its_suite_and_can_be_put_away(client, sign_in):
    sign_in("author")
    begin(client, suite := making.suite(), "questions")
    assert client.get(reverse("first_gate_bar"), {"shown": "import"}).status_code == 204
    assert "Import your questions" in client.get(reverse("first_gate_bar"), {"shown": "other"}).text
    assert 'id="first-gate"' not in client.get(reverse("runs"), {"suite": making.suite("Other").pk}).text
    assert 'id="first-gate"' in client.get(reverse("runs"), {"suite": suite.pk}).text
    client.post(reverse("first_gate_leave"))
    assert 'id="first-gate"' not in client.get(reverse("runs")).text


def test_the_overview_leaves_the_guide_out_while_a_first_gate_plays(client, sign_in):
    sign_in("admin")
    making.case(suite := making.suite(), "hello", HELLO)
    assert "first_gate" in client.get("/").context
    making.gate(suite, making.target("http://127.0.0.1:8001/v1"))
    page = client.get("/")
    assert (len(page.context["going"]), "first_gate" in page.context) == (1, False)
