"""`convlab worker`."""

import argparse
import gc

from convlab.commands import UsageError
from convlab.startup import start_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It needs DATABASE_URL and REDIS_URL. Start as many as you like."


def run(args: argparse.Namespace) -> int:
    from django.conf import settings

    start_django()
    if not settings.REDIS_URL:
        raise UsageError("Set REDIS_URL. Without Redis, `convlab serve` is its own worker.")

    import runs.targets.openai.client  # noqa: F401 - Now, so that the first run does not wait for the SDK.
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
    # Else the collector goes through every loaded module again and again while conversations play.
    gc.freeze()
    gc.set_threshold(20_000)
    print("The worker is running.", flush=True)
    worker.start()
    return worker.exitcode or 0
