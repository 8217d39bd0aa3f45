"""The report as a summary for a terminal or a CI log."""

import os
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from cases.excuses import OVERALL, at_place
from cases.messages import clipped
from cases.values import Verdict
from convlab.terminal import harmless
from runs.engine.verdicts import CaseStanding
from runs.reports import words
from runs.reports.figures import STANDING_NAMES, Figure
from runs.reports.report import Report
from runs.reports.values import CaseReport, TurnReport

_COLOURS = {
    "pass": "green",
    "mended": "green",
    "fail": "red",
    "flaky": "magenta",
    "error": "yellow",
    "incomplete": "yellow",
    "known": "cyan",
    "still_failing": "cyan",
}
_DETAILED = 20  # Cases of one standing that are shown with their turn; the next ones get a line.
_LISTED = 200
_NAMED = 5  # Cases that are named under one error.
_QUOTED = 300


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # rich would exit with 1, and so turn `convlab gate | head` into a failure.
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def print_summary(report: Report) -> None:
    """The verdict comes last, where the eye lands."""
    console = _Console(highlight=False, soft_wrap=True)
    counts = report.counts()
    if tolerated := report.tolerated:
        console.print(Text(f"{words.TOLERATED} ({len(tolerated)})", "bold yellow"))
        console.print(Text("\n").join(_cases(report.cases_at(tolerated), len(tolerated))), end="\n\n")
    for standing in reversed(CaseStanding):
        if counts[standing] and standing != CaseStanding.PASS:
            console.print(
                Text(f"{STANDING_NAMES[standing]} ({counts[standing]})", f"bold {_COLOURS[standing]}")
            )
            lines = (
                _errors(report)
                if standing == CaseStanding.ERROR
                else _cases(report.cases(standing), counts[standing])
            )
            console.print(Text("\n").join(lines), end="\n\n")

    about = report.about
    console.print(
        _line(f"{about.suite} on {about.target}" + (f" ({about.label})" * bool(about.label)), "bold")
    )
    console.print(Padding(_table(report), (0, 0, 0, 2), expand=False), soft_wrap=False)
    console.line()
    for note in words.notes(report):
        console.print(Text.assemble(("Note: ", "yellow"), _line(note)))
    if about.url:
        console.print(_line(about.url))
    verdict = report.verdict.upper() + "".join(f" ({mark})" for mark in words.verdict_marks(about))
    effort = f"({', '.join(words.effort(report))})"
    console.print(
        Text(verdict, f"bold {_COLOURS[report.verdict]}"),
        _line(words.conclusion(report.counts(), about.unmatched_paths)),
        Text(effort, "dim"),
    )


def _table(report: Report) -> Table:
    table = Table("", box=None, pad_edge=False, padding=(0, 0, 0, 3))
    figures = report.figures
    for figure in figures:
        table.add_column(figure.label, justify="right")
    table.add_row("Passed", *map(_rate, figures))
    for standing in CaseStanding:
        counts = [figure.counts[standing] for figure in figures]
        if standing != CaseStanding.PASS and any(counts):
            cells = (Text(str(count), _COLOURS[standing] if count else "") for count in counts)
            table.add_row(STANDING_NAMES[standing], *cells)
    return table


def _rate(figure: Figure) -> str:
    rate = f"{figure.rate.passed} of {figure.rate.tested}"
    return f"{rate}, {figure.untested_text}" if figure.untested else rate


def _cases(cases: Iterable[CaseReport], count: int) -> list[Text]:
    lines = []
    for number, case in enumerate(islice(cases, _LISTED)):
        if number < _DETAILED:
            lines += _detailed(case)
        else:
            why = _line(words.why(case) or words.known(case))
            lines.append(Text.assemble(_line(case.id, "bold", indent=2), "  ", why))
    if (left := count - _LISTED) > 0:
        lines.append(_line(f"and {left} more; --json, --junit and --html list them all", "dim", indent=2))
    return lines


def _detailed(case: CaseReport) -> list[Text]:
    lines = [Text.assemble(_line(case.id, "bold", indent=2), _line(case.title, "dim", indent=2))]
    lines += [_line(aside, indent=4) for aside in words.asides(case)]
    if shown := words.telling(case):
        if shown.variables and case.standing.blocks:
            lines.append(_line(words.played_with(shown), "dim", indent=4))
        if not case.standing.blocks:  # It is shown on every run, so it must not crowd out what is new.
            lines.append(_line(words.trouble(shown), "dim", indent=4))
        else:
            lines += _failure(shown.failure) if shown.failure else []
            overall = (words.finding(check) for turn, check in shown.failures() if not turn)
            lines += [_line(f"x {at_place(OVERALL, text)}", "red", indent=4) for text in overall]
        if shown.diagnosis:
            lines.append(_line(words.cause(shown.diagnosis), "cyan", indent=4))
    return lines


def _failure(turn: TurnReport) -> list[Text]:
    reply = turn.reply or ", ".join(f"calls {call.name}" for call in turn.tool_calls)
    return [
        _line(f"Turn {turn.number}: {clipped(turn.user, _QUOTED)}", indent=4),
        _line(f"Reply: {clipped(reply, _QUOTED)}", "dim", indent=4),
        *(
            _line(f"x {words.finding(check)}", "red", indent=4)
            for check in turn.checks
            if check.verdict == Verdict.FAIL
        ),
        *([_line(turn.retrieval.sentence, "cyan", indent=4)] if turn.retrieval else []),
    ]


def _errors(report: Report) -> list[Text]:
    """An outage hits many cases alike, and is told once."""
    cases_by_error = defaultdict(list)
    for case in report.cases(CaseStanding.ERROR):
        shown = words.telling(case)
        turn = next((turn for turn in shown.turns if turn.verdict == Verdict.ERROR), None) if shown else None
        details = [f"turn {turn.number}"] if turn else []
        details += ["known failure"] * bool(case.known_failure)
        name = f"{case.id} ({', '.join(details)})" if details else case.id
        cases_by_error[words.why(case)].append(name)
    lines = []
    for error, names in islice(cases_by_error.items(), _LISTED):
        more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        lines += [_line(error, indent=2), _line(", ".join(names[:_NAMED]) + more, "dim", indent=4)]
    return lines


def _line(text: str, style: str = "", *, indent: int = 0) -> Text:
    """Always one line, so that a reply cannot pose as a verdict or as a command to a CI runner."""
    return Text(" " * indent + harmless(" ".join(text.split())) if text else "", style)
