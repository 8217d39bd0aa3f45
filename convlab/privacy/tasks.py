from datetime import timedelta

from convlab.jobs.task import task
from convlab.privacy import retention


@task("privacy.enforce_retention", every=timedelta(hours=1))
def enforce_retention() -> None:
    retention.enforce()
