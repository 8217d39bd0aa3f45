"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Show = Callable[[int, int, int], None]
"""Takes how many are finished, how many of those did not pass, and the total (0 if open)."""

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(doing: str, things: str = "conversations") -> Iterator[Show]:
    if not sys.stderr.isatty():
        yield _lines(doing, things)
        return

    from rich import progress as parts
    from rich.console import Console

    columns = (
        parts.TextColumn(doing),
        parts.BarColumn(),
        parts.TextColumn("{task.description}"),
        parts.TimeRemainingColumn(),
    )
    with parts.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, bad, total: bar.update(
            task, completed=done, total=total or None, description=_state(things, done, bad, total)
        )


def _lines(doing: str, things: str) -> Show:
    last = time.monotonic()

    def show(done: int, bad: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{doing}: {_state(things, done, bad, total)}", file=sys.stderr, flush=True)

    return show


def _state(things: str, done: int, bad: int, total: int) -> str:
    return f"{done}{f' of {total}' if total else ''} {things}{f', {bad} not passed' if bad else ''}"
