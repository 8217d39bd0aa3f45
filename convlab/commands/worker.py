"""`convlab worker`."""

import argparse
import gc
import os
import signal
import socket
import sys
import threading
from contextlib import suppress

from django.conf import settings

from convlab import environment
from convlab.commands import UsageError
from convlab.startup import load_apps, say, start_django, using_the_database, warn_of_redis_without_postgres


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It needs DATABASE_URL, and hears of work sooner with REDIS_URL. Start any number."
    parser.add_argument(
        "--check", action="store_true", help="start none; exit 0 if a worker on this machine is alive, else 2"
    )


def run(args: argparse.Namespace) -> int:
    load_apps()
    if args.check:
        return _check()
    if not (settings.REDIS_URL or environment.text("DATABASE_URL")):
        raise UsageError("Set REDIS_URL and DATABASE_URL. Without them, `convlab serve` is its own worker.")
    start_django()
    warn_of_redis_without_postgres()

    import runs.targets.openai.client  # noqa: F401 - Now, so that the first run does not wait for the SDK.

    # Else the collector goes through every loaded module again and again while conversations play.
    gc.freeze()
    gc.set_threshold(20_000)
    return _under_celery() if settings.REDIS_URL else _without_redis()


def _without_redis() -> int:
    from runs.worker.worker import Worker

    worker = Worker()
    worker.start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        say("The worker is running. Without REDIS_URL, it looks for work once a second.")
        threading.Event().wait()
    worker.stop()
    return 0


def _under_celery() -> int:
    from convlab.celery import app

    # One thread plays; the other takes announcements meanwhile.
    worker = app.Worker(
        pool="threads",
        concurrency=2,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    if settings.LOG_FORMAT == "json":  # Celery writes a line of plain text there when it stops.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    say("The worker is running.")
    worker.start()
    return worker.exitcode or 0


def _check() -> int:
    from runs.worker.presence import live_workers

    with using_the_database():
        if not live_workers().filter(name__startswith=f"{socket.gethostname()}:").exists():
            raise UsageError("No worker on this machine has given a recent sign of life.")
    print("A worker on this machine is alive.")
    return 0
