"""The report as JUnit XML: one test for each case, in a suite for each of the two kinds."""

import json
from collections import Counter
from collections.abc import Iterator
from html import escape

from cases.i18n import gettext as _
from cases.script import Kind
from convlab.terminal import harmless
from runs.engine.verdicts import CaseStanding
from runs.reports import words
from runs.reports.figures import Figure
from runs.reports.report import Report
from runs.reports.values import CaseReport, CheckReport, ConversationReport

# Not translated: CI servers follow a test from build to build by these names.
_SETS = {Kind.CONVERSATION: "conversations", Kind.QUESTION: "questions"}
_ELEMENTS = {
    CaseStanding.FAIL: "failure",
    CaseStanding.FLAKY: "failure",
    CaseStanding.ERROR: "error",
    CaseStanding.STILL_FAILING: "skipped",
    CaseStanding.KNOWN: "skipped",
}


def write_junit(report: Report) -> Iterator[str]:
    about = report.about
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    # No case is to blame for a wrong path, and a CI page that has only passed tests is green.
    of_target: Counter[str] = Counter({CaseStanding.ERROR: 1} if about.unmatched_paths else {})
    totals = _totals(report.counts() + of_target)
    yield f"<testsuites{_attributes(name=about.suite, time=f'{about.seconds:.3f}', **totals)}>\n"
    for kind, name in _SETS.items():
        if counts := report.counts(kind):
            yield from _suite(report, kind, f"{about.suite}.{name}", counts)
    if of_target:
        name, message = f"{about.suite}.target", words.unmatched(about.unmatched_paths)
        yield f"<testsuite{_attributes(name=name, **_totals(of_target))}>\n"
        yield f"<testcase{_attributes(classname=name, name='paths')}>"
        yield f"<error{_attributes(message=message, type='error')}>{_text(message)}</error></testcase>\n"
        yield "</testsuite>\n"
    yield "</testsuites>\n"


def _suite(report: Report, kind: Kind, name: str, counts: Counter[str]) -> Iterator[str]:
    about = report.about
    started = about.started_at.strftime("%Y-%m-%dT%H:%M:%S")
    yield f"<testsuite{_attributes(name=name, timestamp=started, **_totals(counts))}>\n<properties>\n"
    properties = {"verdict": report.verdict, "partial": json.dumps(about.partial)}
    properties["replayed"] = json.dumps(about.replayed)
    properties |= about.model_dump(mode="json", include={"need", "baseline_from"})
    properties |= {name: str(count) for name, count in Figure(kind, counts).data().items()}
    for key, value in (
        properties | about.model_dump(include={"target", "judge", "judge_standing", "label", "url"})
    ).items():
        if value:
            yield f"<property{_attributes(name=key, value=value)}/>\n"
    yield "</properties>\n"
    for case in report.cases(kind=kind):
        seconds = sum(turn.seconds or 0 for conversation in case.conversations for turn in conversation.turns)
        attributes = _attributes(classname=name, name=case.id, time=f"{seconds:.3f}")
        yield f"<testcase{attributes}>{_result(case)}</testcase>\n"
    if notes := "\n".join(words.notes(report)):
        yield f"<system-out>{_text(notes)}</system-out>\n"
    yield "</testsuite>\n"


def _totals(counts: Counter[str]) -> dict[str, int]:
    return {
        "tests": counts.total(),
        "failures": counts[CaseStanding.FAIL] + counts[CaseStanding.FLAKY],
        "errors": counts[CaseStanding.ERROR],
        "skipped": counts[CaseStanding.KNOWN] + counts[CaseStanding.STILL_FAILING],
    }


def _result(case: CaseReport) -> str:
    conversation = words.telling(case)
    if case.standing not in _ELEMENTS or not conversation:
        remarks = [_("This known failure now passes.")] * (case.standing == CaseStanding.MENDED)
        remarks += [words.how_often(case), words.why(case), *case.warned]
        remarks += _transcript(conversation) if conversation else ()
        text = "\n".join(filter(None, remarks))
        return f"<system-out>{_text(text)}</system-out>" if text else ""
    lines = [
        *words.asides(case),
        words.why(case),
        words.cause(conversation.diagnosis) if conversation.diagnosis else "",
    ]
    # Some CI pages show only the message and some only the text, so each says what went wrong.
    summary = [line for line in lines if line]
    text = "\n".join([*filter(None, [case.title]), *summary, *_transcript(conversation)])
    element = _ELEMENTS[case.standing]
    attributes = _attributes(message=" — ".join(summary), type=case.standing)
    return f"<{element}{attributes}>{_text(text)}</{element}>"


def _transcript(conversation: ConversationReport) -> Iterator[str]:
    if conversation.variables:
        yield words.played_with(conversation)
    for turn in conversation.turns:
        yield f"\n{turn.number}. {_('User')}: {turn.user}"
        for call in turn.tool_calls:
            yield f"   {_('Tool call')}: {call.name} {json.dumps(call.arguments, ensure_ascii=False)}"
        if turn.reply is not None:
            yield f"   {_('Assistant')}: {turn.reply}"
        for source in turn.sources:
            yield f"   {_('Source')}: {source.label}"
        if turn.error:
            yield f"   [error] {turn.error}"
        yield from map(_check, turn.checks)
        if turn.retrieval:
            yield f"   {turn.retrieval.sentence}"
    if conversation.overall:
        yield f"\n{_('The whole conversation')}"
        yield from map(_check, conversation.overall)


def _check(check: CheckReport) -> str:
    return f"   [{'warning' if check.warning else check.verdict}] {words.finding(check)}"


def _attributes(**values: object) -> str:
    return "".join(f' {name}="{escape(harmless(str(value)))}"' for name, value in values.items())


def _text(text: str) -> str:
    return escape(harmless(text.replace("\r\n", "\n")), quote=False)
