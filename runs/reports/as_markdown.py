"""The report as short Markdown, for a pull request or a job summary."""

import re
from collections.abc import Iterator
from itertools import chain

from cases.i18n import gettext as _
from cases.i18n import ngettext, numeral
from cases.messages import clipped
from cases.values import Verdict
from convlab.terminal import harmless
from runs.engine.verdicts import CaseStanding
from runs.reports import words
from runs.reports.figures import STANDING_NAMES
from runs.reports.report import Report
from runs.reports.values import CaseReport

_MOST_BYTES = 60_000  # GitHub takes 65,536 characters, and a pipeline may add some of its own.
_MOST_NOTES = 12
_DETAILED = 10  # Cases of one section that are shown with their reply; the next ones get a line.
_LISTED = 50
_QUOTED = 300
_SIGNS = {Verdict.PASS: "✅", Verdict.FAIL: "❌", Verdict.INCOMPLETE: "⚠️"}
# Letters, digits and marks that start no markup, mention, link, emoji or list.
_PLAIN = re.compile(r"(?:\d+ )?[^\W\d_](?:[^\W_]|[ ,;'’“”„()]|[.:](?= |$)|(?<=\d)[-.:](?=\d))*")


def write_markdown(report: Report) -> Iterator[str]:
    head = "\n".join(_head(report)) + "\n"
    yield head
    room, left = _MOST_BYTES - len(head.encode()), 0
    for title, count, cases in _sections(report):
        heading = f"\n### {title} ({numeral(count)})\n\n"
        shown = 0
        for case in cases:
            entry = heading * (not shown) + _entry(case, detailed=shown < _DETAILED)
            if shown == _LISTED or len(entry.encode()) > room:
                break
            room, shown = room - len(entry.encode()), shown + 1
            yield entry
        left += count - shown
    if left:
        more = ngettext(
            "%(count)s more case is in the full report.", "%(count)s more cases are in the full report.", left
        )
        yield f"\n{more % {'count': numeral(left)}}\n"


def _head(report: Report) -> Iterator[str]:
    about, figures = report.about, report.figures
    marks = "".join(f" ({mark})" for mark in words.verdict_marks(about))
    yield f"## {_SIGNS[report.verdict]} {_(words.VERDICTS[report.verdict])}{marks}: {_text(about.suite)}\n"
    yield words.conclusion(report.counts()) + "\n"
    if about.unmatched_paths:
        yield _code(words.unmatched(about.unmatched_paths)) + "\n"
    yield f"| | {' | '.join(figure.label for figure in figures)} |\n|---|---:|---:|"
    yield f"| {_('Passed')} | {' | '.join(str(figure) or '–' for figure in figures)} |"
    for standing in CaseStanding:
        counts = [figure.counts[standing] for figure in figures]
        if standing != CaseStanding.PASS and any(counts):
            yield f"| {_(STANDING_NAMES[standing])} | {' | '.join(map(numeral, counts))} |"
    facts = [*map(_text, filter(None, (about.target, about.label))), *words.effort(report)]
    if about.url and re.fullmatch(r"https?://[^\s<>]{1,500}", about.url):
        facts.append(f"[{_('Open the run')}](<{about.url}>)")
    yield "\n" + " · ".join(facts)
    notes = list(words.notes(report))
    for note in notes[:_MOST_NOTES]:
        yield f"\n> {_text(note)}"
    if notes[_MOST_NOTES:]:
        yield f"\n> {_('The full report has further notes.')}"


def _sections(report: Report) -> Iterator[tuple[str, int, Iterator[CaseReport]]]:
    """What is new comes first, so that it is never what is left out."""
    counts = report.counts()
    for standing in CaseStanding:
        if standing != CaseStanding.PASS and counts[standing]:
            newly_broken = (case for case in report.cases(standing) if case.newly_broken)
            others = (case for case in report.cases(standing) if not case.newly_broken)
            yield _(STANDING_NAMES[standing]), counts[standing], chain(newly_broken, others)
    if report.tolerated:
        yield _(words.TOLERATED), len(report.tolerated), report.cases_at(report.tolerated)


def _entry(case: CaseReport, *, detailed: bool) -> str:
    name = " ".join([_code(case.id), *([_text(case.title)] if case.title else [])])
    if case.newly_broken:
        name += f" (**{_('Newly broken')}**)"
    lines = [_text(line) for line in (words.why(case), *words.asides(case)) if line]
    if detailed and case.standing.blocks and (shown := words.telling(case)):
        if turn := shown.failure:
            lines.append(f"{_('User')}: {_code(turn.user)}")
            lines += [f"{_('Assistant')}: {_code(turn.reply)}"] if turn.reply else []
        lines += [_text(words.cause(shown.diagnosis))] if shown.diagnosis else []
    return f"- {name}\n" + "".join(f"  - {line}\n" for line in lines)


def _text(text: str) -> str:
    plain = _PLAIN.fullmatch(text) and "  " not in text and len(text) <= _QUOTED
    return text if plain else _code(text)


def _code(text: str) -> str:
    """Only in a code span is @name no mention and #12 no link; a backslash prevents neither."""
    line = clipped(harmless(" ".join(text.split())), _QUOTED) or "–"
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"
