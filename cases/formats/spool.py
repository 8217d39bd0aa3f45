"""Grouping more entries than fit into memory."""

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Spool(Generic[_Item]):
    """Entries in a temporary database, which SQLite keeps in a file without a name once it grows."""

    def __init__(self) -> None:
        self._database: sqlite3.Connection | None = None

    def add(self, key: str, item: _Item, order: float = 0) -> None:
        if self._database is None:
            self._database = sqlite3.connect("")
            self._database.execute("CREATE TABLE entry (key, position, item)")
        row = key.encode(errors="replace"), order, pickle.dumps(item)
        self._database.execute("INSERT INTO entry VALUES (?, ?, ?)", row)

    def drain(self) -> Iterator[tuple[str, list[_Item]]]:
        """Each key with its entries, by their order and then as they came."""
        database, self._database = self._database, None
        if database is None:
            return
        with closing(database):
            rows = database.execute("SELECT key, item FROM entry ORDER BY key, position, rowid")
            for key, group in groupby(rows, itemgetter(0)):
                yield key.decode(), [pickle.loads(item) for _key, item in group]
