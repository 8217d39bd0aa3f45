"""Pages with 100,000 and with 1,000,000 stored turns, and with a run of 12,000 cases.

python -m benchmarks.pages [--only history|large-run] [--rounds N]
"""

import argparse
import copy
import os
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import large_run
from convlab.startup import start_django
from tests.support.services import Postgres

_SIZES = (100_000, 1_000_000)
_AIM = 1.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["history", "large-run"])
    parser.add_argument("--rounds", type=int, default=15, help="the median of this many is shown")
    args = parser.parse_args()
    with ExitStack() as running:
        postgres = Postgres()
        running.callback(postgres.close)
        if args.only != "history":
            large_run.measure("the embedded default", args.rounds, DATABASE_URL="")
            large_run.measure("PostgreSQL", args.rounds, DATABASE_URL=postgres.new_database())
        if args.only != "large-run":
            home = running.enter_context(TemporaryDirectory())
            os.environ.update(CONVLAB_HOME=home, DATABASE_URL=postgres.new_database(), REDIS_URL="")
            start_django()
            _compare_histories(args.rounds)


def _compare_histories(rounds: int) -> None:
    from django.db import connections
    from django.test import Client

    from benchmarks import history
    from runs.models import Turn
    from tests.support import making

    client, admin = Client(headers={"host": "localhost"}), making.person("admin")
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
    suite = history.first_day(admin)
    databases = []
    for turns in _SIZES:
        if databases:
            connections["default"] = _copy_of(connections["default"])
        seconds = history.grow_to(turns)
        print(f"Seeded {Turn.objects.count():,} turns in {seconds:.0f} s.", flush=True)
        databases.append((connections["default"], dict(_pages(suite))))

    print(
        f"\n| page | {_SIZES[0]:,} turns | {_SIZES[1]:,} turns | ratio (aim {_AIM}) | queries |\n"
        + "|---" * 5
        + "|"
    )
    for name in databases[0][1]:
        samples: list[list[tuple[float, int]]] = [[], []]
        for _ in range(rounds + 1):  # In turns, so that both meet the same load.
            for taken, (database, pages) in zip(samples, databases, strict=True):
                connections["default"] = database
                taken.append(_open(client, database, pages[name]))
        small, large = (
            1000 * statistics.median(seconds for seconds, _count in sample[1:]) for sample in samples
        )
        queries = " and ".join(str(sample[-1][1]) for sample in samples)
        print(f"| {name} | {small:.1f} ms | {large:.1f} ms | {large / small:.2f}× | {queries} |", flush=True)


def _copy_of(database: Any) -> Any:
    settings = copy.deepcopy(database.settings_dict) | {"NAME": "larger"}
    with database.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE larger TEMPLATE {database.settings_dict['NAME']}")
    return type(database)(settings)


def _open(client: Any, database: Any, url: str) -> tuple[float, int]:
    queries = []

    def count(execute: Any, sql: str, *args: Any) -> Any:
        queries.append(sql)
        return execute(sql, *args)

    with database.execute_wrapper(count):
        started = time.perf_counter()
        response = client.get(url)
        seconds = time.perf_counter() - started
    if response.status_code != 200:
        raise RuntimeError(f"{url} answered with {response.status_code}.")
    return seconds, len(queries)


def _pages(suite: Any) -> Iterator[tuple[str, str]]:
    from django.urls import reverse

    from review.services.queue import waiting

    run, other = suite.runs.filter(kind="gate").order_by("-id")[:2]
    failed = run.cases.filter(verdict="fail").earliest("id")
    lists = "overview runs insights cases coverage explore scenarios personas review review_decided"
    for name in (*lists.split(), "review_sample", "review_drafts", "judges", "targets", "audit", "status"):
        yield name, f"{reverse(name)}?suite={suite.pk}"
    yield "runs, failed only", f"{reverse('runs')}?verdict=fail"
    yield "compare", f"{reverse('compare')}?a={run.pk}&b={other.pk}"
    details = {
        "run": run.pk,
        "run_analysis": run.pk,
        "run_diagnosis": run.pk,
        "conversation": failed.shown_id,
        "case_results": failed.case_id,
        "campaign": suite.campaigns.latest("id").pk,
        "candidate": waiting().latest("id").pk,
    }
    for name, pk in details.items():
        yield name, reverse(name, args=[pk])


if __name__ == "__main__":
    main()
