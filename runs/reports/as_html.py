"""The report as one HTML file that loads nothing and runs nothing. Its template is report.html.jinja."""

import json
from base64 import b64encode
from collections.abc import Iterator
from functools import cache, partial
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from cases.i18n import gettext, ngettext
from convlab.terminal import harmless
from runs.markup import reply_html
from runs.reports import words
from runs.reports.figures import STANDING_NAMES
from runs.reports.report import Report
from runs.reports.values import TurnReport


def write_html(report: Report, language: str = "en") -> Iterator[str]:
    style = files("runs.reports").joinpath("report.css").read_text(encoding="utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return _template().generate(report=report, language=language, style=Markup(style), digest=digest)


@cache
def _template() -> Template:
    """Jinja and not Django's templates, since a gate on files loads no Django."""
    environment = Environment(
        loader=PackageLoader("runs.reports", ""),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(_=gettext, ngettext=ngettext, words=words, standings=STANDING_NAMES)
    environment.filters.update(reply=_reply, json=partial(json.dumps, ensure_ascii=False, indent=2))
    return environment.get_template("report.html.jinja")


def _printable(value: object) -> object:
    return value if isinstance(value, Markup) else harmless(str(value).replace("\r\n", "\n"))


def _reply(turn: TurnReport) -> Markup:
    return Markup(harmless(reply_html(turn.reply or "", turn.checks)))
