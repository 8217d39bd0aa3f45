import json
from datetime import UTC, datetime
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from cases.transcript import ToolCall
from runs.reports.as_json import read_lines
from runs.reports.as_text import print_summary
from runs.reports.report import Report
from runs.reports.values import (
    About,
    CaseReport,
    CheckReport,
    ConversationReport,
    DiagnosisReport,
    TurnReport,
)
from runs.reports.writers import WRITERS

HOSTILE = (
    '</p></style><script>alert(1)</script><img src="//x.invalid/a"> ]]> [/bold] "\' &amp; %s'
    "\x1b[2J\x07\u202e\r\n::error::fake\u2028"
)


def case(id, *verdicts, verdict=None, kind="conversation", text="Take S-510 now", **more):
    conversations = []
    for repeat, outcome in enumerate(verdicts, 1):
        check = CheckReport(
            kind="about", verdict=outcome, reason=f"Because: {text}", evidence=[(5, 10), (7, 14)]
        )
        call = ToolCall(name=text, arguments={text: text}, result=text)
        turn = TurnReport(
            number=1, user=text, reply=text, checks=[check], tool_calls=[call], notes=[text], standing=[text]
        )
        conversations.append(
            ConversationReport(
                verdict=outcome,
                repeat=repeat,
                turns=[turn],
                first_failed_turn=1 if outcome == "fail" else None,
                error=text if outcome == "error" else None,
                diagnosis=DiagnosisReport(cause="constraint", sentence=text) if outcome == "fail" else None,
            )
        )
    return CaseReport(id=id, verdict=verdict or verdicts[0], kind=kind, conversations=conversations, **more)


def report_of(*cases, text="Pumps"):
    report = Report(About(suite=text, target=text, label=text, started_at=datetime(2026, 3, 1, tzinfo=UTC)))
    for case in cases:
        report.add(case)
    return report


def written(report, name):
    return "".join(WRITERS[name].write(report))


@pytest.fixture
def mixed():
    return report_of(
        case("good", "pass", kind="question"),
        case("bad", "fail"),
        case("wobbly", "pass", "fail", verdict="flaky"),
        case("broken", "error"),
        case("known", "fail", known_failure="Ticket 7"),
        case("known-broken", "error", known_failure="Ticket 8"),
        case("mended", "pass", known_failure="Ticket 9"),
    )


@pytest.fixture
def hostile():
    texts = dict.fromkeys(("text", "title", "goal"), HOSTILE)
    cases = [case(HOSTILE + verdict, verdict, **texts) for verdict in ("pass", "fail", "error")]
    return report_of(*cases, case("known", "fail", known_failure=HOSTILE), text=HOSTILE)


def test_junit_has_one_test_per_case_and_totals_that_match(mixed):
    root = ElementTree.fromstring(written(mixed, "junit"))
    assert {test.get("name"): [child.tag for child in test] for test in root.iter("testcase")} == {
        "good": [],
        "bad": ["failure"],
        "wobbly": ["failure"],
        "broken": ["error"],
        "known": ["skipped"],
        "known-broken": ["error"],
        "mended": ["system-out"],
    }
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["7", "2", "2", "1"]
    assert [suite.get("name") for suite in root] == ["Pumps.conversations", "Pumps.questions"]
    flaky = root.find(".//testcase[@name='wobbly']/failure")
    assert "Failed in 1 of 2" in flaky.get("message")
    assert "Turn 1: Because" in flaky.get("message")
    assert "Assistant: Take S-510 now" in flaky.text


def test_junit_stays_well_formed_with_hostile_text(hostile):
    root = ElementTree.fromstring(written(hostile, "junit").encode())
    assert "<script>alert(1)</script>" in root.find(".//failure").text
    assert "\x1b" not in "".join(root.itertext())


def test_html_gains_no_element_or_attribute_from_hostile_text(hostile):
    tags, attributes, texts = set(), set(), []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            texts.append(data)

    Parser().feed(page := written(hostile, "html"))
    assert not tags & {"script", "img", "a", "link", "iframe"}
    assert not attributes & {"src", "href", "style"}
    assert "<script>alert(1)</script>" in "".join(texts)
    assert "default-src 'none'" in page
    assert "\u202e" not in page


def test_html_marks_overlapping_evidence_without_doubling_the_reply():
    page = written(report_of(case("bad", "fail")), "html")
    assert 'Take <mark class="fail">S-510 now</mark>' in page.replace('</mark><mark class="fail">', "")


def test_html_lists_every_case_of_a_large_run_but_not_every_passing_transcript():
    page = written(
        report_of(*(case(f"q{number}", "pass") for number in range(503)), case("bad", "fail")), "html"
    )
    assert page.index(">bad<") < page.index(">q0<") < page.index(">q502<")
    assert page.count('class="transcript"') == 501
    assert "the last 3 cases" in page


def test_hostile_text_cannot_steer_a_terminal_or_a_ci_runner(hostile, capsys):
    print_summary(hostile)
    out = capsys.readouterr().out
    assert "[/bold]" in out
    assert not set(out) & set("\x1b\x07\u202e\r")
    assert not any(line.strip().startswith("::") for line in out.splitlines())


def test_json_keeps_text_as_it_is(hostile):
    data = json.loads(written(hostile, "json"))
    assert data["cases"][0]["conversations"][0]["turns"][0]["reply"] == HOSTILE
    assert data["counts"]["conversation"] == {
        "fail": 1,
        "flaky": 0,
        "error": 1,
        "known": 1,
        "mended": 0,
        "pass": 1,
    }


def test_a_report_read_from_json_lines_writes_the_same_files(hostile):
    again = read_lines(written(hostile, "jsonl").encode().splitlines())
    assert all(written(again, name) == written(hostile, name) for name in WRITERS)


def test_a_report_that_lost_its_last_lines_is_refused_instead_of_passing(mixed):
    with pytest.raises(ValueError, match="do not add up"):
        read_lines(written(mixed, "jsonl").encode().splitlines()[:2])
