from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from cases.i18n import gettext_noop
from cases.reasons import Reason, define

WORKER_DIED = define("job.worker_died", gettext_noop("The worker stopped in the middle of it."))
CRASHED = define(
    "job.crashed", gettext_noop("convlab itself failed here (%(error)s). The worker's log says more.")
)


class Job(models.Model):
    """One call of a task. The row is the truth; Redis only says that there is one."""

    task = models.CharField(max_length=100)
    args = models.JSONField(default=list)
    # Who waits for it on a page, and in which language.
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=10, blank=True)
    # When a worker may take it. For one that is running, this is the end of its lease.
    due_at = models.DateTimeField(db_default=Now())
    running = models.BooleanField(default=False)
    tries = models.PositiveIntegerField(default=0)  # Also tells a worker that the job has gone to another.
    progress = models.JSONField(null=True)
    error = models.JSONField(null=True)  # Of the last try. A finished job that has one was given up.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["task", "id"], condition=Q(finished_at=None), name="job_unfinished")]

    def __str__(self) -> str:
        return f"{self.task} {self.args}"

    @property
    def last_error(self) -> Reason | None:
        return Reason.model_validate(self.error) if self.error else None


class JobText(models.Model):
    """The form that a person posted and, once the job is done, only the answer. It is not backed up.

    An upload is not masked yet, so it is encrypted: a database's log keeps what was deleted.
    """

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="+")
    sealed_text = models.TextField()

    def __str__(self) -> str:
        return str(self.job_id)
