"""An archived suite is changed by no route but the purge."""

from django.apps import apps
from django.core.serializers import serialize
from django.utils import timezone

from cases.models import Case, Suite
from review.models import Decision, Promotion
from runs.models import SuiteSettings
from tests.support.editing import EditorPage
from tests.support.routes import ROUTES, undone, url_of
from tests.support.world import build, signed_in

# Enough for most routes to act. The test names those that did, so that it cannot pass by sending rubbish.
SENT = {
    **dict.fromkeys(["name", "text", "comment-text", "why", "goal", "description"], "Changed"),
    "language": "de",
    "max_turns": 3,
    "archived": "1",
    "do": "tag",
    "all": "1",
    "step": "keep",
    "outcome": "assistant_right",
    "starter": "question",
    "cell": "knowledge:Nova",
}
ACTING = """suite term_new term term_group term_remove suite_refreeze case_refreeze case_restore
case_new case_archive
cases_bulk quick_entry coverage_start case_comments comment_remove conversation_known scenario scenario_new
scenario_archive scenario_from_case persona persona_new persona_archive candidate_decide run_pin"""


def contents():
    models = [*apps.get_app_config("cases").get_models(), SuiteSettings, Decision, Promotion]
    return [serialize("json", model.objects.order_by("pk")) for model in models]


def test_no_route_changes_an_archived_suite(transactional_db, chat_server):
    world = build(chat_server)
    client = signed_in(world.admin)
    editor = EditorPage(client, world.case).do(typed={"title": "Not frozen"})
    world.suite.terms.filter(name="Nova").update(also=["newer"])
    Case.objects.filter(pk=world.case.pk).update(behind=True)

    def changing(names):
        before = contents()
        for name in names:
            with undone():
                client.post(url_of(name, world), SENT | {"revision": editor.session.revision})
                if contents() != before:
                    yield name

    assert set(changing(ACTING.split())) == set(ACTING.split())
    Suite.objects.filter(pk=world.suite.pk).update(archived_at=timezone.now())
    # The first two make a suite of their own, and the others would change the test's session.
    left_out = {"suite_new", "guide_add_language", "sign_out", "set_language"}
    assert [*changing(ROUTES.keys() - left_out)] == ["purge"]
    assert "This suite is archived</h1>" in client.post(url_of("suite", world), SENT).text

    assert "is archived" in editor.do(typed={"title": "Kept"}).html
    assert editor.saved["title"] == "Not frozen"
    client.post(url_of("suite_archive", world), {"bring_back": ""})
    assert editor.do().saved["title"] == "Kept"
