"""Celery names the tasks and carries announcements. The database says what is left to do, and how it went."""

from celery import Celery
from django.conf import settings
from kombu.common import Broadcast

# Every worker hears every announcement, so a large run is shared from its first moment.
_EVERY_WORKER = Broadcast("convlab", routing_key="convlab")

app = Celery("convlab")
app.conf.update(
    broker_url=settings.REDIS_URL,
    broker_use_ssl=settings.REDIS_TLS,
    task_queues=[_EVERY_WORKER],
    task_default_queue="convlab",
    task_routes={"*": {"queue": "convlab", "exchange": "convlab", "routing_key": "convlab"}},
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    imports=["runs.worker.under_celery"],
)


def send(task: str) -> None:
    """Publish once or fail at once; by default a Redis that is down would block the page for six seconds."""
    options = {"max_retries": 0, "socket_timeout": 1, "socket_connect_timeout": 1}
    with app.connection_for_write(transport_options=options) as connection:
        # Celery declares nothing for a broadcast, and kombu's Redis then drops the message unpublished.
        app.send_task(task, connection=connection, retry=False, declare=[_EVERY_WORKER.exchange])
