import pytest
from django.test import Client

from cases import script
from cases.editor.merge import combine
from cases.services.metadata import set_archived
from tests.support import making
from tests.support.editing import EditorPage


@pytest.fixture
def both(opened):
    """Two pages on one draft. The second person has changed turn 1 and saved."""
    mine = opened("one", "two", always=[{"calls": {"name": "log", "with": {"level": "1"}}}])
    client = Client()
    client.force_login(
        making.person("author", username="colleague"), "django.contrib.auth.backends.ModelBackend"
    )
    theirs = EditorPage(client, mine.case)
    return mine, theirs.do(typed={f"{theirs.turn(1)}-user": "theirs"})


def said(page):
    return [turn["user"] for turn in page.saved["turns"]]


def resolve(page, way):
    return page.do(way, value=page.session.case.revision)


def test_the_second_writer_gets_both_texts_and_overwrites_nothing(both):
    mine, _theirs = both
    mine.do(typed={f"{mine.turn(1)}-user": "mine"}).do("add", value="more").do("freeze", answers={})
    assert said(mine) == ["theirs", "two"]
    assert not mine.case.current
    assert "colleague has changed this draft" in mine.html
    assert "<del>one</del><ins>theirs</ins>" in mine.html
    assert [view.turn.user for view in mine.panel.turns] == ["mine", "two", "more"]
    assert not mine.panel.conflict.can_combine


@pytest.mark.parametrize(
    ("way", "result"),
    [
        ("keep_mine", ["one", "mine"]),
        ("take_theirs", ["theirs", "two"]),
        ("combine", ["theirs", "mine"]),
        ("keep_both", ["theirs", "two"]),
    ],
)
def test_each_way_out_ends_the_conflict(both, suite, way, result):
    mine, _theirs = both
    resolve(mine.do(typed={f"{mine.turn(2)}-user": "mine"}), way)
    assert not mine.panel.conflict
    assert said(mine) == [view.turn.user for view in mine.panel.turns] == result
    copies = [case.draft["turns"][1]["user"] for case in suite.cases.exclude(pk=mine.case.pk)]
    assert copies == (["mine"] if way == "keep_both" else [])


def test_keeping_mine_does_not_overwrite_a_change_that_was_never_shown(both):
    mine, theirs = both
    mine.do(typed={"title": "Mine"})
    theirs.do("add", value="newer")
    assert resolve(mine, "keep_mine").panel.conflict
    assert said(mine) == ["theirs", "two", "newer"]


def test_a_request_whose_answer_was_lost_can_be_repeated(opened):
    page = opened("one")
    page.post("add", value="two")
    assert not page.do("add", value="two").panel.conflict
    assert said(page) == ["one", "two"]


def test_typing_in_a_case_that_was_archived_meanwhile_is_kept_until_it_is_back(opened):
    page = opened("one")
    set_archived(page.case, True, None)
    assert "archived meanwhile" in page.do(typed={"title": "Kept"}).html
    assert "title" not in page.saved
    set_archived(page.case, False, None)
    assert page.do().saved["title"] == "Kept"


@pytest.mark.parametrize(
    ("mine", "theirs", "combined"),
    [
        ("abcd", "Abc", "Abcd"),
        ("bc", "abC", "bC"),
        ("aXc", "aXcd", "aXcd"),
        ("aXc", "aYc", None),
        ("ac", "aYc", None),
        ("abcX", "abcY", None),
        ("bca", "Abc", None),
    ],
)
def test_only_changes_to_different_turns_are_combined(mine, theirs, combined):
    def case(letters):
        return script.Case(id="c", turns=[{"user": letter} for letter in letters])

    assert combine(case("abc"), case(mine), case(theirs)) == (combined and case(combined))
