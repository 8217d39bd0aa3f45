import pytest

from cases.services.drafts import DraftConflict, save_draft
from cases.services.metadata import set_known_failure, set_tags
from cases.services.versions import CannotFreeze, freeze
from convlab.accounts.models import AuditEvent
from tests.support import making

pytestmark = pytest.mark.django_db

TURN = {"user": "Which seal?", "expect": [{"about": "Classic"}]}


@pytest.fixture
def suite():
    return making.suite()


def retitled(case, title):
    return case.draft_value().model_copy(update={"title": title})


def test_a_version_keeps_its_terms_and_its_script(suite):
    case = making.case(suite, "seal", TURN)
    suite.terms.filter(name="Classic").update(signs=["X-1"])
    case = save_draft(case, retitled(case, "New"), None, revision=1)
    second = freeze(case, None)
    first = case.versions.get(number=1)
    assert (first.value().title, first.value().terms[0].signs) == ("", ("S-110", "S-120"))
    assert (second.number, second.value().title, second.value().terms[0].signs) == (2, "New", ("X-1",))
    with pytest.raises(TypeError, match="never changes"):
        first.save()


def test_labels_and_a_second_freeze_make_no_version(suite):
    case = making.case(suite, "seal", TURN)
    set_tags(case, ["seals", "seals"])
    set_known_failure(case, "Being mended", None)
    assert freeze(case, None).number == 1
    assert list(AuditEvent.objects.order_by("id").values_list("action", flat=True)) == [
        "case.froze",
        "case.marked_known",
    ]


def test_a_no_typed_as_the_reason_excuses_nothing(suite):
    case = making.case(suite, "seal", TURN)
    set_known_failure(case, "n/a", None)
    assert suite.cases.get().known_failure == ""


def test_a_case_without_a_check_stays_a_draft(suite):
    with pytest.raises(CannotFreeze, match="check"):
        making.case(suite, "seal", {"user": "Hello", "sets": ["Classic"]})
    assert suite.cases.get().current is None


def test_a_mistyped_term_gets_a_suggestion(suite):
    with pytest.raises(CannotFreeze, match="Classic"):
        making.case(suite, "seal", {"user": "Hello", "expect": [{"about": "Clasic"}]})


def test_the_second_of_two_writers_gets_a_conflict(suite):
    case = making.case(suite, "seal", TURN, frozen=False)
    save_draft(case, retitled(case, "Theirs"), None, revision=1)
    with pytest.raises(DraftConflict) as conflict:
        save_draft(case, retitled(case, "Mine"), None, revision=1)
    assert conflict.value.theirs.title == "Theirs"
    with pytest.raises(DraftConflict):
        freeze(case, None, revision=1)


def test_an_id_that_is_taken_gets_a_number(suite):
    assert [making.case(suite, "seal", TURN).key for _ in range(3)] == ["seal", "seal-2", "seal-3"]
