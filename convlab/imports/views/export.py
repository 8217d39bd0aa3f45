"""The export page and its downloads."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from cases.formats.chats.openai_messages import write_line
from cases.formats.sheets import export
from cases.services.export import FORMATS, case_file
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request
from convlab.imports.bases import exported
from convlab.web import params
from convlab.web.downloads import attachment
from runs.services import transcripts

_NOTES = 200


def export_page(request: Request) -> HttpResponse:
    suite, (format, drafts) = chosen_suite(request), _choice(request)
    if suite is None:
        return render(request, "imports/export.html")
    cases = suite.cases.filter(archived_at=None)
    notes = []
    if format in ("csv", "xlsx"):
        notes = export.left_out(case_file(suite, drafts=drafts), workbook=format == "xlsx")
    context = {
        "suite": suite,
        "format": format,
        "drafts": drafts,
        "all": cases.count(),
        "frozen": cases.exclude(current=None).count(),
        "conversations": transcripts.queued(suite).count(),
        "notes": notes[:_NOTES],
        "more_notes": max(0, len(notes) - _NOTES),
    }
    return render(request, "imports/export.html", context)


def download(request: Request) -> HttpResponse:
    suite, (format, drafts) = chosen_suite(request), _choice(request)
    if suite is None:
        raise Http404
    name = slugify(suite.name, allow_unicode=True) or "suite"
    if params.text(request.GET, "as") == "transcripts":
        lines = "".join(map(write_line, transcripts.transcripts_of(suite)))
        return attachment(lines.encode(), "application/x-ndjson", f"{name}-conversations.jsonl")
    data, _notes = FORMATS[format].write(exported(suite, request.user, format, drafts=drafts))
    return attachment(data, FORMATS[format].content_type, f"{name}.{format}")


def _choice(request: Request) -> tuple[str, bool]:
    format = params.text(request.GET, "format")
    return format if format in FORMATS else "yaml", params.text(request.GET, "drafts") == "1"
