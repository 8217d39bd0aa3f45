"""The upload page, for authors with anything and for reviewers with real conversations."""

from django.conf import settings
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from cases.formats.errors import FormatError
from cases.formats.sheets import export
from cases.formats.sheets.table_writer import XLSX_TYPE
from cases.formats.text import MAX_BYTES
from cases.views.current_suite import chosen_suite
from convlab.accounts.access import Request, requires
from convlab.accounts.models import Role, User
from convlab.imports import preview
from convlab.imports.forms import UploadForm
from convlab.imports.progress import Report, streamed
from convlab.web.downloads import attachment
from review.services.queue import waiting_count


@never_cache
@requires(Role.AUTHOR)
def import_page(request: Request) -> HttpResponseBase:
    return _page(request, escalations=False)


@never_cache
@requires(Role.AUTHOR, Role.REVIEWER)
def escalations_page(request: Request) -> HttpResponseBase:
    return _page(request, escalations=True)


def template(request: Request) -> HttpResponse:
    return attachment(export.template(), XLSX_TYPE, "convlab-template.xlsx")


def _page(request: Request, *, escalations: bool) -> HttpResponseBase:
    if request.method != "POST":
        suite = chosen_suite(request)
        form = UploadForm(initial={"suite": suite}, escalations=escalations)
        limits = {"max_bytes": MAX_BYTES, "max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
        return render(request, "imports/import.html", {"form": form, "suite": suite} | limits)
    form = UploadForm(request.POST, request.FILES, escalations=escalations)
    if "confirm" in request.POST:
        by = User.objects.get(pk=request.user.pk)
        return streamed(lambda report: _import(form, by, report))
    return render(request, "imports/preview.html", preview.context_of(form, request.user))


def _import(form: UploadForm, by: User, report: Report) -> str:
    if not form.is_valid():
        return render_to_string("imports/preview.html", {"form": form})
    stages = {"comparing": _("Comparing with the suite…"), "writing": _("Writing…")}
    try:
        job = form.job(form.reader().read(form.uploads()), by)
        job.on_progress = lambda stage, done, total: report(stages[stage], done, total)
        outcome = job.run()
    except FormatError as error:
        return render_to_string("imports/preview.html", {"form": form, "refusal": str(error)})
    context = {"form": form, "outcome": outcome, "suite": outcome.plan.suite}
    context |= {"lacks_judge": preview.lacks_judge(outcome.plan), "waiting": waiting_count()}
    return render_to_string("imports/done.html", context)
