import pytest
from django.test import Client

from cases.models import Version
from cases.services.metadata import set_archived
from tests.support import making
from tests.support.editing import EditorPage
from tests.support.open_form import OpenForm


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


def shown(page):
    return [view.turn.user for view in page.panel.turns]


def choose(page, way):
    return page.do(way, value=page.panel.clashes[0].key)


def asked_about(page):
    return {"asked_about": page.session.case.revision}


def test_changes_that_do_not_touch_are_merged_and_the_page_keeps_its_boxes(both):
    mine, theirs = both
    theirs.do("insert", theirs.turn(1)).do("mention", theirs.turn(3), "seal")
    name = mine.turn(2)
    mine.do("right", name, typed={f"{name}-user": "mine"})
    assert said(mine) == shown(mine) == ["theirs", "", "mine"]
    assert mine.saved["turns"][2]["expect"] == [{"mentions": "seal"}]
    assert (mine.turn(3), mine.view(3).turn.right) == (name, [""])
    assert "colleague has changed this draft" in mine.html


def test_the_second_writer_gets_both_texts_and_overwrites_nothing(both):
    mine, _theirs = both
    mine.do(typed={f"{mine.turn(1)}-user": "mine"}).do("add", value="more").do("freeze", answers={})
    assert said(mine) == ["theirs", "two"]
    assert not mine.case.current
    assert "colleague has changed this draft" in mine.html
    assert "<del>one</del><ins>theirs</ins>" in mine.html
    assert shown(mine) == ["mine", "two", "more"]


@pytest.mark.parametrize(
    ("ways", "result"),
    [
        (["keep_mine", "take_theirs"], ["mine", "second", "their last"]),
        (["take_theirs", "keep_both"], ["theirs", "second", "their last", "my last"]),
        (["save_copy"], ["theirs", "two", "their last"]),
    ],
)
def test_each_clash_has_a_choice_of_its_own_and_all_else_is_kept(both, suite, ways, result):
    mine, theirs = both
    theirs.do("add", value="their last", typed={"goal": "Their goal"})
    mine.do("add", value="my last", typed={f"{mine.turn(1)}-user": "mine", f"{mine.turn(2)}-user": "second"})
    assert [clash.allows_both for clash in mine.panel.clashes] == [False, True]
    for way in ways:
        choose(mine, way)
    assert not mine.panel.clashes
    assert said(mine) == shown(mine) == result
    assert mine.saved["goal"] == "Their goal"
    copies = [case.draft["turns"][0]["user"] for case in suite.cases.exclude(pk=mine.case.pk)]
    assert copies == (["mine"] if ways == ["save_copy"] else [])


def test_keeping_mine_does_not_overwrite_a_change_that_was_never_shown(both):
    mine, theirs = both
    mine.do(typed={f"{mine.turn(1)}-user": "mine"})
    theirs.do(typed={f"{theirs.turn(1)}-user": "newer"})
    assert choose(mine, "keep_mine").panel.clashes
    assert said(mine) == ["newer", "two"]


def test_undo_after_taking_theirs_brings_back_the_choice(both):
    mine, _theirs = both
    choose(mine.do(typed={f"{mine.turn(1)}-user": "mine"}), "take_theirs")
    assert mine.do("undo", value=mine.panel.undo).panel.clashes
    assert (said(mine), shown(mine)) == (["theirs", "two"], ["mine", "two"])


def test_undo_takes_back_nothing_that_was_merged_in_since(both):
    mine, theirs = both
    undo = mine.do("delete", mine.turn(2)).panel.undo
    theirs.do(typed={"title": "Theirs"})
    mine.do().do("undo", value=undo)
    assert (said(mine), mine.saved["title"]) == (["theirs", "two"], "Theirs")
    assert mine.saved["always"] == [{"calls": {"name": "log", "with": {"level": "1"}}}]


def test_freezing_shows_a_newer_draft_first(both):
    mine, theirs = both
    assert "<ins>theirs</ins>" in mine.do("freeze", answers={}).html
    seen = asked_about(mine)
    theirs.do("add", value="newer")
    assert "<ins>newer</ins>" in mine.do("freeze", answers=seen).html
    assert not Version.objects.exists()
    mine.do("freeze", answers=asked_about(mine))
    assert Version.objects.get().written["turns"][-1] == {"user": "newer"}


def test_tags_are_merged_and_a_known_failures_reason_is_not_overwritten(both):
    mine, theirs = both
    tags, known = (
        OpenForm(None, "", html=mine.do(dialog).html).fields for dialog in ("tags", "known_failure")
    )
    theirs.do("tags", answers={"tags": "theirs"}).do("known_failure", answers={"why": "Their reason"})
    mine.do("tags", answers=tags | {"tags": "mine"}).do("known_failure", answers=known | {"why": "Mine"})
    assert [tag.name for tag in mine.case.tags.all()] == ["mine", "theirs"]
    assert mine.session.dialog
    assert mine.session.case.known_failure == "Their reason"


def test_a_request_whose_answer_was_lost_can_be_repeated(opened):
    page = opened("one")
    page.post("add", value="two")
    assert not page.do("add", value="two").panel.clashes
    assert said(page) == ["one", "two"]


def test_typing_in_a_case_that_was_archived_meanwhile_is_kept_until_it_is_back(opened):
    page = opened("one")
    set_archived(page.case, True, None)
    assert "archived meanwhile" in page.do(typed={"title": "Kept"}).html
    assert "title" not in page.saved
    set_archived(page.case, False, None)
    assert page.do().saved["title"] == "Kept"
