"""What a purge takes out of the cases that it leaves."""

import pytest

from cases import script
from cases.models import Case
from cases.services.drafts import save_draft
from cases.services.metadata import set_known_failure
from cases.services.versions import freeze
from convlab.imports.bases import exported
from convlab.privacy.copies import cases_quoting
from convlab.privacy.purge import purge
from review.services import promotion
from runs.models import RunCase
from runs.services.diagnoses import plans
from runs.services.diagnoses.start_diagnosis import start
from tests.support import making, reviewing
from tests.support.columns import columns_holding

SAID = [("I am Jo Quillfeather and my cellar is under water. Which seal?", "Sorry, Jo. Take the seal S-520.")]
TURN = {"user": "Which seal?", "expect": [{"mentions": "S-120"}]}


@pytest.fixture
def real(db):
    return reviewing.escalation(making.suite(), SAID)


@pytest.fixture
def admin(db):
    return making.person("admin")


def promoted(real, by):
    """Frozen, and reworded so that it holds nothing of the customer."""
    case = promotion.promote(real.pk, by, 1, "knowledge").case
    case = save_draft(case, script.Case.model_validate({"id": "a", "turns": [TURN]}), by, revision=1)
    freeze(case, by)
    return case


def test_a_promoted_case_is_named_after_the_conversations_number(real, admin):
    assert promoted(real, admin).key == f"conversation-{real.pk}"


@pytest.mark.parametrize("with_case", [False, True])
def test_an_id_that_was_made_from_the_customers_words_goes(
    transactional_db, real, admin, chat_server, monkeypatch, with_case
):
    with monkeypatch.context() as as_released:
        as_released.setattr(promotion, "key_for", lambda pk: "i-am-jo-quillfeather")
        case = promoted(real, admin)
    run = making.gate(real.suite, making.target(chat_server(lambda body: "No idea").url))
    making.play_waiting()
    start(plans.for_run(run), admin, 100)
    making.play_waiting()
    exported(real.suite, admin, "yaml", drafts=True)

    purge(real, [case] if with_case else [], admin)

    assert columns_holding("quillfeather") == set()
    if not with_case:
        case.refresh_from_db()
        assert (case.key, case.changed, case.archived_at) == (f"conversation-{real.pk}", False, None)


@pytest.mark.parametrize(
    ("reason", "left"),
    [
        ("Ticket 88: “under water” is ignored", "Ticket 88: “[purged]” is ignored"),
        ("She wrote: My cellar is under water! Fix in May.", "She wrote: [purged]! Fix in May."),
        ("Fails for Quillfeather, who got S-520", "Fails for [purged], who got S-520"),
        ("The seal is wrong until the “new index” ships", "The seal is wrong until the “new index” ships"),
    ],
)
def test_a_known_failure_keeps_its_reason_without_the_quotes(real, admin, reason, left):
    case = promoted(real, admin)
    set_known_failure(case, reason, admin)
    making.gate(real.suite, making.target("http://127.0.0.1:1/v1"))
    exported(real.suite, admin, "yaml", drafts=True)

    purge(real, [], admin)

    assert Case.objects.get().known_failure == RunCase.objects.get().known_failure == left
    assert columns_holding("under water") | columns_holding("quillfeather") == set()


def test_in_the_reason_of_another_case_only_a_long_quote_counts(real, admin):
    other = making.case(making.suite("Other"), "other", TURN)
    set_known_failure(other, "Take the seal out. As in: I am Jo Quillfeather and my cellar", admin)
    purge(real, [], admin)
    assert Case.objects.get().known_failure == "Take the seal out. As in: [purged]"


def test_a_played_conversation_is_taken_out_of_its_cases_reason(transactional_db, chat_server):
    suite, admin = making.suite(), making.person("admin")
    case = making.case(suite, "one", TURN)
    run = making.gate(suite, making.target(chat_server(lambda body: "Ask Jo Quillfeather").url))
    making.play_waiting()
    set_known_failure(case, 'It says "Ask Jo Quillfeather"', admin)
    purge(run.conversations.get(), [], admin)
    assert Case.objects.get().known_failure == 'It says "[purged]"'


def test_a_case_that_was_derived_from_a_promoted_question_is_offered_with_it(real, admin):
    question = promoted(real, admin)
    derived = making.case(
        real.suite, "d", {"user": "Hi"}, TURN | {"user": "And?"}, derived_from=[question.key]
    )
    making.case(real.suite, "e", {"user": "Hi"}, TURN | {"user": "And?"}, derived_from=["another"])
    assert [choice.case for choice in cases_quoting(real)] == [question, derived]
