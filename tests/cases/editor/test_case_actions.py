import pytest
from django.urls import reverse

from cases.editor.starters import STARTERS
from cases.models import Case
from cases.services.freezing import blockers
from tests.support import making
from tests.support.editing import EditorPage

CHECKED = {"user": "Which seal?", "expect": [{"mentions": "S-120"}]}


def test_freezing_keeps_the_note_and_names_a_new_case_once(opened):
    page = opened(CHECKED).do("freeze", typed={"title": "Ältere Pumpe"}, answers={"note": "First"})
    assert "Frozen as version 1" in page.html
    page.do("freeze", typed={"title": "Renamed"}, answers={})
    assert page.saved["id"] == page.case.key == "ältere-pumpe"
    assert list(page.case.versions.order_by("number").values_list("note", "script__title")) == [
        ("First", "Ältere Pumpe"),
        ("", "Renamed"),
    ]


def test_a_refused_freeze_says_why_and_keeps_the_note(opened):
    page = opened("Hi", "").do("freeze", answers={"note": "My note"})
    assert "Turn 2: The user says nothing." in page.html
    assert "has no check" in page.html
    assert 'value="My note"' in page.html
    assert not page.case.versions.exists()


@pytest.mark.parametrize(
    ("check", "frozen"),
    [
        ({"mentions": "seal"}, False),
        ({"max_seconds": 5}, False),
        ({"mentions": "S-120"}, True),
        ({"judge": "It gives the right number"}, True),
    ],
)
def test_a_case_whose_rules_accept_a_wrong_example_is_not_frozen(opened, check, frozen):
    page = opened({"user": "Hi", "expect": [check], "examples": {"wrong": ["The seal is S-520."]}})
    page.do("freeze", answers={})
    assert page.case.versions.exists() == frozen
    assert ("accept a wrong example" in page.html) != frozen


def test_tags_and_the_known_failure_change_without_a_new_version(opened):
    page = opened(CHECKED, frozen=True).do("tags", answers={"tags": "seals\r\n seals\r\nurgent"})
    page.do("known_failure", answers={"why": "Mended in May"})
    page.case.refresh_from_db()
    assert [tag.name for tag in page.case.tags.all()] == ["seals", "urgent"]
    assert (page.case.known_failure, page.case.changed) == ("Mended in May", False)


def test_an_archived_case_is_read_only_until_it_is_brought_back(opened, client):
    case = opened(CHECKED).case
    client.post(reverse("case_archive", args=[case.pk]))
    assert not EditorPage(client, case).panel.editable
    client.post(reverse("case_archive", args=[case.pk]), {"bring_back": ""})
    assert EditorPage(client, case).panel.editable


@pytest.mark.parametrize("roles", [(), ("reviewer",)])
def test_others_than_authors_only_read_a_written_case(suite, client, sign_in, roles):
    sign_in(*roles)
    page = EditorPage(client, making.case(suite, "seal", CHECKED, frozen=False))
    assert "Must mention S-120" in page.html
    assert "data-do" not in page.html
    assert page.post(typed={"title": "Mine"}).status_code == 403
    assert client.post(reverse("case_new")).status_code == 403


@pytest.mark.parametrize("starter", [starter.key for starter in STARTERS if starter.needs_term])
def test_a_starter_uses_the_suites_terms_and_draws_no_warning(suite, client, sign_in, starter):
    sign_in("author")
    client.post(reverse("case_new"), {"starter": starter, "term": "Nova"})
    page = EditorPage(client, Case.objects.get())
    assert "Nova" in page.case.draft_value().turns[-1].expect[0].describe()
    assert not blockers(page.case)
    assert not [note for view in page.panel.turns for note in view.advice if not note.hint]


def test_a_starter_leaves_blanks_where_the_suite_has_no_terms(db, client, sign_in):
    making.suite(terms=[])
    sign_in("author")
    client.post(reverse("case_new"), {"starter": "changed_mind"})
    assert Case.objects.get().draft["turns"][0] == {"user": "I have the […]."}


def test_starting_twice_leaves_no_empty_draft_behind(suite, client, sign_in):
    sign_in("author")
    assert client.post(reverse("case_new")).url == client.post(reverse("case_new")).url
    EditorPage(client, Case.objects.get()).do("add", value="Hi")
    client.post(reverse("case_new"))
    assert Case.objects.count() == 2
