import pytest

from cases.services.versions import freeze
from tests.support import making
from tests.support.library import asking, change_term, edit_draft, fresh


@pytest.fixture
def case(db, sign_in):
    """With two versions."""
    made = asking(making.suite(), "a", title="Old title")
    edit_draft(made, title="New title")
    freeze(made, making.person("author", username="second-author"), "Clearer <now>")
    sign_in("author")
    return made


def restore(client, case, revision):
    return client.post(f"/cases/{case.pk}/history/1/restore/", {"revision": revision}, follow=True)


def test_history_shows_author_note_and_what_changed(client, case):
    page = client.get(f"/cases/{case.pk}/history/").text
    for expected in ("second-author", "Clearer &lt;now&gt;", "<del>Old</del><ins>New</ins> title"):
        assert expected in page


def test_the_last_version_on_a_page_is_compared_with_the_one_before_it(client, case):
    for number in range(3, 22):
        edit_draft(case, goal=f"Goal {number}")
        freeze(case, None)
    assert "<del>Old</del><ins>New</ins>" in client.get(f"/cases/{case.pk}/history/").text


def test_restoring_changes_the_draft_only_and_uses_todays_names(client, case):
    change_term(case.suite, "Classic", name="Heritage")
    restore(client, case, fresh(case).revision)
    case = fresh(case)
    assert (case.title, case.changed, case.current.number) == ("Old title", True, 2)
    assert case.draft["turns"][0]["expect"] == [{"about": "Heritage"}]


def test_restoring_does_not_overwrite_a_draft_that_was_edited_meanwhile(client, case):
    seen = case.revision
    edit_draft(case, title="Their work")
    assert "changed meanwhile" in restore(client, case, seen).text
    assert fresh(case).title == "Their work"


def test_a_case_that_is_behind_shows_what_refreezing_would_change(client, case):
    change_term(case.suite, "Nova", signs=("S-510", "S-520", "S-530"))
    assert "<ins>S-530</ins>" in client.get(f"/cases/{case.pk}/history/").text
    assert "Refroze 1 case." in client.post(f"/cases/{case.pk}/refreeze/", follow=True).text


def test_comments_stay_text_and_only_their_author_removes_them(client, case, sign_in):
    url = f"/cases/{case.pk}/comments/"
    assert "&lt;i&gt;Sure?" in client.post(url, {"comment-text": "<i>Sure?"}).text
    client.post(url, {"comment-text": "  "})
    comment = case.comments.get()
    sign_in("reviewer")
    assert client.post(f"/comments/{comment.pk}/remove/").status_code == 403
    client.force_login(comment.author, backend="django.contrib.auth.backends.ModelBackend")
    client.post(f"/comments/{comment.pk}/remove/")
    assert not case.comments.exists()
