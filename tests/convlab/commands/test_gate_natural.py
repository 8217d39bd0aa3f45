"""Natural reading in a gate: what it passes, and who decides where the rules are unsure."""

import json

import pytest

from tests.support.gate import case, run_gate, write_cases

IN_CONTRAST = "Your Classic takes S-110, not S-510."
UNCLEAR = "Your Classic takes S-110. The Nova is newer. The seal is S-510."


@pytest.fixture
def gate(chat_server, capsys, tmp_path):
    def run(reply, *arguments, **top):
        seal = case("seal", "I have a Classic. Which seal?", expect=[{"mentions": "S-110"}])
        seal["turns"][0]["sets"] = ["Classic"]
        path, server = (
            write_cases(tmp_path / "cases.yaml", seal, language="en", **top),
            chat_server(lambda _: reply),
        )
        gated = run_gate(capsys, tmp_path, path, "--base-url", server.url, "--model", "m", *arguments)
        return gated, gated.conversation()["turns"][0]["checks"][-1]

    return run


def test_a_file_without_the_key_stays_literal(gate):
    assert gate(IN_CONTRAST)[0].code == 1


def test_a_pass_by_contrast_shows_the_rivals_words_and_asks_no_judge(gate, chat_server, tmp_path):
    asked, page = [], tmp_path / "report.html"
    judge = chat_server(asked.append)
    options = ("--judge-url", judge.url, "--judge-model", "j", "--html", page)
    gated, check = gate(IN_CONTRAST, *options, reading="natural")
    assert (gated.code, asked) == (0, [])
    assert [IN_CONTRAST[start:end] for start, end in check["evidence"]] == ["S-510"]
    assert "only rules out Nova" in check["reason"] and "only rules out Nova" in page.read_text("utf-8")


def test_with_no_judge_an_unsure_check_fails_and_says_so(gate):
    gated, check = gate(UNCLEAR, reading="natural")
    assert (gated.code, check["unsure"]) == (1, True)
    assert "unsure: " in gated.out and "unsure of 1 reply" in gated.out


@pytest.mark.parametrize(("answer", "code"), [("pass", 0), ("fail", 1)])
def test_the_judge_decides_what_the_rules_are_unsure_of(gate, chat_server, answer, code):
    said = {"evidence": "Your Classic takes S-110.", "reason": "As it reads.", "pass": answer == "pass"}
    judge = chat_server(lambda _: json.dumps(said))
    gated, check = gate(UNCLEAR, "--judge-url", judge.url, "--judge-model", "j", reading="natural")
    assert (gated.code, check["verdict"], check["by_judge"]) == (code, answer, True)
    assert "unsure" not in check
