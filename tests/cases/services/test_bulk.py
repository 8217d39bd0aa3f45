import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.services import bulk
from cases.services.move_cases import move
from convlab.accounts.models import AuditEvent
from tests.support import making
from tests.support.library import asking, change_term, edit_draft, fresh


@pytest.fixture
def empty(db):
    return making.suite("Empty", terms=[])


def test_freezing_many_freezes_what_it_can_and_says_why_not_the_rest(suite):
    ready, frozen = asking(suite, "ready", frozen=False), asking(suite, "frozen")
    idle = making.case(suite, "idle", {"user": "Hello"}, frozen=False)
    turn = {"user": "Hi", "expect": [{"min_words": 1}], "examples": {"wrong": ["No idea"]}}
    lax = making.case(suite, "lax", turn, frozen=False)
    author = making.person("author")
    tally = bulk.freeze_drafts(suite, [ready.pk, frozen.pk, idle.pk, lax.pk], author, "Release 3")
    assert (tally.done, tally.unchanged) == (1, 1)
    assert "no check" in tally.refused[0].why
    assert "accept a wrong example" in tally.refused[1].why
    assert (fresh(ready).current.note, fresh(ready).current.author) == ("Release 3", author)
    assert AuditEvent.objects.filter(action="case.froze", actor=author).count() == 1


def test_new_cases_get_distinct_ids_from_their_titles_when_frozen_together(suite):
    cases = [asking(suite, "untitled", title="Seals", frozen=False) for _ in range(2)]
    bulk.freeze_drafts(suite, [case.pk for case in cases], None)
    assert [(case.key, case.current.script["id"], case.changed) for case in map(fresh, cases)] == [
        ("seals", "seals", False),
        ("seals-2", "seals-2", False),
    ]


@pytest.mark.parametrize(
    "act",
    [
        lambda suite, ids: bulk.freeze_drafts(suite, ids, None),
        lambda suite, ids: bulk.tag(ids, "smoke"),
        lambda suite, ids: bulk.archive(ids, True, None),
        lambda suite, ids: bulk.duplicate(suite, ids, None),
        lambda suite, ids: move(suite, ids, making.suite(f"To {len(ids)}"), None),
    ],
    ids=["freeze", "tag", "archive", "duplicate", "move"],
)
def test_more_cases_take_no_more_queries(suite, act):
    counts = []
    for size in (2, 12):
        ids = [asking(suite, f"{size}-{n}", tags=["a"], frozen=False).pk for n in range(size)]
        with CaptureQueriesContext(connection) as queries:
            act(suite, ids)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_duplicate_is_a_draft_with_the_tags_and_no_known_failure(suite):
    case = asking(suite, "a", title="Seals", tags=["smoke"], known_failure="Ticket 7")
    [copy] = bulk.duplicate(suite, [case.pk], None)
    assert (copy.title, copy.current, copy.known_failure) == ("Seals (copy)", None, "")
    assert copy.draft["turns"] == case.draft["turns"]
    assert [tag.name for tag in copy.tags.all()] == ["smoke"]


def test_a_moved_case_brings_its_terms_and_their_rivals(suite, empty):
    case = asking(suite, "a")
    assert move(suite, [case.pk], empty, None).terms_added == ["Classic", "Nova"]
    assert empty.term_values() == suite.term_values()[:2]
    assert (fresh(case).suite, fresh(case).behind) == (empty, False)


def test_terms_that_only_the_frozen_version_uses_move_too(suite, empty):
    case = asking(suite, "a")
    edit_draft(case, turns=asking(suite, "b", {"about": "shaft seal"}).draft_value().turns)
    move(suite, [case.pk], empty, None)
    assert empty.terms.count() == 4


def test_a_case_that_missed_a_rename_can_be_refrozen_after_a_move(suite, empty):
    case = asking(suite, "a")
    change_term(suite, "Classic", name="Heritage")
    move(suite, [case.pk], empty, None)
    assert bulk.refreeze(empty, [case.pk], None).done == 1


def test_a_move_that_would_lose_a_sign_or_take_an_id_is_refused_and_adds_no_term(suite):
    to = making.suite("Other", terms=[{"name": "Nova", "group": "variant"}])
    asking(to, "taken", {"mentions": "seal"})
    ids = [asking(suite, "a").pk, asking(suite, "taken", {"about": "shaft seal"}).pk]
    first, second = move(suite, ids, to, None).refused
    assert "“Nova”" in first.why
    assert "id “taken”" in second.why
    assert (to.terms.count(), suite.cases.count()) == (1, 2)


def test_a_move_flags_cases_that_gain_a_rival_on_either_side(suite):
    to = making.suite("Other", terms=[{"name": "Ultra", "group": "variant"}])
    theirs, ours = asking(to, "theirs", {"about": "Ultra"}), asking(suite, "ours")
    assert move(suite, [ours.pk], to, None).fell_behind == 2
    assert fresh(theirs).behind
