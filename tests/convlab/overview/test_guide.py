import pytest
from django.urls import reverse

from cases.models import Case, Suite
from cases.services.proposals import accept, open_proposals
from cases.services.versions import freeze
from convlab.demo.install import install
from convlab.demo.server import serve
from convlab.demo.tour import Score
from convlab.overview.views.guide import overview_guide
from review.services import promotion
from runs import reasons
from runs.models import Run
from runs.services.finish_run import stop_run
from tests.support import making

pytestmark = pytest.mark.django_db


@pytest.fixture
def demo(stand_ins):
    return install(stand_ins.url, "en").demo


def guide(client):
    return client.get(reverse("guide")).context["guide"]


def press(client):
    client.post(guide(client).next.url)
    making.play_waiting()


def promote(suite, *expect):
    turns = [{"user": "Classic, number of the shaft seal?"}, {"user": "And the other one?", "expect": expect}]
    Case.objects.filter(pk=making.case(suite, "found", *turns).pk).update(origin=Case.Origin.SIMULATED)


@pytest.mark.django_db(transaction=True)
def test_each_step_is_ticked_by_what_was_really_done(demo, client, sign_in):
    sign_in("admin")
    kept = ["seals-for-the-older-pump", "number-then-price", "shop-hours", "nova-inlet-torque"]
    demo.suite.cases.exclude(key__in=kept).update(archived_at=demo.suite.created_at)
    assert (guide(client).done, guide(client).next.key) == (0, "run")

    press(client)
    assert guide(client).tour.scores == {
        "conversation": [Score(1, 2), Score(2, 2)],
        "question": [Score(1, 2), Score(1, 2)],
    }
    assert guide(client).tour.example.get_absolute_url().endswith("#turn-3")
    assert guide(client).next.key == "explore"

    press(client)
    assert guide(client).next.key == "review"

    found = demo.suite.conversations.exclude(review_reason="").first()
    promotion.promote(found.pk, making.person("reviewer"), 1, "reference")
    step = guide(client).next
    assert (step.key, step.url) == ("promote", reverse("promotion", args=[found.pk]))

    promote(demo.suite, {"mentions": "S-120"})
    assert guide(client).next.key == "prove"

    press(client)
    assert guide(client).next.key == "derive"

    demo.suite.cases.filter(key__startswith="classic-shaft-").update(archived_at=None)
    constraint = next(case for case in open_proposals(demo.suite).proposals if "constraint" in case.tags)
    accepted = accept(demo.suite, constraint, None)
    assert guide(client).next.key == "derive"
    freeze(accepted, None)
    assert guide(client).next.key == "derived_run"

    press(client)
    assert "Of 2 questions answered rightly alone, 1 goes wrong" in client.get(reverse("guide")).text
    assert guide(client).next.key == "connect"

    making.target(demo.url, "Ours")
    assert guide(client).next is None


def test_a_double_click_starts_one_pair_of_runs_and_cancelled_runs_tick_nothing(demo, client, sign_in):
    sign_in("author")
    for _ in range(2):
        client.post(reverse("guide_run", args=[demo.pk]))
    progress = reverse("guide_progress", args=[demo.pk])
    assert client.get(progress).text.count("<progress") == Run.objects.count() == 2

    for run in Run.objects.all():
        stop_run(run.pk, reasons.CANCELLED())

    assert client.get(progress).headers["HX-Refresh"] == "true"
    assert guide(client).done == 0


def test_without_the_stand_ins_nothing_starts_and_the_page_says_why(client, sign_in):
    stopped = serve(delay=0)
    demo = install(stopped.url, "en").demo
    stopped.close()
    sign_in("author")
    assert "The stand-ins are not running" in client.get(reverse("guide")).text
    client.post(reverse("guide_run", args=[demo.pk]))
    assert not Run.objects.exists()


def test_an_archived_stand_in_stops_both_runs(demo, client, sign_in):
    demo.after.archived_at = demo.after.created_at
    demo.after.save()
    sign_in("author")
    page = client.post(reverse("guide_run", args=[demo.pk]), {"own_page": ""}, follow=True)
    assert "Sample assistant, after is archived" in page.text
    assert not Run.objects.exists()


def test_a_viewer_reads_the_guide_but_starts_nothing(demo, client, sign_in):
    sign_in()
    assert "Your roles do not allow this step" in client.get(reverse("guide")).text
    for route in ("guide_run", "guide_explore", "guide_add_language"):
        assert client.post(reverse(route, args=[demo.pk])).status_code == 403


def test_an_admin_adds_the_demo_in_the_other_language(demo, client, sign_in):
    sign_in("admin")
    url = reverse("guide_add_language", args=[demo.pk])
    assert guide(client).addable == ("de",)
    assert client.post(url, {"language": "fr"}).status_code == 404

    assert client.post(url, {"language": "de"}).url.endswith(f"suite={Suite.objects.get(language='de').pk}")
    assert guide(client).addable == ()


def test_the_overview_has_the_guide_only_for_a_demo_and_until_it_is_hidden(demo, client, sign_in):
    sign_in()
    request = client.get(reverse("guide")).wsgi_request
    assert overview_guide(request, demo.suite).next.key == "run"
    assert overview_guide(request, making.suite()) is None

    assert overview_guide(client.post(reverse("guide_hide")).wsgi_request, demo.suite) is None
    assert guide(client).tour


def test_other_pages_lead_back_to_a_guide_that_is_under_way(demo, client, sign_in):
    sign_in("author")
    client.get("/")
    assert "Back to the guide" in client.get(reverse("review")).text
    client.post(reverse("guide_hide"), follow=True)
    assert "Back to the guide" not in client.get(reverse("review")).text
