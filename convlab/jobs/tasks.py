from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now

from convlab.jobs.models import Job
from convlab.jobs.task import task


@task("jobs.clean_up", every=timedelta(minutes=1))
def clean_up() -> None:
    """An answer waits a little for its page. A job that was given up stays a week, for the status page."""
    done = Q(error__isnull=True, finished_at__lt=Now() - timedelta(minutes=10))
    Job.objects.filter(done | Q(finished_at__lt=Now() - timedelta(days=7))).delete()
