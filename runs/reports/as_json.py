"""The report as JSON for pipelines, and as JSON Lines, which can be read back one case at a time."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from cases.script import Kind
from runs.engine.verdicts import CaseStanding
from runs.reports.report import Report
from runs.reports.values import About, CaseReport


def write_json(report: Report) -> Iterator[str]:
    yield json.dumps(_head(report), indent=2).removesuffix("\n}") + ',\n  "cases": ['
    for number, case in enumerate(report.cases_as_json()):
        yield f"{',' if number else ''}\n    {case}"
    yield "\n  ]\n}\n"


def write_lines(report: Report) -> Iterator[str]:
    yield json.dumps(_head(report)) + "\n"
    for case in report.cases_as_json():
        yield case + "\n"


def read_lines(lines: Iterable[bytes]) -> Report:
    """The reverse of `write_lines`. A ValueError if that is not what this is, or not all of it."""
    rest = iter(lines)
    head = json.loads(next(rest, b""))
    report = Report(About.model_validate(head))
    for line in rest:
        report.add(CaseReport.model_validate_json(line))
    if any(head.get(key) != _head(report)[key] for key in ("verdict", "counts")):
        raise ValueError("The report's cases do not add up to its totals.")
    return report


def _head(report: Report) -> dict[str, Any]:
    counts = {kind: report.counts(kind) for kind in Kind}
    # The command of 0.1.0 refuses a server's report that has a count which it does not know.
    standings = [
        name for name in CaseStanding if name != CaseStanding.STILL_FAILING or report.about.baseline_from
    ]
    return {
        "verdict": report.verdict,
        **report.about.model_dump(mode="json"),
        "counts": {kind: {standing: counts[kind][standing] for standing in standings} for kind in Kind},
        "figures": {figure.kind: figure.data() for figure in report.figures},
        "usage": report.usage.model_dump(),
        "notes": [{"text": note, "turns": turns} for note, turns in report.notes.most_common()],
    }
