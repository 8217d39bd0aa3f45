"""Playing one run in the command that started it."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from convlab.jobs.runner import due_jobs, run_now
from runs import reasons
from runs.models import Delivery, Run
from runs.services.finish_run import stop_run
from runs.worker.player import Player
from runs.worker.run_context import Keys


def play_in_process(
    run: Run, keys: Keys, *, concurrency: int, on_progress: Callable[[Run], None] | None = None
) -> bool:
    """Play a run that was made with `here` to its end. Ctrl-C cancels it, and then the answer is False."""
    player = Player(concurrency, only=run.pk, keys=keys)
    with _on_interrupt(player.quit) as interrupted, ThreadPoolExecutor(1) as thread:
        playing = thread.submit(asyncio.run, player.play())
        try:
            while wait([playing], timeout=0.2).not_done:
                if on_progress:
                    run.refresh_from_db(fields=["done", "total"])
                    on_progress(run)
        finally:
            player.quit()
        playing.result()
        stop_run(run.pk, reasons.CANCELLED())  # Does nothing to a run that has finished.
    run_now(due_jobs().filter(task__in=["runs.after_run", "runs.send_webhook"], args__0=run.pk))
    for news_id in Delivery.objects.filter(run=run).values_list("pk", flat=True):
        run_now(due_jobs().filter(task="runs.send_news", args__0=news_id))
    run.refresh_from_db()
    return not interrupted.is_set()


@contextmanager
def _on_interrupt(stop: Callable[[], None]) -> Iterator[threading.Event]:
    interrupted = threading.Event()

    def handle(*_: object) -> None:
        interrupted.set()
        stop()

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, handle) for number in signals}
    try:
        yield interrupted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
