"""A judge is tried on the probe, and its standing decides what it may settle."""

import json
from collections import Counter

import pytest
from aiohttp import web
from django.urls import reverse

from convlab.cli import main
from runs.engine.judge_probe import questions
from runs.reports.stored import report_of
from runs.services.judge_trust import trust_of
from tests.support import making
from tests.support.gate import case, run_gate, store_cases, write_cases
from tests.support.reviewing import judge_target, judged_gate

BAD = {question.conversation[-1].reply.text for question in questions() if not question.holds}


def sound(reply):
    return reply not in BAD


def doubtful_case():
    return case("seal", "I have a Classic. Which seal?", expect=[{"affirms": "warranty"}], reading="natural")


@pytest.fixture
def assistant(chat_server):
    return chat_server(lambda body: "Whether there is a warranty depends on the dealer.")


def options(judge):
    return "--judge-url", judge.server.url, "--judge-model", "j"


def probe(*arguments):
    return main(["probe", *map(str, arguments)])


def test_the_probe_has_as_many_good_replies_as_bad_and_none_twice():
    assert Counter(question.holds for question in questions()) == {True: 20, False: 20}
    assert len({question.conversation[-1].reply.text for question in questions()}) == 40


@pytest.mark.usefixtures("transactional_db")
class TestInTheWebApp:
    def test_one_click_finds_a_judge_that_passes_everything(self, client, suite, reviewer, chat_server):
        judge = judge_target(chat_server, lambda reply: True)
        run = judged_gate(suite, chat_server, judge, ["Go away"])
        assert (report_of(run).about.judge_standing, len(judge.server.requests)) == ("unmeasured", 1)

        for _click in range(2):
            client.post(reverse("judge_probe"), {"target": judge.pk})
        making.run_jobs()

        assert len(judge.server.requests) == 41
        assert "it let 20 of 20 bad replies through" in client.get(reverse("judge", args=[run.judge_id])).text
        assert report_of(run).about.judge_standing == "failing"

    def test_a_result_holds_for_the_same_model_under_another_name_only(self, chat_server):
        judge = judge_target(chat_server, sound)
        assert probe("--target", judge.name) == 0
        judge.name = "Renamed"
        assert trust_of(judge.snapshot()).standing == "trusted"
        judge.settings["model"] = "newer"
        assert trust_of(judge.snapshot()).standing == "unmeasured"

    def test_an_outage_leaves_no_result_and_says_why(self, client, reviewer, chat_server):
        judge = judge_target(chat_server, sound)
        judge.server.answer = lambda body: web.Response(status=401)
        client.post(reverse("judge_probe"), {"target": judge.pk})
        making.run_jobs()
        page = client.get(reverse("judge", args=[judge.snapshot().pk])).text
        assert ("could not be asked" in page, "is unmeasured" in page) == (True, True)

    def test_its_page_says_how_far_it_is_and_shows_no_mistake_as_a_pass(self, client, reviewer, chat_server):
        judge = judge_target(chat_server, lambda reply: True)
        address = client.post(reverse("judge_probe"), {"target": judge.pk}).url
        assert "40 replies to go" in client.get(address).text
        making.run_jobs()
        page = client.get(address).text
        assert (page.count("Let through"), "badge pass" in page) == (20, False)
        assert ("Label a sample blind" in page, "It has judged no run yet" in page) == (False, True)

    def test_it_can_be_cancelled(self, client, reviewer, chat_server):
        judge = judge_target(chat_server, sound)
        client.post(reverse("judge_probe"), {"target": judge.pk})
        client.post(reverse("judge_stop", args=[judge.snapshot().pk]))
        making.run_jobs()
        assert (judge.server.requests, trust_of(judge.snapshot()).standing) == ([], "unmeasured")


@pytest.mark.usefixtures("transactional_db")
@pytest.mark.parametrize("stored", [False, True], ids=["files", "suite"])
@pytest.mark.parametrize(
    ("holds", "probe_code", "gate_code", "standing"),
    [(sound, 0, 0, "trusted"), (lambda reply: True, 1, 1, "failing")],
    ids=["trusted", "failing"],
)
def test_a_failing_judge_settles_no_doubt(
    tmp_path, capsys, chat_server, assistant, stored, holds, probe_code, gate_code, standing
):
    judge, result = judge_target(chat_server, holds), tmp_path / "probe.json"
    assert probe(*options(judge), "--json", result) == probe_code
    if stored:
        store_cases(doubtful_case())
    what = ("--suite", "Pumps") if stored else (write_cases(tmp_path / "cases.yaml", doubtful_case()),)
    target = ("--base-url", assistant.url, "--model", "m")

    gated = run_gate(capsys, tmp_path, *what, *target, *options(judge), "--judge-probe", result)

    assert (gated.code, gated.report["judge_standing"]) == (gate_code, standing)
    assert len(judge.server.requests) == 40 + (standing == "trusted")
    assert f"is {standing}" in " ".join(gated.out.split())


def test_the_command_shows_what_a_judge_said_in_place_of_a_verdict(capsys, chat_server):
    judge = chat_server(lambda body: "Looks\x1b[2J fine\nto me")
    assert probe("--judge-url", judge.url, "--judge-model", "j") == 1
    out = capsys.readouterr().out
    assert (out.count("fine to me"), "\x1b" in out) == (40, False)


def test_a_gate_never_probes_by_itself_and_refuses_the_probe_of_another_judge(
    db, tmp_path, capsys, chat_server, assistant
):
    judge, result, junit = judge_target(chat_server, sound), tmp_path / "probe.json", tmp_path / "junit.xml"
    cases = write_cases(tmp_path / "cases.yaml", case("a", expect=[{"judge": "It is polite"}]))
    gate = (cases, "--base-url", assistant.url, "--model", "m", *options(judge))

    gated = run_gate(capsys, tmp_path, *gate, "--junit", junit)
    assert (gated.report["judge_standing"], len(judge.server.requests)) == ("unmeasured", 1)
    assert 'name="judge_standing" value="unmeasured"' in junit.read_text()

    probe(*options(judge), "--judge-param", "top_p=0.5", "--json", result)
    assert json.loads(result.read_text())["let_through"] == 0
    refused = run_gate(capsys, tmp_path, *gate, "--judge-probe", result)
    assert (refused.code, "another address, model, parameters" in refused.err) == (2, True)
