"""Rows of text cells, whether they came from a workbook or from delimited text."""

from dataclasses import dataclass, field

from cases.formats.errors import FormatError
from cases.i18n import gettext as _
from cases.i18n import numeral

MAX_ROWS = 500_000
MAX_CELLS = 10_000_000

Row = tuple[int, list[str]]  # With its number as a spreadsheet program shows it.


@dataclass
class Grid:
    rows: list[Row]  # Without the empty ones.
    name: str = ""
    delimiter: str = ""
    # By row number and column index:
    merged: set[tuple[int, int]] = field(default_factory=set)  # Cells that repeat the one above.
    broken: dict[tuple[int, int], str] = field(default_factory=dict)  # Why a cell has no value.

    def place(self, row: int) -> str:
        if self.name:
            return _("sheet “%(name)s”, row %(number)s") % {"name": self.name, "number": row}
        return _("row %(number)s") % {"number": row}


def check_extent(rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        cause = _("A table can have at most %(rows)s rows and %(cells)s cells. Split it into several files.")
        raise FormatError(cause % {"rows": numeral(MAX_ROWS), "cells": numeral(MAX_CELLS)})
