"""A stored gate on two Celery workers, from its start to its verdict, against the bare loop.

python -m benchmarks.gate_stored [--rounds N] [--skip-large]
"""

import argparse
import asyncio
import os
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import psutil

from benchmarks import bare, mock, workload
from convlab.startup import start_django
from tests.support.services import Installation, Postgres, Redis

_AT_ONCE = 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="the median of this many is shown")
    parser.add_argument("--skip-large", action="store_true", help="leave out 100 times the usual suite")
    args = parser.parse_args()
    with ExitStack() as running:
        url = running.enter_context(mock.running())
        workers = start_services(running)
        print(
            "| cases | at once | bare loop | stored gate | ratio | aim | wall a turn | CPU a turn | memory |"
        )
        print("|---" * 9 + "|")
        _compare(url, workers, 1, rounds=1)  # Workers in service have their imports behind them.
        print(_compare(url, workers, 10, rounds=args.rounds), flush=True)
        if not args.skip_large:
            print(_compare(url, workers, 100, rounds=1))


def start_services(running: ExitStack) -> list[psutil.Process]:
    postgres = Postgres(options="")  # With fsync, unlike in the tests.
    running.callback(postgres.close)
    redis = Redis()
    running.callback(redis.stop)
    home = running.enter_context(TemporaryDirectory())
    site = Installation(home, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
    running.callback(site.close)
    os.environ.update(site.env)
    start_django()
    return [psutil.Process(site.start("worker").pid) for _ in range(2)]


def _compare(url: str, workers: list[psutil.Process], times: int, *, rounds: int) -> str:
    gate = prepare_gate(url, times)
    limits, walls = [], []
    cpu_before = _cpu(workers)
    for _ in range(rounds):  # In turns, so that both meet the same load.
        limits.append(_seconds(lambda: asyncio.run(bare.play(url, times, _AT_ONCE))))
        walls.append(_seconds(gate))
        _wait_for_the_wrap_up()
    limit, wall, turns = statistics.median(limits), statistics.median(walls), workload.TURNS * times
    cpu = (_cpu(workers) - cpu_before) / rounds
    return (
        f"| {workload.CASES * times} | {_AT_ONCE} | {limit:.2f} s | {wall:.2f} s | {wall / limit:.2f}× "
        f"| 1.15× | {1000 * wall / turns:.2f} ms | {1000 * cpu / turns:.2f} ms "
        f"| {max(map(_peak, workers)):.0f} MB |"
    )


def prepare_gate(url: str, times: int, at_once: int = _AT_ONCE) -> Callable[[], None]:
    from django.db import transaction

    from runs.models import Run, Turn
    from tests.support import making

    data = workload.case_file(times)
    with transaction.atomic():
        suite = making.suite(f"{times} times", data["terms"])
        for case in data["cases"]:
            making.case(suite, case["id"], *case["turns"])
    target = making.target(url, suite.name, concurrency=at_once, model=mock.MODEL, retries=3)

    def gate() -> None:
        run = Run.objects.filter(pk=making.gate(suite, target).pk)
        while not (verdict := run.values_list("verdict", flat=True).get()):
            time.sleep(0.03)
        stored = Turn.objects.filter(conversation__run__in=run).count()
        if (verdict, stored) != ("pass", workload.TURNS * times):
            raise RuntimeError(f"The gate ended as {verdict} with {stored} turns.")

    return gate


def _wait_for_the_wrap_up() -> None:
    """It follows the verdict, and would slow the next bare loop down."""
    from runs.models import Run

    while Run.objects.filter(wrapped_up=False).exists():
        time.sleep(0.1)


def _seconds(work: Callable[[], None]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _cpu(workers: list[psutil.Process]) -> float:
    return sum(sum(worker.cpu_times()[:2]) for worker in workers)


def _peak(worker: psutil.Process) -> float:
    """The most megabytes that the process has held, which only Linux tells of another process."""
    with open(f"/proc/{worker.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


if __name__ == "__main__":
    main()
