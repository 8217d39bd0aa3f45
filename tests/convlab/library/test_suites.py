import pytest

from cases.models import Suite
from runs.models import SuiteSettings, Target
from tests.support import making
from tests.support.library import asking, change_term, edit_draft, fresh
from tests.support.open_form import OpenForm

SETTINGS = {"name": "Pump support", "language": "en", "judge": "", "small_talk": ""}


@pytest.fixture
def suite(db, sign_in):
    sign_in("author")
    return making.suite()


def term_form(client, suite, old, /, **fields):
    """The address of a term's page, and what its form would send."""
    url = f"/suites/{suite.pk}/terms/{suite.terms.get(name=old).pk}/"
    context = client.get(url).context
    return url, {field.name: field.value() or "" for field in context["form"]} | {
        "based_on": OpenForm(client, url).fields["based_on"],
        **fields,
    }


def test_settings_store_the_judge_the_reference_and_small_talk(client, suite):
    judge = making.target("http://127.0.0.1:9/v1", "Judge")
    Target.objects.update(use="model")
    typed = {"judge": judge.pk, "reference": "One\r\nTwo", "small_talk": "Hi\r\n\r\n Thanks "}
    client.post(f"/suites/{suite.pk}/", SETTINGS | typed)
    assert SuiteSettings.of(suite).judge == judge
    assert (fresh(suite).reference, fresh(suite).small_talk) == ("One\nTwo", ["Hi", "Thanks"])
    client.post(f"/suites/{suite.pk}/", SETTINGS)
    assert (SuiteSettings.of(suite).judge, fresh(suite).small_talk) == (None, [])


def test_a_new_language_flags_frozen_cases_until_they_are_refrozen(client, suite):
    case, own = asking(suite, "a"), asking(suite, "b", language="en")
    client.post(f"/suites/{suite.pk}/", SETTINGS | {"language": "de"})
    assert (fresh(case).behind, fresh(own).behind) == (True, False)
    client.post(f"/suites/{suite.pk}/refreeze/")
    assert (fresh(case).behind, fresh(case).current.script["language"]) == (False, "de")


def test_an_archived_suite_can_be_found_and_brought_back(client, suite):
    client.post(f"/suites/{suite.pk}/archive/")
    assert f'href="/suites/{suite.pk}/"' in client.get("/cases/").text
    refused = client.post("/suites/new/", SETTINGS | {"description": "Typed with care"}).text
    assert "An archived suite has this name." in refused
    assert "Typed with care" in refused
    client.post(f"/suites/{suite.pk}/archive/", {"bring_back": ""})
    assert Suite.objects.active().get() == suite


def test_the_suite_switcher_opens_the_same_page_of_another_suite(client, suite):
    other = making.suite("Other")
    assert client.get(f"/suites/{suite.pk}/terms/?suite={other.pk}").url == f"/suites/{other.pk}/terms/"


def test_a_term_is_not_changed_before_its_frozen_cases_were_shown(client, suite):
    asking(suite, "a")
    url, data = term_form(client, suite, "Classic", signs="S-111")
    assert "Question a" in client.post(url, data).text
    assert "S-111" in client.post(url, data | {"step": "back"}).text
    assert "Question a" in client.get(f"{url}remove/").text
    assert suite.terms.get(name="Classic").signs == ["S-110", "S-120"]
    client.post(url, data | {"step": "keep"})
    assert suite.terms.get(name="Classic").signs == ["S-111"]
    client.post(f"{url}remove/")
    assert not suite.terms.filter(name="Classic").exists()


def test_saving_and_refreezing_leaves_cases_that_are_behind_for_another_reason(client, suite):
    shown, other = asking(suite, "a"), asking(suite, "b", {"about": "shaft seal"})
    change_term(suite, "shaft seal", also=("lip seal",))
    client.post(*term_form(client, suite, "Classic", name="Heritage", step="refreeze"))
    assert [(case.current.number, case.behind) for case in map(fresh, (shown, other))] == [
        (2, False),
        (1, True),
    ]


def test_two_people_on_one_term_do_not_overwrite_each_other_unawares(client, suite):
    url, data = term_form(client, suite, "Classic", also="mine")
    change_term(suite, "Classic", also=("theirs",))
    assert "changed this meanwhile" in client.post(url, data).text
    assert suite.terms.get(name="Classic").also == ["theirs"]


def test_a_group_typed_with_a_capital_is_the_same_group(client, suite):
    client.post(f"/suites/{suite.pk}/terms/new/", {"name": "Ultra", "group": "Variant"})
    assert suite.terms.get(name="Ultra").group == "variant"


def test_a_group_is_renamed_but_not_into_another(client, suite):
    url = f"/suites/{suite.pk}/terms/group/?group=variant"
    assert "already a group" in client.post(url, {"name": "seal"}).text
    client.post(url, {"name": "model"})
    assert suite.terms.filter(group="model").count() == 2


def test_a_viewer_reads_every_page_and_changes_nothing(client, suite, sign_in):
    case, term = asking(suite, "a"), suite.terms.first()
    edit_draft(case, title="New")
    sign_in()
    at, of = f"/suites/{suite.pk}/", f"/cases/{case.pk}/"
    for path in ("/cases/", "/cases/coverage/", at, f"{at}terms/", f"{of}history/", f"{of}comments/"):
        assert client.get(path).status_code == 200, path
    of_suite = ["", "archive/", "cases/", "questions/", "refreeze/", "coverage/start/"]
    of_suite += ["terms/new/", "terms/group/", f"terms/{term.pk}/", f"terms/{term.pk}/remove/"]
    of_case = ["refreeze/", "history/1/restore/", "comments/"]
    for path in ("/suites/new/", *(at + path for path in of_suite), *(of + path for path in of_case)):
        assert client.post(path).status_code == 403, path
