"""Ctrl-C, and the SIGTERM with which a CI server cancels a job."""

import signal
from collections.abc import Callable
from typing import Self

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_INSISTING = 3  # Launchers pass a terminal's Ctrl-C on, so one key press can arrive twice.


class Interruption:
    """Raises KeyboardInterrupt until there is something to report; after `defer`, only on insisting."""

    def __init__(self) -> None:
        self.happened = False
        self._count = 0
        self._notify: Callable[[], object] | None = None

    def __enter__(self) -> Self:
        self._before = {number: signal.signal(number, self._handle) for number in _SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def defer(self, notify: Callable[[], object] = lambda: None) -> None:
        self._notify = notify

    def _handle(self, *_: object) -> None:
        self.happened = True
        self._count += 1
        if not self._notify or self._count >= _INSISTING:
            raise KeyboardInterrupt
        self._notify()
