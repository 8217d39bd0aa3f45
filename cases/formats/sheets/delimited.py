"""CSV, TSV and cells pasted from a spreadsheet.

The `csv` module will not do: it refuses or mangles `"Nova" or Classic?`, which Excel pastes just so,
and its limit on a cell's length is one setting for the whole process.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from cases.formats.errors import FormatError
from cases.formats.sheets.grid import Grid, Row, check_extent
from cases.formats.sheets.table_writer import unguarded
from cases.i18n import gettext as _

_NONE = "\x1f"  # For one column, whose commas are text.
_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[;,\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 40


def read(text: str, known_headings: Callable[[list[str]], int]) -> Grid:
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(
            _NONE + _DELIMITERS, key=lambda delimiter: _fit(text[:100_000], delimiter, known_headings)
        )
    check_extent(text.count("\n") // 20, text.count(delimiter))
    return Grid(list(_rows(text, delimiter)), delimiter=delimiter)


def _fit(text: str, delimiter: str, known_headings: Callable[[list[str]], int]) -> tuple[int, int]:
    """The delimiter that shows the most known headings wins; else the one that gives rows of equal length."""
    sample: list[list[str]] = []
    with suppress(FormatError):
        for _number, cells in islice(_rows(text, delimiter), _SAMPLE_ROWS):
            sample.append(cells)
    if not sample:
        return 0, 0
    header = max(sample, key=known_headings)
    if known := known_headings(header):
        return known, len(header) > 1
    width, count = Counter(map(len, sample)).most_common(1)[0]
    return 0, count if width > 1 and count * 2 > len(sample) else 0


@cache
def _cell(delimiter: str) -> re.Pattern[str]:
    mark = re.escape(delimiter)
    return re.compile(
        rf'(?: *+"(?P<quoted>(?:[^"]++|"")*+)" *+'
        rf'| *+"(?P<escaped>(?:[^"\\]++|\\.)*+)" *+'
        rf"|(?P<bare>[^{mark}\n]*+))(?P<end>{mark}|\n|\Z)"
    )


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    number, count = 1, 0
    cells: list[str] = []
    for match in _cell(delimiter).finditer(text):
        quoted, escaped, cell, end = match.groups()
        if quoted is not None:
            cell = quoted.replace('""', '"')
        elif escaped is not None:
            cell = re.sub(r'\\(["\\])', r"\1", escaped)
        elif cell.lstrip().startswith('"') and cell.count('"') % 2:
            cause = _("A quotation mark opens a cell but does not close it. Double the marks inside a cell.")
            raise FormatError(cause, place=Grid([]).place(number))
        cells.append(_plain(cell.strip()))
        if end != delimiter:
            if any(cells):
                count += 1
                check_extent(count, 0)
                yield number, cells
            number, cells = number + 1, []


def _plain(cell: str) -> str:
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]  # How exports keep Excel from turning 007 into 7.
    return unguarded(cell)
