"""The upload page, for authors with anything and for reviewers with real conversations."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from cases.formats.sheets import export
from cases.formats.sheets.table_writer import XLSX_TYPE
from cases.formats.text import MAX_BYTES
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role
from convlab.imports import preview
from convlab.imports.forms import UploadForm
from convlab.jobs.queue import enqueue
from convlab.jobs.views import job_state
from convlab.web.downloads import attachment


@never_cache
@requires(Role.AUTHOR)
def import_page(request: Request) -> HttpResponse:
    return _page(request, escalations=False)


@never_cache
@requires(Role.AUTHOR, Role.REVIEWER)
def escalations_page(request: Request) -> HttpResponse:
    return _page(request, escalations=True)


def template(request: Request) -> HttpResponse:
    return attachment(export.template(), XLSX_TYPE, "convlab-template.xlsx")


def _page(request: Request, *, escalations: bool) -> HttpResponse:
    if request.method != "POST":
        suite = chosen_suite(request)
        form = UploadForm(initial={"suite": suite}, escalations=escalations)
        limits = {"max_bytes": MAX_BYTES, "max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
        return render(request, "imports/import.html", {"form": form, "suite": suite} | limits)
    if "confirm" in request.POST:
        job = enqueue("imports.add_escalations" if escalations else "imports.import_files", request=request)
        return job_state(request, job.pk)
    form = UploadForm(request.POST, request.FILES, escalations=escalations)
    return render(request, "imports/preview.html", preview.context_of(form, request.user))
