"""The files that a report can become."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from runs.reports.as_json import write_json, write_lines
from runs.reports.as_junit import write_junit
from runs.reports.as_markdown import write_markdown
from runs.reports.report import Report


class Writer(NamedTuple):
    write: Callable[[Report], Iterator[str]]
    extension: str
    content_type: str


def _write_html(report: Report) -> Iterator[str]:
    # Jinja and Markdown take a while to import, and most gates write no HTML.
    from runs.reports.as_html import write_html

    return write_html(report)


WRITERS = {
    "json": Writer(write_json, "json", "application/json"),
    "jsonl": Writer(write_lines, "jsonl", "application/jsonl"),
    "junit": Writer(write_junit, "xml", "application/xml"),
    "html": Writer(_write_html, "html", "text/html; charset=utf-8"),
    "markdown": Writer(write_markdown, "md", "text/markdown; charset=utf-8"),
}
