"""Downloading a stored gate's report."""

from tempfile import TemporaryFile

from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from runs.models import Run
from runs.reports.as_html import write_html
from runs.reports.stored import report_of
from runs.reports.writers import WRITERS


@require_safe
def download(request: HttpRequest, pk: int, format: str) -> FileResponse:
    if format not in WRITERS:
        raise Http404
    return report_file(get_object_or_404(Run, pk=pk, kind=Run.Kind.GATE, finished_at__isnull=False), format)


def report_file(run: Run, format: str) -> FileResponse:
    """Written out first, so that a fault gives an error and never a report that is cut short."""
    writer = WRITERS[format]
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with report_of(run) as report:
        pieces = write_html(report, get_language()) if format == "html" else writer.write(report)
        file.writelines(piece.encode() for piece in pieces)
    file.seek(0)
    name = f"convlab-run-{run.pk}.{writer.extension}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=writer.content_type)
