"""The worker under Celery: the two announcements that it hears, its start and its stop."""

from celery import shared_task, signals

from runs.worker.worker import Worker

worker = Worker()


@shared_task(name="runs.play")
def play() -> None:
    worker.play()


@shared_task(name="jobs.run")
def run_jobs() -> None:
    worker.jobs.wake()


@signals.worker_init.connect
def _start(**_: object) -> None:
    worker.start()


@signals.worker_shutting_down.connect
def _drain(**_: object) -> None:
    """A warm shutdown waits for the task, which would otherwise refill for as long as there is work."""
    worker.drain()


@signals.worker_shutdown.connect
def _stop(**_: object) -> None:
    worker.stop()
