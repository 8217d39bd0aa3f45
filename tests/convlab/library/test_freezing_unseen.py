"""Freeze and Refreeze leave alone what has changed since their page was loaded."""

import pytest
from django.urls import reverse

from cases.models import Version
from cases.services.bulk import freeze_drafts
from cases.services.terms import TermChange, change_terms
from tests.support import making
from tests.support.editing import EditorPage
from tests.support.open_form import OpenForm
from tests.support.world import signed_in


@pytest.fixture
def suite(db, sign_in):
    sign_in("author")
    return making.suite()


def about(suite, term, **options):
    return making.case(suite, term, {"user": "Which?", "expect": [{"about": term}]}, **options)


def add_name(suite, name, other):
    old = suite.terms.get(name=name).value()
    change_terms(suite, TermChange.of_term(old, old.model_copy(update={"also": (*old.also, other)})), None)


def frozen():
    return sorted(f"{version.case.key} {version.number}" for version in Version.objects.all())


@pytest.mark.parametrize("listed", ["", "&page=9&q=nothing"])
def test_the_bulk_bar_does_not_freeze_a_newer_draft(client, suite, listed):
    edited, _other = about(suite, "Nova", frozen=False), about(suite, "Classic", frozen=False)
    seen = client.get(f"/cases/?suite={suite.pk}{listed}").context["seen"]
    EditorPage(signed_in(making.person("author", username="Kim")), edited).do(typed={"title": "Newer"})
    sent = {"do": "freeze", "all": "1", "seen": str(seen)}
    page = client.post(reverse("cases_bulk", args=[suite.pk]), sent, follow=True)
    assert frozen() == ["Classic 1"]
    assert "Kim has changed its draft meanwhile" in page.text
    OpenForm(client, "", "seen", page.text).send(do="freeze", case=edited.pk)
    assert frozen() == ["Classic 1", "Nova 1"]


@pytest.mark.parametrize("route", ["terms", "case_history", "term"])
def test_refreezing_takes_in_no_term_that_was_changed_unseen(client, suite, route):
    both = {"user": "Which?", "expect": [{"about": "Nova"}, {"about": "shaft seal"}]}
    touched, _other = making.case(suite, "both", both), about(suite, "Nova")
    if route == "term":
        form = OpenForm(client, reverse(route, args=[suite.pk, suite.terms.get(name="Nova").pk]))
        form = OpenForm(client, form.url, "seen", form.send(also="mine").html)
    else:
        add_name(suite, "Nova", "mine")
        form = OpenForm(client, reverse(route, args=[(suite if route == "terms" else touched).pk]), "seen")
    add_name(suite, "housing seal", "theirs")
    form.send(step="refreeze")
    assert frozen() == ["Nova 1", *["Nova 2"] * (route != "case_history"), "both 1"]
    assert "were changed meanwhile" in client.get(form.response.url).text


@pytest.mark.parametrize("in_bulk", [True, False])
def test_search_finds_the_id_that_the_first_freeze_gave(client, suite, in_bulk):
    turn = {"user": "Hello", "expect": [{"about": "Nova"}]}
    case = making.case(suite, "untitled", turn, title="Größe der Dichtung", frozen=False)
    if in_bulk:
        freeze_drafts(suite, [case.pk], None)
    else:
        EditorPage(client, case).do("freeze", answers={})
    assert [*client.get("/cases/", {"q": "GRÖẞE-der-dichtung"}).context["page"]] == [case]
