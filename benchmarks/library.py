"""The library's pages and bulk actions, and a gate's page, at 120 and at 12,000 cases.

python -m benchmarks.library
"""

import os
import time
from collections.abc import Callable, Iterator
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from convlab.startup import start_django

if TYPE_CHECKING:
    from cases.models import Suite
    from runs.models import Run

_RUNS = 5


def main() -> None:
    with TemporaryDirectory() as home:
        os.environ |= {"CONVLAB_HOME": home, "DATABASE_URL": ""}
        start_django()
        dict(_measured("Warming up", 1))
        small, large = dict(_measured("Small", 1)), dict(_measured("Large", 100))
    print("| CPU seconds | 120 cases | 12,000 cases | ratio |\n|---|---|---|---|")
    for name, seconds in small.items():
        print(f"| {name} | {seconds:.3f} | {large[name]:.3f} | {large[name] / seconds:.1f} |")


def _measured(name: str, times: int) -> Iterator[tuple[str, float]]:
    from django.test import Client
    from django.urls import reverse

    from cases.services.bulk import freeze_drafts
    from cases.services.seen import Seen
    from cases.services.terms import add_term
    from cases.terms import Term
    from convlab.library.coverage import coverage_of
    from tests.support import making

    suite, ids = _suite(name, times)
    yield "Freeze all", _seconds(lambda: freeze_drafts(suite, ids, None))
    _add_results(suite, ids)
    client = Client(SERVER_NAME="localhost")
    client.force_login(making.person("author"), backend="django.contrib.auth.backends.ModelBackend")

    def open_page(path: str, **query: str) -> float:
        def get() -> None:
            assert client.get(path, {"suite": suite.pk, **query}).status_code == 200

        return min(_seconds(get) for _ in range(3))

    yield "List", open_page("/cases/")
    yield "Search", open_page("/cases/", q="housing seal")
    yield "Filter by last result", open_page("/cases/", result="fail")
    yield (
        "Coverage, first visit: until the page shows",
        _seconds(lambda: client.get("/cases/coverage/", {"suite": suite.pk})),
    )
    yield "Coverage, first visit: reading the rest", _seconds(lambda: coverage_of(suite, len(ids)))
    yield "Coverage, later", open_page("/cases/coverage/")
    run = _half_played(suite)
    yield "The page of a running gate", open_page(run.get_absolute_url())
    _finish(run)
    yield "The same page at rest", open_page(run.get_absolute_url())
    yield "Add a term that no case uses", _seconds(lambda: add_term(suite, Term(name="impeller"), None))
    term = suite.terms.all()[0]
    typed = {
        "name": "Heritage",
        "group": term.group,
        "also": "\n".join(term.also),
        "signs": "\n".join(term.signs),
    }

    def post(work: str, route: str, *more: int, **sent: str) -> Iterator[tuple[str, float]]:
        """What the person waits for, and what a worker then does while the page shows its progress."""
        url, sent = reverse(route, args=[suite.pk, *more]), sent | {"seen": str(Seen.of(suite))}
        yield f"{work}: the request", _seconds(lambda: client.post(url, sent, follow=True))
        yield f"{work}: in the background", _seconds(making.run_jobs)

    yield from post("Preview renaming a term of 9 cases in 10", "term", term.pk, **typed)
    yield from post("Rename it", "term", term.pk, **typed, step="keep")
    assert suite.terms.filter(name="Heritage").exists()
    yield from post("Refreeze all", "suite_refreeze")
    yield from post("Switch the reading", "suite_reading")
    assert not suite.cases.filter(behind=True).exists()
    assert suite.cases.filter(current__script__has_key="reading").exists() == (suite.reading == "literal")


def _suite(name: str, times: int) -> tuple["Suite", list[int]]:
    from cases.services.bulk_storage import add_drafts
    from convlab.demo.suite import sample_suite
    from tests.support import making

    file = sample_suite("en")
    suite = making.suite(name, [term.dump() for term in file.terms])
    values = (
        case.model_copy(update={"id": f"{case.id}-{copy}"}) for copy in range(times) for case in file.cases
    )
    return suite, [case.pk for case in add_drafts(suite, values, None, "imported")]


def _add_results(suite: "Suite", ids: list[int]) -> None:
    from runs.models import Run, RunCase
    from tests.support import making

    target = making.target("http://127.0.0.1:9/v1", suite.name)  # Never called.
    for _ in range(_RUNS):
        run = Run.objects.create(suite=suite, kind=Run.Kind.GATE, target=target, assistant=target.snapshot())
        RunCase.objects.bulk_create(
            RunCase(run=run, case_id=pk, verdict="pass" if pk % 2 else "fail") for pk in ids
        )


def _half_played(suite: "Suite") -> "Run":
    from runs.models import Target
    from tests.support import making

    run: Run = making.gate(suite, Target.objects.get(name=suite.name))  # No worker is there to play it.
    first = run.cases.earliest("id").pk
    passed = run.cases.filter(pk__lt=first + run.cases.count() // 2)
    passed.update(verdict="pass", marks="pppp", shown_id=run.conversations.earliest("id").pk)
    return run


def _finish(run: "Run") -> None:
    from django.utils import timezone

    from runs.analytics.summaries import summary_of

    run.cases.update(verdict="pass", marks="pppp", shown_id=run.conversations.earliest("id").pk)
    run.done, run.verdict, run.finished_at = run.total, "pass", timezone.now()
    run.save()
    summary_of(run)


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    main()
