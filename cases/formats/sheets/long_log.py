"""A chat log in a table that is too long to hold, cut into sheets of whole conversations."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from cases.formats.found import Options
from cases.formats.sheets import delimited
from cases.formats.sheets.grid import Grid, Row
from cases.formats.sheets.table import SheetTable, known_headings
from cases.formats.spool import Spool

_LOOKED_AT = 100  # Rows, to find the header.
_AT_ONCE = 200  # Conversations.


class LongLog:
    def __init__(self, file: TextIO, options: Options) -> None:
        self._options = options
        self._delimiter, self._rows = delimited.stream(file, lambda cells: known_headings(cells, options))
        self._top = SheetTable(Grid(list(islice(self._rows, _LOOKED_AT)), delimiter=self._delimiter), options)

    def parts(self) -> Iterator[list[list[Row]]]:
        """Some conversations at a time, each as its rows."""
        conversations = self._conversations()
        while part := list(islice(conversations, _AT_ONCE)):
            yield part

    def table(self, conversations: list[list[Row]]) -> SheetTable:
        rows = [(0, self._top.header), *chain.from_iterable(conversations)]
        return SheetTable(Grid(rows, delimiter=self._delimiter), self._options)

    def _conversations(self) -> Iterator[list[Row]]:
        rows = chain(self._top.rows, self._rows)
        index = next((column.index for column in self._top.columns if column.role == "case"), None)
        if index is None:  # Each row is a conversation, or all are one.
            return iter([list(rows)]) if "role" in self._top.roles else ([row] for row in rows)
        spool, name = Spool[Row](), ""
        for row in rows:
            name = "".join(row[1][index : index + 1]) or name
            spool.add(name, row)
        return (own for _name, own in spool.drain())
