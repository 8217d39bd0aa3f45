"""Checks for assistants that reach one end by many ways, in a file gate and in a stored one."""

import pytest
from django.db import transaction

from cases.models import Suite
from cases.resolve import resolve
from cases.script import CaseFile
from cases.services.export import case_file
from cases.services.outdated_versions import mark_outdated
from convlab.cli import main
from convlab.privacy.purge import blank
from runs.models import Conversation
from tests.support import making
from tests.support.chat import said
from tests.support.gate import case, run_gate, store_cases, write_cases

CASES = [
    case("met", "one", "two", expect=[], overall=[{"mentions": ["one", "two"]}]),
    case("missed", "one", "two", expect=[{"mentions": "two"}], overall=[{"mentions": "three"}]),
    case("warned", "one", expect=[{"mentions": "one"}, {"warn": {"min_words": 9}}]),
    case("banned", "guarantee", expect=[{"mentions": "guarantee"}]),
    case("exempt", "guarantee", expect=[{"mentions": "guarantee"}], suite_always=False),
]
ALWAYS = [{"avoids": "guarantee"}]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("stored", [False, True])
def test_overall_warn_and_a_suites_always_decide_alike_in_a_file_and_stored(
    stored, chat_server, capsys, tmp_path
):
    server = chat_server(lambda body: said(body)[-1])
    path = write_cases(tmp_path / "cases.yaml", *CASES, always=ALWAYS)
    if stored:
        assert main(["import", str(path), "--suite", "Pumps", "--freeze"]) == 0
    what = ["--suite", "Pumps"] if stored else [path]
    gated = run_gate(capsys, tmp_path, *what, "--base-url", server.url, "--model", "m", "--diagnose")
    assert gated.verdicts == {
        "met": "pass",
        "missed": "fail",
        "warned": "pass",
        "banned": "fail",
        "exempt": "pass",
    }
    assert [check["verdict"] for check in gated.conversation(1)["overall"]] == ["fail"]
    assert gated.conversation(1)["first_failed_turn"] is None
    assert "does not mention three" in gated.out and "only a warning" in gated.out
    if stored:
        row = Conversation.objects.get(run_case__case__key="missed")
        with transaction.atomic():
            blank([row.pk])
        row.refresh_from_db()
        assert "three" not in str(row.overall) and row.overall_results()[0].verdict == "fail"


@pytest.mark.django_db
@pytest.mark.parametrize("change", [{"reading": "natural"}, {"always": ALWAYS}])
def test_a_version_keeps_the_defaults_that_it_was_frozen_with_also_through_an_export(change):
    suite = store_cases(case("seal"))
    frozen = suite.cases.get().current
    assert not {"reading", "always"} & frozen.script.keys() and mark_outdated(suite) == 0
    Suite.objects.update(**change)
    suite.refresh_from_db()
    assert mark_outdated(suite) == 1
    file = CaseFile.model_validate(case_file(suite).dump())
    again = resolve(file.cases[0], file.defaults())
    assert (again.reading, again.always) in [("literal", ()), (None, ())]
    assert making.case(suite, "new", *case("new")["turns"]).current.script.items() >= change.items()
