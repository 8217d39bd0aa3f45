"""Bad usage and bad input exit with 2, name the cause, and send nothing."""

import re
import shlex
from pathlib import Path

import pytest
import yaml

from convlab.cli import parser_for
from convlab.commands.gating import options
from tests.needs import ROOT
from tests.support.gate import case, run_gate, write_cases


@pytest.fixture
def refused(tmp_path, capsys, chat_server, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server = chat_server(lambda body: "right")
    write_cases(tmp_path / "cases.yaml", case("seals"))

    def run(line):
        line = line.replace("TARGET", "--base-url URL --model m").replace("URL", server.url)
        gated = run_gate(capsys, tmp_path, *line.split())
        assert (gated.code, gated.report, server.requests) == (2, None, [])
        return gated.err

    return run


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("TARGET", "Say what to play"),
        ("cases.yaml", "Name the assistant"),
        ("cases.yaml --base-url URL", "Name the assistant"),
        ("cases.yaml --suite Pumps TARGET", "not both"),
        ("cases.yaml --target live TARGET", "--base-url does not go with --target"),
        ("missing.yaml TARGET", "Cannot read missing.yaml"),
        ("cases.yaml cases.yaml TARGET", "same id"),
        ("cases.yaml --base-url pumps --model m", "(url)"),
        ("cases.yaml TARGET --repeats 0", "from 1 to 100"),
        ("cases.yaml TARGET --timeout nan", "expected a number"),
        ("cases.yaml TARGET --param temperature", "KEY=VALUE"),
        ("cases.yaml TARGET --judge-param max_tokens=9", "--judge-param needs --judge-url"),
        ("cases.yaml TARGET --system-prompt missing.txt", "Cannot read missing.txt"),
        ("cases.yaml TARGET --judge-url URL", "go together"),
        ("cases.yaml TARGET --case seal", "Did you mean “seals”?"),
        ("cases.yaml TARGET --rerun cases.yaml", "is not one"),
        ("cases.yaml TARGET --cost-cap 1", "prices"),
        ("cases.yaml TARGET --html nowhere/report.html", "the folder nowhere does not exist"),
        ("cases.yaml TARGET --junit .", "Cannot write ."),
        ("cases.yaml TARGET --junit cases.yaml", "it is read by this command"),
        ("cases.yaml TARGET --junit out --html out", "another report"),
        ("cases.yaml --target live --server URL", "give --suite NAME"),
        ("--suite Pumps --target live --server URL --timeout 5", "--timeout does not go with --server"),
    ],
)
def test_bad_usage(refused, line, cause):
    assert cause in refused(line)


def test_a_mistyped_key_is_refused_with_its_line_and_a_suggestion(refused):
    Path("typo.yaml").write_text("convlab: 1\ncases:\n- id: a\n  turns:\n  - user: Hi\n    expects: []\n")
    error = refused("cases.yaml typo.yaml TARGET")
    assert "typo.yaml, line 6" in error
    assert "Did you mean “expect”?" in error


def test_every_case_that_cannot_be_played_is_named(refused):
    write_cases(Path("cases.yaml"), case("empty", expect=[]), case("typo", expect=[{"about": "Clasic"}]))
    error = refused("cases.yaml TARGET")
    assert "case empty: The case has no check" in error
    assert "case typo: Turn 1: There is no term “Clasic”. Did you mean “Classic”?" in error


def test_a_judged_check_needs_a_judge(refused):
    write_cases(Path("cases.yaml"), case("polite", expect=[{"not": {"judge": "It is rude."}}]))
    assert "The case polite has a judged check" in refused("cases.yaml TARGET")


def test_an_earlier_report_survives_a_refusal(refused):
    Path("junit.xml").write_text("earlier")
    refused("missing.yaml TARGET --junit junit.xml")
    assert Path("junit.xml").read_text() == "earlier"


def test_a_key_that_cannot_be_sent_is_named_but_not_shown(refused, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret\nsecond line")
    error = refused("cases.yaml TARGET")
    assert "OPENAI_API_KEY" in error
    assert "secret" not in error


def test_the_commands_in_the_manuals_pipelines_are_valid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    github, gitlab = map(
        yaml.safe_load,
        re.findall(r"```yaml\n([^`]*convlab gate[^`]*)```", (ROOT / "docs/gate.md").read_text()),
    )
    for command in (github["jobs"]["gate"]["steps"][3]["run"], gitlab["conversations"]["script"][1]):
        args = parser_for("gate").parse_intermixed_args(shlex.split(command.partition("convlab gate")[2]))
        options.check(args)
        assert args.junit == Path("gate.xml")
