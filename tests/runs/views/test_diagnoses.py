import re

import pytest
from django.urls import reverse

from cases.models import Case
from cases.services.drafts import create_case, save_draft
from review.models import Promotion
from runs.models import Conversation, Diagnosis, Run
from runs.services.diagnoses.start_diagnosis import diagnose_run, purge_diagnoses
from tests.support import making
from tests.support.planted import make_case, stored_shop

pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture
def failed(chat_server):
    suite, _, target, _ = stored_shop(chat_server, make_case(chat=2), guesses=True)
    run = making.gate(suite, target)
    making.play_waiting(run)
    return run.conversations.get()


@pytest.fixture
def promotion(chat_server):
    """A reviewer's rambling draft, its target, and the addresses of its panel and of the panel's form."""
    suite, _, target, _ = stored_shop(chat_server, make_case(), guesses=True)
    candidate = Conversation.objects.create(suite=suite, source="imported", state="done")
    script = make_case(chat=4).model_copy(update={"terms": None, "language": None})
    draft = create_case(suite, script, None, Case.Origin.ESCALATION)
    Promotion.objects.create(conversation=candidate, case=draft, turn=7, by=making.person("reviewer"))
    query = f"?conversation={candidate.pk}&asked=shortest"
    return (
        draft,
        target,
        *(reverse(name, args=[draft.pk]) + query for name in ("draft_diagnosis", "draft_diagnose")),
    )


def test_a_viewer_reads_a_diagnosis_but_starts_and_saves_nothing(client, sign_in, failed):
    sign_in()
    assert "Find the cause" not in client.get(reverse("conversation_diagnosis", args=[failed.pk])).text
    trial = diagnose_run(failed.run, None, cap=500)
    pk = trial.diagnoses.get().pk
    for route, argument in [
        ("conversation_diagnose", failed.pk),
        ("run_diagnose", failed.run_id),
        ("diagnoses_cancel", trial.pk),
        ("diagnosis_shorten", pk),
        ("diagnosis_save", pk),
        ("draft_diagnose", failed.run_case.case_id),
        ("distance_measure", failed.run_case.case_id),
    ]:
        assert client.post(reverse(route, args=[argument]), {"cap": 100}).status_code == 403
    making.play_waiting()
    assert "misses what the user refers to" in client.get(reverse("diagnosis", args=[pk])).text


def test_a_run_shows_the_cost_first_and_the_causes_afterwards(client, sign_in, failed):
    sign_in("reviewer")
    panel = reverse("run_diagnosis", args=[failed.run_id])
    assert "at most 93 calls" in client.get(panel).text
    assert not Diagnosis.objects.exists()
    going = client.post(reverse("run_diagnose", args=[failed.run_id]), {"cap": 93}).text
    assert "every 1s" in going
    making.play_waiting()
    done = client.get(panel).text
    assert "Lost reference" in done
    assert "every 1s" not in done
    listed = reverse("diagnoses", args=[failed.run_id])
    assert "passes once it is spelled out" in client.get(listed, {"cause": "reference"}).text
    assert "passes once it is spelled out" not in client.get(listed, {"cause": "history"}).text


def test_a_refused_cap_is_kept_and_a_double_click_starts_one_trial(client, sign_in, failed):
    sign_in("author")
    url = reverse("conversation_diagnose", args=[failed.pk])
    refused = client.post(url, {"cap": "-7"}).text
    assert 'value="-7"' in refused
    assert "greater than or equal to 1" in refused
    assert len({client.post(url, {"cap": 100})["HX-Redirect"] for _ in range(2)}) == 1


def test_cancelling_stops_a_diagnosis_but_no_other_run(client, sign_in, failed):
    sign_in("author")
    trial = diagnose_run(failed.run, None, cap=500)
    assert client.post(reverse("diagnoses_cancel", args=[failed.run_id])).status_code == 404
    assert "was cancelled" in client.post(reverse("diagnoses_cancel", args=[trial.pk]), follow=True).text
    assert Run.objects.get(pk=trial.pk).finished_at


def test_the_shortest_version_of_a_gates_failure_is_saved_as_a_new_draft(client, sign_in, failed):
    sign_in("author")
    why = diagnose_run(failed.run, None, cap=500).diagnoses.get()
    making.play_waiting()
    shortest = client.post(reverse("diagnosis_shorten", args=[why.pk]), {"cap": 1000}).url
    making.play_waiting()
    assert shortest in client.get(why.get_absolute_url()).text
    assert "Save as a draft" in client.get(shortest).text
    client.post(f"{shortest}save/")
    assert dict(Case.objects.values_list("key", "turn_count")) == {"parts": 5, "parts-short": 3}


def test_a_purged_diagnosis_keeps_its_cause_and_shows_no_text(client, sign_in, failed):
    sign_in("author")
    trial = diagnose_run(failed.run, None, cap=500)
    making.play_waiting()
    purge_diagnoses([failed.pk])
    page = client.get(trial.diagnoses.get().get_absolute_url()).text
    assert "Lost reference" in page
    assert "And the other one?" not in page


def test_a_reviewer_shortens_the_draft_of_a_real_conversation_in_place(client, sign_in, promotion):
    draft, target, panel, form = promotion
    sign_in("reviewer")
    assert 'name="target"' in client.get(panel).text
    client.post(form, {"cap": 1000, "target": target.pk})
    making.play_waiting()
    assert "With 3 of its 7 turns" in client.get(panel).text
    client.post(reverse("diagnosis_save", args=[Diagnosis.objects.get().pk]))
    draft.refresh_from_db()
    assert draft.draft["turns"] == make_case().dump()["turns"]


def test_a_draft_that_has_changed_since_is_not_overwritten(client, sign_in, promotion):
    draft, target, _, form = promotion
    sign_in("reviewer")
    client.post(form, {"cap": 1000, "target": target.pk})
    making.play_waiting()
    save_draft(draft, make_case(chat=5), None, revision=draft.revision)
    page = client.post(reverse("diagnosis_save", args=[Diagnosis.objects.get().pk]), follow=True)
    assert "The draft has changed since" in page.text
    assert Case.objects.get(pk=draft.pk).turn_count == 8


def test_a_draft_without_checks_is_told_what_it_needs(client, sign_in, promotion):
    draft, target, panel, form = promotion
    sign_in("reviewer")
    value = draft.draft_value()
    save_draft(draft, value.model_copy(update={"turns": value.turns[:2]}), None, revision=draft.revision)
    assert 'role="alert"' in client.get(panel).text
    assert 'role="alert"' in client.post(form, {"cap": 100, "target": target.pk}).text
    assert not Diagnosis.objects.exists()


def test_a_case_without_a_constraint_has_no_distance_to_measure(client, sign_in):
    case = making.case(making.suite(), "hello", {"user": "Hello", "expect": [{"mentions": "Hi"}]})
    sign_in("author")
    page = client.post(reverse("distance_measure", args=[case.pk]), follow=True).text
    assert "needs a turn that sets a constraint" in page


def test_measuring_from_a_conversation_preselects_its_assistant(
    client, sign_in, transactional_db, chat_server
):
    sign_in("author")
    suite, _, target, _ = stored_shop(chat_server, make_case())
    making.target("http://127.0.0.1:1/v1", "A first one")
    run = making.gate(suite, target)
    making.play_waiting()
    panel = client.get(reverse("conversation_diagnosis", args=[run.conversations.get().pk])).text
    link = re.search(r'href="([^"]*distance[^"]*)"', panel)[1]
    assert f'<option value="{target.pk}" selected>' in client.get(link).text


def test_a_diagnosis_asks_before_side_effects(client, sign_in, failed):
    sign_in("author")
    target = failed.run.target
    target.settings["side_effects"] = True  # Marked only after the run.
    target.save()
    start = reverse("conversation_diagnose", args=[failed.pk])
    page = client.post(start, {"cap": 100}).text
    assert ("Allow side effects to start" in page, 'name="allow_side_effects"' in page) == (True, True)
    assert not Diagnosis.objects.exists()
    client.post(start, {"cap": 100, "allow_side_effects": "on"})
    assert Diagnosis.objects.count() == 1


def test_the_shortest_version_of_a_candidate_is_promoted_and_no_copy_is_offered(client, sign_in, failed):
    sign_in("reviewer")
    Conversation.objects.filter(pk=failed.pk).update(review_reason="probe")
    why = diagnose_run(failed.run, None, cap=500).diagnoses.get()
    making.play_waiting()
    shortest = client.post(reverse("diagnosis_shorten", args=[why.pk]), {"cap": 1000}).url
    making.play_waiting()
    action = re.search(r'action="([^"]*/shortest/[^"]*)"', client.get(shortest).text)[1]

    assert client.post(action).url == reverse("promotion", args=[failed.pk])

    promoted = Promotion.objects.get(conversation=failed)
    turns = promoted.case.draft_value().turns
    assert (len(turns), promoted.turn, failed.decision.fault) == (3, 5, "reference")
    assert turns[-1].examples.wrong == (failed.played_turns()[-1].reply.text,)
    assert turns[-1].expect == failed.case_value().turns[-1].expect
    assert "Go on with the draft" in client.get(shortest).text
    assert "already decided" in client.post(action, follow=True).text
