"""Logs that come through the page or the API, and that a worker screens."""

from contextlib import nullcontext
from functools import partial

from django.utils.translation import gettext as _

from cases.formats.found import Options
from cases.formats.logs import LogFile, LogReader
from cases.i18n import numeral
from cases.models import Suite
from cases.values import storable
from convlab.accounts.access import Request
from convlab.jobs.models import Job
from convlab.jobs.queue import enqueue, posted_form
from convlab.jobs.task import current_attempt
from review.services.screening import Screening
from review.services.screening_report import ScreeningReport

_MILLION = 1_000_000  # A job's arguments are whole numbers.


def send(task: str, request: Request, suite: Suite, sample: float, mask: bool) -> Job:
    """The log is the request's `files`."""
    return enqueue(task, suite.pk, round(sample * _MILLION), int(mask), request=request)


def screen(suite_id: int, millionths: int, mask: int) -> ScreeningReport:
    attempt, suite = current_attempt.get(), Suite.objects.get(pk=suite_id)
    attempt.report(_("Reading…"), 0, 0)
    uploads = posted_form(attempt.job)[1].getlist("files")
    files = [LogFile(storable(file.name or ""), partial(nullcontext, file.file)) for file in uploads]  # type: ignore[arg-type]
    reader = LogReader(Options(), suite.language)
    screening = Screening(suite, attempt.job.by, sample=millionths / _MILLION, mask=bool(mask))
    screening.run(
        reader.read(files),
        lambda read: attempt.report(_("Screened so far: %(count)s") % {"count": numeral(read)}, 0, 0),
    )
    return ScreeningReport(screening, reader)
