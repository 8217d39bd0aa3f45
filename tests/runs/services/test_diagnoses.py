import pytest

from cases.models import Case
from cases.services.drafts import create_case
from cases.services.versions import freeze
from runs import reasons
from runs.engine.diagnosis import reasons as sentences
from runs.models import Conversation, Run, TargetSnapshot
from runs.services.diagnoses import plans
from runs.services.diagnoses.offered_drafts import save_offer
from runs.services.diagnoses.results import causes_of, findings_of
from runs.services.diagnoses.start_diagnosis import diagnose_run, purge_diagnoses, start
from runs.services.finish_run import stop_run
from runs.services.start_run import CannotStart
from runs.worker.in_process import play_in_process
from runs.worker.run_context import Keys
from tests.support import making
from tests.support.planted import make_case, stored_shop

pytestmark = pytest.mark.usefixtures("transactional_db")


def played_gate(suite, target, **fields):
    run = making.gate(suite, target, **fields)
    making.play_waiting(run)
    return run


def test_the_workers_diagnose_a_run_without_changing_it(chat_server):
    suite, _, target, server = stored_shop(chat_server, make_case(), guesses=True, window=2)
    far = make_case(chat=3, refers=False).model_copy(update={"id": "far"})
    freeze(create_case(suite, far, None), None)
    run = played_gate(suite, target, repeats=2)
    before, asked = list(run.conversations.values()), len(server.requests)
    cost = plans.for_run(run).greatest_cost

    trial = diagnose_run(run, None, cap=1000)
    assert diagnose_run(run, None, cap=1000) == trial
    making.play_waiting(run, trial)

    assert causes_of(run) == {"reference": 2, "constraint": 2}
    assert trial.finished_at
    assert trial.diagnoses.count() == 2  # Repeats share one.
    assert len(server.requests) - asked == sum(diagnosis.spent for diagnosis in trial.diagnoses.all()) <= cost
    assert (run.verdict, list(run.conversations.values())) == ("fail", before)
    assert diagnose_run(run, None, cap=1000) is None


def test_the_cap_holds_and_what_it_cut_off_can_be_tried_again(chat_server):
    suite, _, target, server = stored_shop(chat_server, make_case(), guesses=True)
    run = played_gate(suite, target)
    diagnose_run(run, None, cap=16)
    making.play_waiting()
    assert [finding.reason for finding in findings_of(run).values()] == [sentences.capped()]
    assert len(server.requests) - 3 == 15

    diagnose_run(run, None, cap=100)
    making.play_waiting()
    assert causes_of(run) == {"reference": 1}


@pytest.mark.parametrize(("side_effects", "calls"), [(False, 27), (True, 72)])
def test_only_a_stateless_assistant_is_spared_the_earlier_turns(chat_server, side_effects, calls):
    suite, _, target, server = stored_shop(chat_server, make_case(chat=4, refers=False), window=1)
    target.settings |= {"side_effects": side_effects}
    target.save()
    run = played_gate(suite, target)
    trial = diagnose_run(run, None, cap=100, allow_side_effects=True)
    making.play_waiting(trial)
    assert causes_of(run) == {"constraint": 1}
    assert (len(server.requests) - 6, trial.tokens_in) == (calls, 10 * calls)
    assert [len(row.played_turns()) for row in trial.conversations.all()] == [6] * 12


def test_a_cancelled_diagnosis_says_so_and_orders_nothing_more(chat_server):
    suite, _, target, server = stored_shop(chat_server, make_case(), guesses=True)
    run = played_gate(suite, target)
    trial = diagnose_run(run, None, cap=100)
    stop_run(trial.pk, reasons.CANCELLED())
    making.play_waiting(trial)
    [finding] = findings_of(run).values()
    assert (finding.cause, finding.reason, len(server.requests)) == ("unknown", reasons.CANCELLED(), 3)
    assert trial.finished_at


def test_a_run_with_its_own_address_is_diagnosed_by_its_command_alone(chat_server):
    suite, _, target, _ = stored_shop(chat_server, make_case(), guesses=True)
    run = making.gate(suite, TargetSnapshot.of("ad hoc", target.settings_value()), here=True)
    play_in_process(run, Keys(), concurrency=4)
    with pytest.raises(CannotStart, match="cannot reach"):
        diagnose_run(run, None, cap=100)
    play_in_process(diagnose_run(run, None, cap=100, here=True), Keys(), concurrency=4)
    assert causes_of(run) == {"reference": 1}


def test_experiments_use_the_settings_that_the_run_had(chat_server):
    suite, _, target, server = stored_shop(chat_server, make_case(), guesses=True)
    run = played_gate(suite, target)
    target.settings["model"] = "newer"
    target.save()
    diagnose_run(Run.objects.get(pk=run.pk), None, cap=100)
    making.play_waiting()
    assert {body["model"] for body in server.requests} == {"test"}


def test_a_wrong_fact_is_saved_once_as_a_single_question_that_fails(chat_server):
    suite, _, target, _ = stored_shop(chat_server, make_case(), wrong_fact=True)
    trial = diagnose_run(played_gate(suite, target), None, cap=100)
    making.play_waiting()
    author = making.person("author")
    question = save_offer(trial.diagnoses.get(), author)
    assert save_offer(trial.diagnoses.get(), author) == question
    assert (question.kind, question.origin, question.current) == ("question", Case.Origin.DIAGNOSIS, None)
    assert "terms" not in question.draft
    freeze(question, author)
    assert played_gate(suite, target, only=[question.key]).verdict == "fail"


def test_what_breaks_a_constraint_goes_to_the_review_queue(chat_server):
    suite, case, target, _ = stored_shop(chat_server, make_case(), window=3, gullible=True)
    suite.small_talk = ["Lovely weather."]
    suite.save()
    trial = start(plans.for_distance(Case.objects.get(pk=case.pk), 8), None, 1000, target)
    making.play_waiting()
    assert str(trial.diagnoses.get().finding_value().reason) == "Holds for 3 turns, lost at 4."
    far, distracted = Conversation.objects.filter(review_reason="probe").order_by("id")
    assert [turn.user for turn in far.played_turns()[1:-1]] == ["Lovely weather."] * 3
    assert (far.suspected_turn, distracted.played_turns()[1].user) == (
        5,
        "By the way, my neighbour has Nova.",
    )

    start(plans.for_conversation(far), None, 1000)
    making.play_waiting()
    assert far.diagnoses.get().cause == "constraint"


def test_forgetting_blanks_the_subject_and_names_the_experiments(chat_server):
    suite, _, target, _ = stored_shop(chat_server, make_case(), guesses=True)
    run = played_gate(suite, target)
    trial = diagnose_run(run, None, cap=100)
    experiments = purge_diagnoses([run.conversations.get().pk])
    assert experiments == set(trial.conversations.values_list("id", flat=True)) != set()
    assert "other one" not in str(list(trial.diagnoses.values()))
    assert Run.objects.get(pk=trial.pk).finished_at
