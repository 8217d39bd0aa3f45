"""Variables, sources and fields on their way through gates, trials, simulations, diagnoses and purges."""

import json
from functools import partial

import pytest
from django.test import Client
from django.urls import reverse

from cases.services.bulk import refreeze
from cases.services.export import case_file
from convlab.accounts import tokens
from convlab.privacy.purge import purge
from review.services.promotion import draft_of
from runs.models import Conversation, Run, Target, Turn
from runs.reports.stored import report_of
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.services.check_again import check_again
from runs.services.diagnoses.start_diagnosis import diagnose_run
from runs.services.start_run import CannotStart, start_rerun
from runs.targets.base import Secrets
from tests.support import making
from tests.support.chat import said
from tests.support.company import CLIENT_SECRET
from tests.support.editing import EditorPage
from tests.support.gate import case, run_gate, write_cases
from tests.support.open_form import OpenForm
from tests.support.simulator import says, simulator, stored_scenario
from tests.support.world import signed_in

AWKWARD = 'O\'Neil "&" Söhne/7'
ABOUT_THE_ORDER = {
    "user": "I am {{var.customer}}. Where is {{var.order}}? {{var.unknown}}",
    "expect": [{"mentions": "{{var.order}}"}, {"field": {"name": "handover", "is": "false"}}],
}


@pytest.fixture
def target(transactional_db, company):
    company.lifetime = 3600
    made = Target(name="Company", settings=company.settings(retries=0))
    made.set_secrets(Secrets(client_secret=CLIENT_SECRET))
    made.save()
    return made


@pytest.fixture
def suite(transactional_db):
    made = making.suite("Pumps")
    made.variables = {"customer": "C-17"}
    made.save()
    return made


@pytest.fixture
def gate(capsys, tmp_path):
    return partial(run_gate, capsys, tmp_path)


def played(run):
    making.play_waiting(run)
    return run


def customers(company):
    return sorted(visit.customer for visit in company.sessions.values())


def test_a_gate_on_files_fills_them_in_and_replays_only_the_same_values(gate, chat_server, tmp_path):
    server = chat_server(lambda body: f"{body['messages'][0]['content']}: {said(body)[-1]}")
    (prompt := tmp_path / "prompt.txt").write_text("Serve {{var.customer}}")
    cases = [
        case(
            "own",
            "Is {{var.price}} right?",
            expect=[{"matches": "Is {{var.price}}"}],
            variables={"customer": "C-1"},
        ),
        case("suites", "Hi", expect=[{"contains": "Serve {{var.customer}}"}]),
    ]
    path = write_cases(tmp_path / "a.yaml", *cases, variables={"price": "$1 (net)"})
    live = [path, "--base-url", server.url, "--model", "m", "--system-prompt", prompt]

    refused = gate(*live)
    assert (refused.code, server.requests) == (2, [])
    assert "needs the variable “customer”, which has no value in: suites." in refused.err
    assert gate(*live, "--var", "customer").code == 2

    passed = gate(*live, "--var", f"customer={AWKWARD}=")
    assert passed.code == 0
    assert passed.conversation(0)["turns"][0]["reply"] == "Serve C-1: Is $1 (net) right?"
    assert passed.conversation(1)["variables"] == {"customer": f"{AWKWARD}=", "price": "$1 (net)"}

    (earlier := tmp_path / "earlier.json").write_text(json.dumps(passed.report))
    assert gate(path, "--replay", earlier, "--var", f"customer={AWKWARD}=").code == 0
    assert gate(path, "--replay", earlier, "--var", "customer=C-2").verdicts == {
        "own": "pass",
        "suites": "error",
    }


def test_a_check_with_a_mistyped_name_does_not_pass_in_silence(gate, chat_server, tmp_path):
    leaks = case("a", expect=[{"avoids": "{{var.pasword}}"}], variables={"password": "hunter2"})
    server = chat_server(lambda body: "It is hunter2.")
    gated = gate(write_cases(tmp_path / "a.yaml", leaks), "--base-url", server.url, "--model", "m")
    assert "Nothing defines the variable “pasword”" in gated.out


def test_a_branch_is_chosen_by_the_filled_in_condition(suite, target, company):
    branch = {"when": [{"mentions": "{{var.order}}"}], "turns": [ABOUT_THE_ORDER]}
    making.case(suite, "a", {"user": "Hello", "branches": [branch]})
    run = played(making.gate(suite, target))
    assert (run.verdict, run.conversations.get().marks) == ("pass", "-p")


def test_a_stored_run_hands_each_case_its_own_and_shows_them(suite, target, company, client, sign_in):
    making.case(suite, "suites", ABOUT_THE_ORDER)
    making.case(suite, "own", ABOUT_THE_ORDER, variables={"customer": AWKWARD})
    run = played(making.gate(suite, target))
    assert (run.verdict, customers(company)) == ("pass", ["C-17", AWKWARD])
    for visit in company.sessions.values():
        assert visit.said == [f"I am {visit.customer}. Where is {visit.order}? {{{{var.unknown}}}}"]
    sign_in()
    page = client.get(run.conversations.get(run_case__case__key="suites").get_absolute_url()).text
    assert all(
        text in page for text in ("Played with", "tariff-basic", "Basic is billed monthly.", "handover")
    )
    assert played(check_again(run, None)).verdict == "pass"
    assert len(company.sessions) == 2


def test_a_runs_values_replace_only_the_suites_and_stay_for_what_follows(
    suite, target, company, gate, tmp_path
):
    wants_basic = {"user": "Tariff?", "expect": [{"mentions": "Basic"}, {"cites": "tariff-basic"}]}
    making.case(suite, "suites", wants_basic)
    making.case(suite, "own", wants_basic, variables={"customer": "C-17"})
    assert case_file(suite).cases[1].variables == {"customer": "C-17"}
    stored = ["--suite", "Pumps", "--target", "Company", "--var", "customer=C-42"]
    assert gate(*stored, "--var", "Customer=C-1").code == 2
    first = gate(*stored)
    assert first.verdicts == {"suites": "fail", "own": "pass"}
    assert first.conversation()["turns"][0]["retrieval"]["finding"] == "never_retrieved"
    assert "Played with customer = C-42" in first.out

    (earlier := tmp_path / "earlier.json").write_text(json.dumps(first.report))
    assert gate(*stored, "--replay", earlier).verdicts == first.verdicts
    assert len(company.sessions) == 2

    company.sessions.clear()
    run = Run.objects.get(pk=first.report["run"])
    assert "C-42" in signed_in(making.person()).get(run.get_absolute_url()).text
    assert played(start_rerun(run, None)).verdict == played(check_again(run, None)).verdict == "fail"
    played(diagnose_run(run, None, 20))
    assert len(company.sessions) > 1
    assert set(customers(company)) == {"C-42"}


def test_a_case_that_lacks_one_stops_the_start_on_the_page_and_in_the_api(target, company, client, sign_in):
    suite = making.suite("Pumps")
    draft = making.case(suite, "bare", ABOUT_THE_ORDER)
    sign_in("author")
    api = Client(headers={"Authorization": f"Bearer {tokens.create(making.person('admin'), 'CI', 'author')}"})
    start = partial(api.post, "/api/v1/runs", content_type="application/json")
    refused = start({"suite": "Pumps", "target": "Company"})
    assert refused.status_code == 422
    page = client.post(
        reverse("run_new", query={"suite": suite.pk}), {"target": target.pk, "suite": suite.pk, "repeats": 1}
    )
    trial = client.post(reverse("trial_start", args=[draft.pk]), {"target": target.pk})
    assert all("needs the variable" in text for text in (refused.text, trial.text, page.text))
    assert not Run.objects.exists()
    assert (
        start({"suite": "Pumps", "target": "Company", "variables": {"customer": "C-17"}}).status_code == 201
    )


def test_a_version_keeps_the_suites_value_until_it_is_refrozen(suite, client, sign_in):
    sign_in("author")
    follows, own = (
        making.case(suite, id, ABOUT_THE_ORDER, variables=variables)
        for id, variables in (("follows", {}), ("own", {"customer": "C-1"}))
    )
    mine, theirs = (OpenForm(client, reverse("suite", args=[suite.pk])) for _ in range(2))
    theirs.send(variables="customer: C-42")
    mine.send(description="Seals")
    for row in (suite, follows, own):
        row.refresh_from_db()
    assert suite.variables == {"customer": "C-42"}
    assert (follows.behind, own.behind, follows.current.value().variables) == (
        True,
        False,
        {"customer": "C-17"},
    )
    refreeze(suite, [follows.pk], None)
    follows.refresh_from_db()
    assert follows.current.value().variables == {"customer": "C-42"}


def test_the_editor_merges_them_and_shows_only_replies_to_these_values(suite, target, client, sign_in):
    sign_in("author")
    draft = making.case(suite, "a", ABOUT_THE_ORDER, frozen=False)
    page, other = EditorPage(client, draft), EditorPage(client, draft)
    client.post(reverse("trial_start", args=[draft.pk]), {"target": target.pk})
    making.play_waiting()
    assert [view.result.verdict for view in page.listen().view(1).checks] == ["pass", "pass"]
    assert page.panel.undefined_variables == ["{{var.unknown}}"]
    assert "Must cite tariff-basic" in page.html

    assert "Write “C-42”" in page.do("variables", answers={"variables": "C-42"}).html
    page.do("variables", answers={"variables": "customer = C-42"})
    assert page.view(1).trial_reply is None
    other.do("variables", answers={"variables": 'note = "two\\nlines"'})
    assert page.saved["variables"] == {"customer": "C-42", "note": "two\nlines"}


def test_a_simulation_tells_its_user_and_a_promoted_case_keeps_them(suite, target, company, chat_server):
    user = chat_server(
        lambda body: says("Where is A-1000, please?" if len(said(body)) == 1 else "", done=True)
    )
    scenario = stored_scenario(
        suite,
        goal="Ask about {{var.order}}",
        variables={"customer": "C-42"},
        reached_when=[{"mentions": "{{var.order}}"}],
    )
    run = played(
        start_campaign(CampaignPlan(suite, [scenario], [target], [simulator(user.url)]), None).runs.get()
    )
    assert customers(company) == ["C-42"]
    assert "Ask about A-1000" in user.requests[0]["messages"][0]["content"]
    conversation = run.conversations.get()
    assert [result["verdict"] for result in conversation.goal_results] == ["pass"]
    draft = draft_of(conversation, 1)
    assert (draft.variables, draft.turns[0].user) == ({"customer": "C-42"}, "Where is {{var.order}}, please?")


def test_a_scenarios_form_keeps_and_changes_them(suite, client, sign_in):
    sign_in("author")
    scenario = stored_scenario(suite, variables={"customer": " padded ", "tariff": "Basic"})
    form = OpenForm(client, reverse("scenario", args=[scenario.pk]))
    form.send(variables=form.fields["variables"][0].replace("Basic", "Max"))
    scenario.refresh_from_db()
    assert scenario.value().variables == {"customer": " padded ", "tariff": "Max"}


def test_a_scenario_that_lacks_one_starts_no_simulation(target, chat_server):
    suite = making.suite()
    plan = CampaignPlan(suite, [stored_scenario(suite)], [target], [simulator(chat_server(None).url)])
    with pytest.raises(CannotStart, match="“customer”, which has no value in: seal"):
        start_campaign(plan, None)
    assert not Run.objects.exists()


def test_a_purge_takes_values_sources_and_fields_along(suite, target):
    checks = [
        {"cites": "tariff-premium"},
        {"field": {"name": "trace", "is": "C-42"}},
        {"mentions": "monthly"},
    ]
    row = making.case(suite, "a", {"user": "Tariff?", "expect": checks}, variables={"name": "Premium Ltd"})
    run = played(making.gate(suite, target, variables={"customer": "C-42"}))

    def everything():
        kept = (Turn, Conversation, Run, type(row), type(row.current))
        return str([list(model.objects.values()) for model in kept]).lower()

    assert all(text in everything() for text in ("c-42", "premium", "monthly"))
    purge(run.conversations.get(), [row], making.person("admin"))
    assert not any(text in everything() for text in ("c-42", "premium", "monthly"))
    assert [each.verdict for each in report_of(run).cases()] == ["fail"]
