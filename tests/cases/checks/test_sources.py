"""Checks on sources and fields, and what the sources say about a failure."""

import json

import pytest

from cases.checks.base import Context
from cases.checks.registry import parse_check
from cases.checks.results import check_reply
from cases.checks.retrieval import retrieval_of
from cases.formats import casefile
from cases.script import CaseFile
from cases.transcript import Exchange, Reply, Source
from runs.engine.checking import check_overall, check_turn
from runs.engine.judge import ModelJudge
from runs.targets.base import Secrets
from runs.targets.registry import open_model, parse_settings
from tests.support.chat import completion
from tests.support.pumps import VOCABULARY, result_of

SEALS = Source(id="d-7", title="Seals", url="https://example.com/seals", text="The Classic takes S-110.")
OIL = Source(id="d-9", text="Change the oil once a year.")
CONTEXT = Context(VOCABULARY)


def field(name, value):
    return {"field": {"name": name, "is": value}}


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("d-7", "pass"),
        (" seals", "pass"),
        (SEALS.url, "pass"),
        ("D-7", "fail"),
        ("d", "fail"),
        ("oil", "fail"),
    ],
)
def test_a_source_is_cited_by_its_whole_id_title_or_address(name, verdict):
    assert result_of({"cites": name}, Reply(text=name, sources=[OIL, SEALS])).verdict == verdict


@pytest.mark.parametrize(
    ("wanted", "given", "verdict"),
    [
        ("true", True, "pass"),
        ("WAHR", True, "pass"),
        (2, "2", "pass"),
        ("null", None, "pass"),
        ("true", 1, "fail"),
        ("false", None, "error"),
        ("007", 7, "fail"),
        ("Billing", "billing", "fail"),
    ],
)
def test_a_field_is_compared_by_its_value(wanted, given, verdict):
    assert result_of(field("a", wanted), Reply(fields={"a": given})).verdict == verdict


@pytest.mark.parametrize("check", [{"cites": "d-7"}, {"grounded": True}, field("handover", False)])
def test_without_a_path_even_the_opposite_is_an_error(check):
    result = result_of({"not": check}, Reply(text="Hi", fields={"trace": "t"}))
    assert result.verdict == "error"
    assert "no path" in str(result)


@pytest.mark.parametrize("check", [{"grounded": False}, {"field": "handover"}, {"field": {"name": "a"}}])
def test_a_check_that_says_too_little_is_refused(check):
    with pytest.raises(ValueError, match="Give"):
        parse_check(check)


@pytest.fixture
async def judge(chat_server):
    """It passes whatever it is shown, unless it is asked whether a reply about a seal claims nothing."""
    asked = []

    def answer(body):
        asked.append(question := json.loads(body["messages"][-1]["content"]))
        claims = "states no fact" in question["property"] and "S-110" in question["last_turn"]["reply"]
        return completion(json.dumps({"evidence": "", "reason": "So it is.", "pass": not claims}))

    model = open_model(parse_settings({"url": chat_server(answer).url, "model": "j"}), Secrets())
    yield ModelJudge(model, identity="j", reference="The suite's manual"), asked
    await model.close()


async def grounded(judge, *replies, check=check_turn):
    conversation = [Exchange(user="Seal?", reply=reply) for reply in replies]
    [result], _usage = await check([parse_check({"grounded": True})], conversation, CONTEXT, judge[0])
    return result.verdict


async def test_the_judge_gets_the_replys_own_sources_and_not_the_suites_reference(judge):
    replies = Reply(text="Yearly.", sources=[OIL]), Reply(text="S-110.", sources=[SEALS])
    assert await grounded(judge, *replies) == await grounded(judge, *replies, check=check_overall) == "pass"
    assert [question["reference"] for question in judge[1]] == [
        f"[1] Seals\n{SEALS.text}",
        f"[1] {OIL.text}\n\n[2] Seals\n{SEALS.text}",
    ]


async def test_with_no_source_only_a_reply_that_claims_nothing_passes(judge):
    assert await grounded(judge, Reply(text="It takes S-110.", sources=[])) == "fail"
    assert await grounded(judge, Reply(text="I could not find that.", sources=[])) == "pass"


async def test_the_judge_is_not_paid_for_sources_that_it_could_not_read(judge):
    assert await grounded(judge, Reply(text="S-110.")) == "error"
    assert await grounded(judge, Reply(text="S-110.", sources=[Source(id="d-7")])) == "error"
    assert not judge[1]


@pytest.mark.parametrize(
    ("checks", "sources", "finding"),
    [
        ([{"mentions": "S-110"}], [OIL, SEALS], "Retrieved but misused: “S-110” stands in the source Seals."),
        ([{"mentions": ["S-510", "S-110"]}], [OIL], "Never retrieved: no source has “S-110”."),
        ([{"mentions": ["S-110", "S-120"]}], [SEALS], "Never retrieved: no source has “S-120”."),
        ([{"about": "Classic"}], [OIL], "Never retrieved: no source has “Classic”."),
        ([{"mentions": "S-110"}], [], "Never retrieved: the reply came with no source at all."),
        ([{"cites": "d-7"}], [OIL], "Never retrieved: d-7 is not among the sources."),
        (
            [{"cites": "d-7"}, {"avoids": "S-510"}],
            [SEALS],
            "Retrieved but misused: the reply had Seals, and is still wrong.",
        ),
        ([{"cites": "d-7"}, {"max_words": 1}], [SEALS], "None"),
        ([{"mentions": "S-110"}], [Source(id="d-7")], "None"),
        ([{"mentions": "S-110"}], None, "None"),
        ([{"mentions": "S-510"}], [OIL], "None"),
    ],
)
def test_a_failure_says_whether_the_right_passage_was_there(checks, sources, finding):
    reply = Reply(text="Take S-510.", sources=sources)
    results = check_reply(map(parse_check, checks), reply, CONTEXT)
    assert str(retrieval_of(results, reply, CONTEXT)) == finding


@pytest.mark.parametrize("value", [True, 2, "2", "007", None, {"team": ["a", 1]}])
def test_a_fields_value_comes_back_from_a_file_as_it_was(value):
    file = CaseFile(convlab=1, always=[field("a", value)])
    assert casefile.read(casefile.write_yaml(file).encode(), "a.yaml").dump() == file.dump()
