"""The one door for background work."""

import base64
import json

from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.db import transaction
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import get_language

from convlab.accounts.access import Request
from convlab.jobs.announce import announce
from convlab.jobs.models import Job, JobText
from convlab.jobs.task import Attempt, JobLost
from runs.encryption import decrypt, encrypt


def enqueue(task: str, *ids: int, request: Request | None = None, **fields: str) -> Job:
    """Have a worker run the task of this name, once the caller's transaction has committed.

    With `request`, that person waits for it: the task gets the form that they posted, with `fields` set
    in it, and returns the HTML that `views.job_state` shows them.
    """
    job, form = Job(task=task, args=ids), None
    if request:
        job.by, job.language, form = request.user, get_language(), _sealed_form(request, fields)
    with transaction.atomic():
        job.save()
        if form:
            JobText.objects.create(job=job, sealed_text=form)
        announce("jobs.run")
    return job


def posted_form(job: Job) -> tuple[QueryDict, MultiValueDict[str, UploadedFile]]:
    fields, sent = json.loads(text_of(job))
    data, files = QueryDict(mutable=True), MultiValueDict[str, UploadedFile]()
    for field, values in fields:
        data.setlist(field, values)
    for field, name, content in sent:
        files.appendlist(field, SimpleUploadedFile(name, base64.b64decode(content)))
    return data, files


def keep(attempt: Attempt, **fields: str) -> None:
    """Add to the job's form, in the transaction of a step that another try must not take again."""
    if attempt.lost or not attempt.row.select_for_update().exists():
        raise JobLost
    posted, files = json.loads(text_of(attempt.job))
    posted += [(field, [value]) for field, value in fields.items()]
    JobText.objects.filter(job=attempt.job).update(sealed_text=encrypt(json.dumps([posted, files])))


def text_of(job: Job) -> str:
    return decrypt(JobText.objects.get(job=job).sealed_text)


def forget_answers() -> None:
    """For a purge: an answer may quote the text."""
    Job.objects.filter(by__isnull=False, finished_at__isnull=False).delete()


def _sealed_form(request: Request, fields: dict[str, str]) -> str:
    values = dict(request.POST.lists()) | {field: [value] for field, value in fields.items()}
    files = [
        (field, file.name, base64.b64encode(b"".join(file.chunks())).decode())
        for field in request.FILES
        for file in request.FILES.getlist(field)
    ]
    return encrypt(json.dumps([list(values.items()), files]))
