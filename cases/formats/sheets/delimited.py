"""CSV, TSV and cells pasted from a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from cases.formats.errors import FormatError
from cases.formats.sheets.grid import MAX_ROWS, Grid, Row, check_extent
from cases.formats.sheets.table_writer import unguarded
from cases.formats.text import MAX_BYTES
from cases.i18n import gettext as _

_NONE = "\x1f"  # For one column, whose commas are text.
_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[;,\t]*\n', re.IGNORECASE)
_SAMPLE = 100_000  # Characters.
_SAMPLE_ROWS = 40

csv.field_size_limit(MAX_BYTES)  # A long cell is refused later, with its row and our limit.


def read(text: str, known_headings: Callable[[list[str]], int]) -> Grid:
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = _delimiter(text[:_SAMPLE], known_headings)
    lines = text.count("\n")  # A row may have many, in its cells.
    check_extent(lines // 20, text.count(delimiter) + (0 if '"' in text else lines))
    rows = list(islice(_rows(text, delimiter), MAX_ROWS + 1))
    check_extent(len(rows), sum(len(cells) for _number, cells in rows))
    return Grid(rows, delimiter=delimiter)


def stream(file: TextIO, known_headings: Callable[[list[str]], int]) -> tuple[str, Iterator[Row]]:
    """The delimiter and the rows of a file of any length, which a program wrote and so quoted properly."""
    start = file.read(_SAMPLE) + file.readline()
    declared = _DECLARED.match(start)
    delimiter = declared[1] if declared else _delimiter(start, known_headings)
    return delimiter, _parsed(chain(io.StringIO(start[declared.end() if declared else 0 :]), file), delimiter)


def _delimiter(text: str, known_headings: Callable[[list[str]], int]) -> str:
    return max(_NONE + _DELIMITERS, key=lambda delimiter: _fit(text, delimiter, known_headings))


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


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    return _parsed(io.StringIO(_requoted(text, re.escape(delimiter))), delimiter)


def _parsed(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    number = 0
    try:
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter, strict=True), 1):
            if any(cells := [_plain(cell.strip()) for cell in row]):
                yield number, cells
    except csv.Error:
        cause = _("A quotation mark opens a cell but does not close it. Double the marks inside a cell.")
        raise FormatError(cause, place=Grid([]).place(number + 1)) from None


def _requoted(text: str, mark: str) -> str:
    """Excel pastes `"Nova" or Classic?` just so, which `csv` refuses. So it does a database's `\\"`."""

    def quoted(cell: re.Match[str]) -> str:
        proper, escaped, bare = cell.groups()
        if proper or (bare and bare.count('"') % 2):
            return proper or bare
        return '"' + (bare or re.sub(r'\\(["\\])', r"\1", escaped)).replace('"', '""') + '"'

    forms = rf'("(?:[^"]++|"")*+")|"((?:[^"\\]++|\\.)*+)"|("[^{mark}\n]*+)'
    return re.sub(rf"(?<![^{mark}\n]) *+(?:{forms}) *+(?![^{mark}\n])", quoted, text)


def _plain(cell: str) -> str:
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]  # How exports keep Excel from turning 007 into 7.
    return unguarded(cell)
