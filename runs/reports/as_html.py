"""The report as one HTML file that loads nothing and runs nothing."""

import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files

from cases.i18n import gettext as _
from cases.i18n import ngettext
from cases.script import Kind
from cases.transcript import ToolCall
from cases.values import Verdict
from convlab.terminal import harmless
from runs.reports import words
from runs.reports.report import Report
from runs.reports.values import CaseReport, CaseStanding, ConversationReport, TurnReport

_SHAPES = {
    "pass": "✓",
    "fail": "✕",
    "flaky": "≈",
    "error": "!",
    "incomplete": "!",
    "known": "–",
    "mended": "↑",
}
_OPEN_CASES = 3  # Of each standing that needs attention.
_PASSED_TRANSCRIPTS = 500  # Beyond some thousands of transcripts a browser stalls.


class _Html(str):
    """Markup made here. Any other text is escaped on its way into `_tag`."""


def _tag(name: str, classes: str, *content: str | None, flags: str = "") -> _Html:
    inner = "".join(part if isinstance(part, _Html) else _escaped(part) for part in content if part)
    attributes = (f' class="{classes}"' if classes else "") + (f" {flags}" if flags else "")
    return _Html(f"<{name}{attributes}>{inner}</{name}>")


def _escaped(text: str) -> str:
    return escape(harmless(text.replace("\r\n", "\n")))


def write_html(report: Report, language: str = "en") -> Iterator[str]:
    style = files("runs.reports").joinpath("report.css").read_text(encoding="utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    title = _tag("title", "", f"{_(words.VERDICTS[report.verdict])} · {report.about.suite}")
    yield (
        f'<!doctype html>\n<html lang="{escape(language)}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{title}<style>{style}</style></head><body><main>\n"
    )
    yield _header(report)
    yield _tag("div", "sets", *(_set(report, kind) for kind in words.KINDS))
    counts = report.counts()
    for standing in CaseStanding:
        if counts[standing]:
            yield from _section(report, standing, counts[standing])
    yield "</main></body></html>\n"


def _header(report: Report) -> _Html:
    about, verdict = report.about, report.verdict
    facts = {
        _("Assistant"): about.target,
        _("Judge"): about.judge,
        _("Label"): about.label,
        _("Started"): about.started_at.strftime(_("%Y-%m-%d %H:%M %Z")),
        _("Repeats"): str(about.repeats) if about.repeats > 1 else "",
        _("Effort"): " · ".join(words.effort(report)),
    }
    rows = (_tag("div", "", _tag("dt", "", k), _tag("dd", "", v)) for k, v in facts.items() if v)
    notes = [_tag("li", "", note) for note in words.notes(report)]
    return _tag(
        "header",
        "",
        _tag("p", "brand", _("convlab gate report")),
        _tag("h1", "", about.suite),
        _tag("dl", "", *rows),
        _tag(
            "p",
            f"verdict {verdict}",
            _shape(verdict),
            _tag("strong", "", _(words.VERDICTS[verdict])),
            _tag("span", "", words.conclusion(report.counts())),
        ),
        _tag("ul", "notes", *notes) if notes else None,
    )


def _set(report: Report, kind: Kind) -> _Html:
    counts = report.counts(kind)
    present = [standing for standing in reversed(CaseStanding) if counts[standing]]
    bars, start = [], 0
    for standing in present:
        bars.append(_tag("rect", standing, flags=f'x="{start}" width="{counts[standing]}" height="1"'))
        start += counts[standing]
    figure = _("%(passed)d of %(total)d passed") % {"passed": counts[CaseStanding.PASS], "total": start}
    legend = (
        _tag("li", standing, _shape(standing), f"{_(words.STANDINGS[standing])}: {counts[standing]}")
        for standing in present
    )
    return _tag(
        "section",
        "set",
        _tag("h2", "", _(words.KINDS[kind])),
        _tag("p", "figure", figure if start else _("No cases")),
        _tag(
            "svg", "", *bars, flags=f'viewBox="0 0 {start} 1" preserveAspectRatio="none" aria-hidden="true"'
        ),
        _tag("ul", "", *legend),
    )


def _section(report: Report, standing: CaseStanding, count: int) -> Iterator[str]:
    passed = standing == CaseStanding.PASS
    yield "<section>" + _tag("h2", "", _(words.STANDINGS[standing]), _tag("span", "count", str(count)))
    yield '<div class="cases">\n'
    for number, case in enumerate(report.cases(standing)):
        if passed and number >= _PASSED_TRANSCRIPTS:
            yield _tag("div", "case pass", _tag("div", "row", *_heading(case))) + "\n"
        else:
            yield _case(
                case, opened=number < _OPEN_CASES and standing in (CaseStanding.FAIL, CaseStanding.FLAKY)
            )
    yield "</div>"
    if passed and (left := count - _PASSED_TRANSCRIPTS) > 0:
        sentence = ngettext(
            "The transcript of the last case is in the JSON report only.",
            "The transcripts of the last %(count)d cases are in the JSON report only.",
            left,
        )
        yield _tag("p", "aside", sentence % {"count": left})
    yield "</section>\n"


def _heading(case: CaseReport) -> list[_Html]:
    shown = words.telling(case)
    name = _tag(
        "span",
        "name",
        _tag("strong", "", case.title or case.id),
        _tag("code", "", case.id) if case.title else None,
        _tag("span", "why", words.trouble(shown)) if shown else None,
    )
    kind = _("Conversation") if case.kind == Kind.CONVERSATION else _("Single question")
    return [_shape(case.standing), name, _tag("span", "chip", kind)]


def _case(case: CaseReport, *, opened: bool) -> str:
    shown = words.telling(case) or next(iter(case.conversations), None)
    asides = (case.goal, words.known(case) if case.known_failure else "", words.how_often(case))
    body = [_tag("p", "aside", aside) for aside in asides if aside]
    for conversation in case.conversations:
        transcript = _transcript(conversation)
        if which := words.which(case, conversation):
            verdict = conversation.verdict
            summary = _tag("summary", verdict, _shape(verdict), f"{which}: {_(words.VERDICTS[verdict])}")
            transcript = _tag("details", "", summary, transcript, flags="open" * (conversation is shown))
        body.append(transcript)
    content = _tag("summary", "row", *_heading(case)), _tag("div", "body", *body)
    return _tag("details", f"case {case.standing}", *content, flags="open" * opened) + "\n"


def _transcript(conversation: ConversationReport) -> _Html:
    said = {turn.error for turn in conversation.turns} | {
        check.reason for turn in conversation.turns for check in turn.checks
    }
    error = conversation.error if conversation.error not in said else None
    return _tag(
        "div",
        "transcript",
        _tag("p", "cause", words.cause(conversation.diagnosis)) if conversation.diagnosis else None,
        *map(_turn, conversation.turns),
        _tag("ul", "checks", _finding(Verdict.ERROR, error)) if error else None,
    )


def _turn(turn: TurnReport) -> _Html:
    findings = [_finding(check.verdict, check.reason) for check in turn.checks]
    if turn.error:
        findings.append(_finding(Verdict.ERROR, turn.error))
    chips = (_tag("span", "chip", _("Constraint: %(term)s") % {"term": term}) for term in turn.standing)
    return _tag(
        "div",
        "turn",
        _tag("p", "number", _("Turn %(number)d") % {"number": turn.number}, *chips),
        _tag("p", "bubble user", _tag("span", "hidden", _("User"), ": "), turn.user),
        *map(_tool_call, turn.tool_calls),
        _reply(turn) if turn.reply else None,
        _tag("ul", "checks", *findings) if findings else None,
        *(_tag("p", "aside", note) for note in turn.notes),
    )


def _tool_call(call: ToolCall) -> _Html:
    return _tag(
        "details",
        "tool",
        _tag("summary", "", _("Tool call"), ": ", _tag("code", "", call.name)),
        _tag("pre", "", json.dumps(call.arguments, ensure_ascii=False, indent=2)),
        _tag("pre", "", call.result) if call.result else None,
    )


def _reply(turn: TurnReport) -> _Html:
    from runs.markup import reply_html  # Markdown takes a while to import, and most gates write no HTML.

    html = harmless(reply_html(turn.reply or "", turn.checks))
    return _tag("div", "bubble", _tag("span", "hidden", _("Assistant"), ": "), _Html(html))


def _finding(verdict: Verdict, text: str) -> _Html:
    word = _tag("span", "hidden", _(words.VERDICTS[verdict]), ": ")
    return _tag("li", verdict, _shape(verdict), _tag("span", "", word, text))


def _shape(state: str) -> _Html:
    return _tag("span", "shape", _SHAPES[state], flags='aria-hidden="true"')
