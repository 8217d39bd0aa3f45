"""Keeping the garbage collector away from modules and cases, which live until the command ends.

Walking them slows the start, and would make each turn dearer the larger the suite is.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_OBJECTS = 20_000  # Python's 700 is less than the requests in flight hold.


@contextmanager
def paused() -> Iterator[None]:
    """Whoever starts playing inside this block must call `resume` first."""
    thresholds = gc.get_threshold()
    gc.disable()
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.enable()


def resume() -> None:
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    gc.enable()
